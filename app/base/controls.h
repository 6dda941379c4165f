// A screen's title, status text, sliders, checkboxes and buttons, as data.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/status.h"

#define MOST_CONTROLS 32
#define CONTROL_NAME_BYTES 96

struct control {
    enum control_kind {
        CONTROL_SLIDER,
        CONTROL_CHECKBOX,
        CONTROL_BUTTON,
    } kind;
    double value; // 0 or 1 for a checkbox. For a button, the count of clicks not yet read.
    double low, high;
    bool is_integer;
    char name[CONTROL_NAME_BYTES];
};

static inline const char *control_kind_name(enum control_kind kind)
{
    return (const char *[]){"slider", "checkbox", "button"}[kind];
}

struct control_list {
    char title[256], text[1024];
    struct control controls[MOST_CONTROLS];
    int count;
};

// Any thread may use this struct. It is ready when zeroed, with its lock initialised.
struct controls {
    pthread_mutex_t lock;
    struct control_list list;
    atomic_bool have_changed; // Since the list was last copied.
};

// Adds the control unless the list has one of that name, and sets control->value from the list.
enum status controls_ask(struct controls *controls, struct control *control);

// Copies `text` to `line`, which is the list's title or text, and cuts off what does not fit.
void controls_write(struct controls *controls, char *line, size_t room, const char *text);

// The user has pressed a control at this share of its width, or else dragged to there.
void controls_touch(struct controls *controls, int index, double share, bool is_press);

// Sets a control's value, or clicks a button. A page may send any index, so a bad one is ignored.
void controls_set(struct controls *controls, int index, double value);

bool controls_copy_if_changed(struct controls *controls, struct control_list *out);
