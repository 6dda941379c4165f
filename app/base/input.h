// What the user has done since the program last looked, whichever screen it came from.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/camera.h"
#include "base/extent.h"

#define MAX_EVENTS 32

// Any other key is its character, in lower case.
enum {
    KEY_ESCAPE = 27,
    KEY_LEFT = 256,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_F1,
    KEY_COUNT,
};

struct event {
    enum event_kind {
        EVENT_KEY,
        EVENT_BUTTON,
        EVENT_POINTER,
        EVENT_WHEEL,
    } kind;
    int which;    // The key, or the button: left, right or middle.
    bool is_down; // Of a key or a button.
    bool is_repeat, is_with_modifier;
    double x, y; // Where the pointer is, in the frame's pixels; or the wheel's notches.
};

struct input {
    struct camera *camera; // Dragging and the wheel move it at once.
    struct extent size;    // Of the screen, in pixels.
    double pointer_x, pointer_y;
    bool buttons_down[3];
    bool keys_down[KEY_COUNT];
    unsigned char key_presses[KEY_COUNT]; // Counts, which wrap.
    bool needs_frame;                     // What the window shows may be out of date.
    bool has_moved_camera;

    struct event events[MAX_EVENTS]; // The presses of keys and buttons, oldest first.
    int event_count;
    char dropped_file[PATH_MAX];
    bool is_pointing; // With the right button.
    bool wants_to_close;
};

void input_add(struct input *input, struct event event);
