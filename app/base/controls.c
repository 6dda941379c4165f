#include "base/controls.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void set_slider(struct control *slider, double value)
{
    slider->value =
        fmin(fmax(slider->is_integer ? round(value) : value, slider->low), slider->high);
}

static enum status ask(struct controls *controls, struct control *wanted)
{
    struct control_list *list = &controls->list;
    struct control *own = list->controls;
    while (own < list->controls + list->count && strcmp(own->name, wanted->name) != 0)
        own++;
    if (own == list->controls + MOST_CONTROLS)
        return FAIL(STATUS_BAD_INPUT, "there is no room for \"%s\": a view has at most %d controls",
                    wanted->name, MOST_CONTROLS);
    const bool is_new = own == list->controls + list->count;
    if (!is_new && own->kind != wanted->kind)
        return FAIL(STATUS_BAD_INPUT, "\"%s\" is already a %s", own->name,
                    control_kind_name(own->kind));

    if (is_new || own->low != wanted->low || own->high != wanted->high ||
        own->is_integer != wanted->is_integer) {
        const double value = is_new ? wanted->value : own->value;
        *own = *wanted;
        if (own->kind == CONTROL_SLIDER)
            set_slider(own, value);
        list->count += is_new;
        controls->have_changed = true;
    }
    wanted->value = own->value;
    if (own->kind == CONTROL_BUTTON && own->value > 0) {
        own->value--;
        controls->have_changed = true;
    }
    return STATUS_OK;
}

enum status controls_ask(struct controls *controls, struct control *control)
{
    pthread_mutex_lock(&controls->lock);
    const enum status status = ask(controls, control);
    pthread_mutex_unlock(&controls->lock);
    return status;
}

void controls_write(struct controls *controls, char *line, size_t room, const char *text)
{
    size_t bytes = strnlen(text, room - 1);
    while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) // Do not cut a character in two.
        bytes--;
    pthread_mutex_lock(&controls->lock);
    if (strncmp(line, text, room) != 0)
        controls->have_changed = true;
    snprintf(line, room, "%.*s", (int)bytes, text);
    pthread_mutex_unlock(&controls->lock);
}

static void set(struct controls *controls, struct control *control, double value)
{
    if (control->kind == CONTROL_SLIDER)
        set_slider(control, value);
    else
        control->value = control->kind == CONTROL_BUTTON ? control->value + 1 : value != 0;
    controls->have_changed = true;
}

void controls_touch(struct controls *controls, int index, double share, bool is_press)
{
    pthread_mutex_lock(&controls->lock);
    struct control *control = &controls->list.controls[index];
    if (control->kind == CONTROL_SLIDER)
        set(controls, control, control->low + share * (control->high - control->low));
    else if (is_press)
        set(controls, control, control->value == 0);
    pthread_mutex_unlock(&controls->lock);
}

void controls_set(struct controls *controls, int index, double value)
{
    pthread_mutex_lock(&controls->lock);
    if (index >= 0 && index < controls->list.count)
        set(controls, &controls->list.controls[index], value);
    pthread_mutex_unlock(&controls->lock);
}

bool controls_copy_if_changed(struct controls *controls, struct control_list *out)
{
    if (!atomic_exchange(&controls->have_changed, false))
        return false;
    pthread_mutex_lock(&controls->lock);
    *out = controls->list;
    pthread_mutex_unlock(&controls->lock);
    return true;
}
