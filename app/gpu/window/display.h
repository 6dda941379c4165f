// What the user sees as one window. If a swapchain and OpenGL both draw, there are really two: one
// is shown, and hands its place to the other when the API changes.
#pragma once

#include "gpu/window/window.h"

// In screen coordinates.
struct placement {
    int x, y, width, height;
    bool is_maximised;
};

// A zeroed display is ready once `params` and `input.camera` are set.
struct display {
    struct window_params params;
    struct input input;
    struct window windows[WINDOW_API_COUNT];
    struct window *shown;
    bool is_full_screen;
    int refresh_rate;          // In hertz, of the monitor on which it first appeared.
    struct placement windowed; // What full screen returns to.
};

// The window for this API, opened hidden if this is its first use.
enum status display_open_window(struct display *display, enum window_api api, struct window **out);

// Shows `window` in place of the one that was shown.
void display_show(struct display *display, struct window *window);

void display_toggle_full_screen(struct display *display);

void display_close(struct display *display);
