// One GLFW window. All of these must be called on one thread.
#pragma once

#include <volk.h>

#include "base/extent.h"
#include "base/input.h"
#include "base/status.h"
#include "gpu/window/system.h"

// A window cannot change API.
enum window_api {
    WINDOW_VULKAN, // For a Vulkan surface.
    WINDOW_OPENGL, // With an OpenGL 4.5 context, which is made current.
    WINDOW_API_COUNT,
};

struct window {
    struct GLFWwindow *handle;
    struct input *input;
    // Kept from events, since asking would cost a trip to the X server every frame.
    struct extent framebuffer_size; // In pixels: on a HiDPI screen, more than the window's size.
    float pixels_per_unit;          // Of the cursor's position.
    float scale;                    // How large the desktop draws text.
    bool is_iconified;
    bool has_swapped, swaps_with_vsync;
    struct wl_callback *turn; // See wayland.h.
    int x_error_count;
    double last_x_error_at;
    char title[256];
};

struct window_params {
    struct extent size;
    bool follows_dpi; // Grow with the monitor's scale; otherwise the size is in pixels.
    bool fits_screen; // Shrink to the screen, keeping proportions.
    bool debug;       // For an OpenGL context.
    // Whether an OpenGL window asks for NVIDIA's GPU. The gl path sets it for itself.
    bool offloads;
};

// It starts hidden.
enum status window_open(struct window *window, enum window_api api,
                        const struct window_params *params, struct input *input);
void window_close(struct window *window);

// To window->input, from now on.
void window_send_events(struct window *window);

// Its OpenGL context, if it is open.
void window_make_current(const struct window *window, bool is_current);

// After the program has changed the size, ahead of the event that says so.
void window_read_size(struct window *window);

enum status window_create_surface(const struct window *window, VkInstance instance,
                                  VkSurfaceKHR *out);

// Just before a Vulkan present. Swapping buffers does it too.
void window_will_present(struct window *window, bool vsync);
// Whether it is for the driver to wait for the display.
bool window_driver_waits(bool vsync);
enum status window_swap_buffers(struct window *window, bool vsync);

void window_set_title(struct window *window, const char *title);

// Asks whether the X server or the compositor has gone. The window then wants to close.
bool window_is_lost(struct window *window);
// Passes on the status of a step towards showing a frame, unless it failed because the window is
// lost. That frame only goes unseen.
enum status window_forgive_if_lost(struct window *window, enum status status);

// Gathers input. While the window is minimised, it also sleeps a little, and on Wayland it waits
// for the display. It fails if the X server keeps refusing requests.
enum status window_poll(struct window *window);
bool window_is_minimised(const struct window *window);
