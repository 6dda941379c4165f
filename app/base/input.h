// What the user has done since the program last looked, whichever screen it came from.
#pragma once

#include <stdbool.h>

#include "base/camera.h"
#include "base/controls.h"
#include "base/look.h"
#include "base/overlay.h"
#include "grid.h"
#include "os/files.h"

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

enum {
    MODIFIER_SHIFT = 1,
    MODIFIER_CTRL = 2,
    MODIFIER_ALT = 4,
    MODIFIER_SUPER = 8,
};

struct event {
    enum event_kind {
        EVENT_KEY,
        EVENT_BUTTON,
        EVENT_WHEEL,
        EVENT_POINTER,
    } kind;
    // For a key, its number, or 0 if it has none. For a button, 0 is left, 1 right and 2 middle.
    int which;
    bool is_down; // The key or button is down, or the pointer is on the screen.
    bool is_repeat;
    unsigned modifiers;
    double x, y; // Where the pointer is, in the frame's pixels; or the wheel's notches.
    // What a key types, or else its name. A key that types gives two events, of which the first has
    // only `which`.
    char name[16];
};

// Clickable rows, as last painted. `first` is the top row's box, and the rest follow below it.
struct click_rows {
    struct box first;
    int count;
};

struct input {
    // What a drag and the wheel move. The screen's owner sets this group of fields.
    struct camera *camera;
    bool holds_camera;
    bool moves_image;
    struct grid grid; // Of the images.
    struct controls *controls;
    struct click_rows control_rows;
    struct click_rows path_rows; // A click on a path's row presses that path's number key.
    // An optional callback for each press and turn of the wheel that no control has taken.
    void (*on_event)(void *context, const struct event *event);
    void *context;

    struct look look;
    // When the wheel has zoomed an image, it may also have moved the camera from
    // camera_before_zoom.
    bool has_zoomed_image;
    struct camera camera_before_zoom;
    int held_control; // Counted from 1, or 0 for none.
    bool has_pointer;
    double clicked_at, click_x, click_y; // The left button's last press, on clock_us().
    bool has_double_clicked;             // At click_x and click_y.
    struct extent size;                  // Of the screen, in pixels.
    double pointer_x, pointer_y;
    bool buttons_down[3];
    bool keys_down[KEY_COUNT];
    unsigned char key_presses[KEY_COUNT]; // Counts, which wrap.
    bool needs_frame;                     // What the window shows may be out of date.
    bool has_moved_camera, has_moved_pointer;

    struct event events[MAX_EVENTS]; // The presses of keys, oldest first.
    int event_count;
    char dropped_file[PATH_BYTES];
    bool is_pointing; // The user is pointing with the right button down.
    bool wants_to_close;
};

void input_add(struct input *input, struct event event);

// Counted from 1, or 0 for none.
int input_row_under_pointer(const struct input *input, struct click_rows rows);

// Whether the pointer is over a control, or holds one.
bool input_is_on_control(const struct input *input);
