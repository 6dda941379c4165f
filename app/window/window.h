// The GLFW window and its input. Only the main thread may call these.
#pragma once

#include <volk.h>

#include "core/extent.h"
#include "core/status.h"
#include "scene/camera.h"

struct window {
    struct GLFWwindow *handle;
    struct camera *camera; // What dragging and the wheel move.
    double cursor_x, cursor_y;
    // Kept from events, since asking would cost a trip to the X server every frame.
    struct extent framebuffer_size; // In pixels: on a HiDPI screen, more than the window's size.
    bool is_iconified;
};

// Fails if there is no display.
enum status window_system_start(void);
void window_system_stop(void);

// What a VkInstance needs for a surface. There are none if Vulkan cannot reach this window system.
const char *const *window_system_extensions(uint32_t *count);

struct window_params {
    struct extent size;
    bool follows_dpi; // Grow with the monitor's scale; otherwise the size is in pixels.
    bool fits_screen; // Shrink to the screen, keeping proportions.
    bool opengl;      // With a current OpenGL 4.5 context, rather than for a Vulkan surface.
    bool debug;
    struct camera *camera;
};

// It stays hidden until window_show. A window cannot change API; close it and open another.
enum status window_open(struct window *window, const struct window_params *params);
void window_close(struct window *window);

enum status window_create_surface(const struct window *window, VkInstance instance,
                                  VkSurfaceKHR *out);
void window_set_swap_interval(bool vsync);
enum status window_swap_buffers(const struct window *window);

void window_show(const struct window *window);
void window_set_title(const struct window *window, const char *title);

// Handles input. While the window is minimised, it also sleeps a little.
void window_poll(const struct window *window);
bool window_should_close(const struct window *window);
bool window_is_minimised(const struct window *window);
