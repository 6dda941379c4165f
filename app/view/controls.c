// The calls for text, controls and events. None of them waits for the view's thread.
#include "base/text.h"
#include "view/calls.h"
#include "view/thread.h"

#define LARGEST_INTEGER 0x1p53 // A double holds every integer up to this exactly.

// Only a served view needs waking, since the thread looks at a window every few milliseconds.
static enum status tell_thread(baton_view *view, enum status status)
{
    if (view->is_served && view->controls.have_changed && baton_view_is_open(view))
        thread_wake();
    return status;
}

static enum status write_line(baton_view *view, bool is_title, const char *text)
{
    TRY(view_check(view));
    struct control_list *list = &view->controls.list;
    if (!view_is_inherited(view))
        controls_write(&view->controls, is_title ? list->title : list->text,
                       is_title ? sizeof list->title : sizeof list->text, text ? text : "");
    return tell_thread(view, STATUS_OK);
}

baton_view_result baton_view_set_text(baton_view *view, const char *text)
{
    return result_of(write_line(view, false, text));
}

baton_view_result baton_view_set_title(baton_view *view, const char *title)
{
    return result_of(write_line(view, true, title));
}

static enum status ask(baton_view *view, const char *name, const void *out, struct control *control)
{
    TRY(view_check(view));
    if (!out || !name || !*name || strlen(name) >= sizeof control->name)
        return FAIL(STATUS_BAD_INPUT,
                    "a control needs a name of 1 to %d bytes, and a place for its state",
                    CONTROL_NAME_BYTES - 1);
    if (!isfinite(control->high - control->low + control->value) || control->low > control->high ||
        (control->is_integer && fmax(-control->low, control->high) > LARGEST_INTEGER))
        return FAIL(STATUS_BAD_INPUT,
                    "the slider \"%s\" cannot go from %g up to %g, and start at %g", name,
                    control->low, control->high, control->value);
    APPEND(control->name, "%s", name);
    return view_is_inherited(view) ? STATUS_OK
                                   : tell_thread(view, controls_ask(&view->controls, control));
}

baton_view_result baton_view_slider(baton_view *view, const char *name, double low, double high,
                                    double *value)
{
    struct control slider = {CONTROL_SLIDER, value ? *value : 0, .low = low, .high = high};
    const enum status status = ask(view, name, value, &slider);
    if (status == STATUS_OK)
        *value = slider.value;
    return result_of(status);
}

baton_view_result baton_view_integer_slider(baton_view *view, const char *name, int64_t low,
                                            int64_t high, int64_t *value)
{
    struct control slider = {CONTROL_SLIDER, value ? (double)*value : 0, (double)low, (double)high,
                             .is_integer = true};
    const enum status status = ask(view, name, value, &slider);
    if (status == STATUS_OK)
        *value = (int64_t)slider.value;
    return result_of(status);
}

static baton_view_result ask_whether(baton_view *view, const char *name, struct control control,
                                     bool *out)
{
    const enum status status = ask(view, name, out, &control);
    if (status == STATUS_OK)
        *out = control.value > 0;
    return result_of(status);
}

baton_view_result baton_view_checkbox(baton_view *view, const char *name, bool *value)
{
    return ask_whether(view, name, (struct control){CONTROL_CHECKBOX, .value = value && *value},
                       value);
}

baton_view_result baton_view_button(baton_view *view, const char *name, bool *is_clicked)
{
    return ask_whether(view, name, (struct control){.kind = CONTROL_BUTTON}, is_clicked);
}

static enum status set_drag(baton_view *view, const char *what)
{
    int drag = 0;
    TRY(view_check(view));
    TRY(find_name((const char *[]){"image", "camera", "none"}, DRAG_NONE, "drag", what ? what : "",
                  &drag));
    view->drag = DRAG_IMAGE + drag;
    return STATUS_OK;
}

baton_view_result baton_view_set_drag(baton_view *view, const char *what)
{
    return result_of(set_drag(view, what));
}

bool baton_view_next_event(baton_view *view, baton_view_event *out)
{
    if (!view || !out || view_is_inherited(view))
        return false;
    pthread_mutex_lock(&view->lock);
    const bool has_one = view->events_taken < view->events_added;
    if (has_one)
        *out = view->events[view->events_taken++ % MOST_EVENTS];
    pthread_mutex_unlock(&view->lock);
    return has_one;
}
