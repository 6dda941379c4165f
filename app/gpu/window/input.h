// What the user has done in a window since the program last looked.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/camera.h"

#define MAX_KEYS 32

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

struct input {
    struct camera *camera;     // Dragging and the wheel move it at once.
    double cursor_x, cursor_y; // In the desktop's units.
    bool buttons_down[3];      // Left, right and middle.
    bool keys_down[KEY_COUNT];
    unsigned char key_presses[KEY_COUNT]; // Counts, which wrap.
    bool needs_frame;                     // What the window shows may be out of date.

    int keys[MAX_KEYS]; // Oldest first.
    int key_count;
    char dropped_file[PATH_MAX];
    bool is_pointing; // With the right button,
    float pointed_at; // at this share of the width.
    bool wants_to_close;
};

struct window;

// Sends the window's events to window->input.
void input_listen(struct window *window);
