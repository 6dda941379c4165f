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
    double value; // A checkbox's is 0 or 1, and a button's counts the clicks not yet asked after.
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

// Any thread may use it. Zeroed, with its lock initialised, it is ready.
struct controls {
    pthread_mutex_t lock;
    struct control_list list;
    atomic_bool have_changed; // Since they were last copied.
};

// Adds the control unless there is one of its name, and sets its value to that one's.
enum status controls_ask(struct controls *controls, struct control *control);

// For the title or the text. What there is no room for is left off.
void controls_write(struct controls *controls, char *line, size_t room, const char *text);

// The user has pressed a control at this share of its width, or else dragged to there.
void controls_touch(struct controls *controls, int index, double share, bool is_press);

// To a value from a page. A button is clicked. It passes over an index that names no control.
void controls_set(struct controls *controls, int index, double value);

bool controls_copy_if_changed(struct controls *controls, struct control_list *out);
