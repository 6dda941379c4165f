// One GLFW window. All of these functions must be called on one thread.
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
    float pixels_per_unit;          // Converts the cursor's position to pixels.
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

// The window starts hidden.
enum status window_open(struct window *window, enum window_api api,
                        const struct window_params *params, struct input *input);
void window_close(struct window *window);

// Sends the window's events to window->input from now on.
void window_send_events(struct window *window);

// Makes the window's OpenGL context current, or not. Does nothing unless the window is open.
void window_make_current(const struct window *window, bool is_current);

// Call this after changing the window's size, to learn the size before its event arrives.
void window_read_size(struct window *window);

enum status window_create_surface(const struct window *window, VkInstance instance,
                                  VkSurfaceKHR *out);

// Call this just before a Vulkan present. window_swap_buffers calls it itself.
void window_will_present(struct window *window, bool vsync);
// Whether the driver should wait for the display. On Wayland, window_poll waits in its place.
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
