#include "gpu/window/window.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "gpu/vulkan/check.h"
#include "gpu/window/glfw.h"
#include "gpu/window/prime.h"
#include "gpu/window/wayland.h"
#include "gpu/window/x11.h"

#define SCREEN_SHARE 0.9 // Leaves room for the title bar.
#define MINIMISED_SLEEP_SECONDS 0.1
// A race with a resize gives one X error. A window that is gone gives no end of them.
#define MOST_X_ERRORS_IN_A_ROW 50
#define QUIET_US_THAT_END_A_ROW 5e6

static void on_resize(GLFWwindow *handle, int width, int height)
{
    struct window *window = glfwGetWindowUserPointer(handle);
    window->framebuffer_size = (struct extent){(uint32_t)width, (uint32_t)height};
    window->input->needs_frame = true;
    int units = width;
    // Only on Wayland do a window's units differ from pixels. On X11, asking costs a round trip.
    if (window_system_is_wayland())
        glfwGetWindowSize(handle, &units, NULL);
    window->pixels_per_unit = units > 0 ? (float)width / (float)units : 1;
}

static void on_iconify(GLFWwindow *handle, int is_iconified)
{
    struct window *window = glfwGetWindowUserPointer(handle);
    window->is_iconified = is_iconified;
}

static void on_rescale(GLFWwindow *handle, float across, float down)
{
    (void)down;
    struct window *window = glfwGetWindowUserPointer(handle);
    window->scale = across > 0 ? across : 1;
}

void window_read_size(struct window *window)
{
    int width = 0;
    int height = 0;
    float scale = 0;
    glfwGetFramebufferSize(window->handle, &width, &height);
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    on_resize(window->handle, width, height);
    on_rescale(window->handle, scale, scale);
}

static void listen(struct window *window)
{
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetFramebufferSizeCallback(window->handle, on_resize);
    glfwSetWindowContentScaleCallback(window->handle, on_rescale);
    glfwSetWindowIconifyCallback(window->handle, on_iconify);
    window_send_events(window);
    window_read_size(window);
}

static struct extent fitted_to_screen(struct extent size, bool follows_dpi)
{
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    int width = 0;
    int height = 0;
    float growth = 1;
    if (monitor)
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
    // On Wayland the work area is in pixels, and a window's size in the desktop's units.
    if (monitor && (follows_dpi || window_system_is_wayland()))
        glfwGetMonitorContentScale(monitor, &growth, NULL);
    if (width <= 0 || height <= 0 || growth <= 0)
        return size;
    const double room = fmin((double)width / size.width, (double)height / size.height) / growth;
    const double scale = fmin(1, SCREEN_SHARE * room);
    return (struct extent){(uint32_t)fmax(round(size.width * scale), 1),
                           (uint32_t)fmax(round(size.height * scale), 1)};
}

enum status window_open(struct window *window, enum window_api api,
                        const struct window_params *params, struct input *input)
{
    const bool is_opengl = api == WINDOW_OPENGL;
    if (window_system_is_lost())
        return FAIL(STATUS_UNAVAILABLE, "no display (it has gone)");
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0); // A picture's alpha must not let the desktop through.
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, params->follows_dpi);
    glfwWindowHint(GLFW_CLIENT_API, is_opengl ? GLFW_OPENGL_API : GLFW_NO_API);
    if (is_opengl) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, params->debug);
    }
    const struct extent size =
        params->fits_screen ? fitted_to_screen(params->size, params->follows_dpi) : params->size;
    if (is_opengl && params->offloads)
        prime_begin_offload();
    x11_take_handlers();
    window->handle = glfwCreateWindow((int)size.width, (int)size.height, "Baton", NULL, NULL);
    x11_restore_handler();
    if (window->handle && is_opengl)
        glfwMakeContextCurrent(window->handle);
    prime_end_offload();

    if (!window->handle)
        return FAIL(STATUS_UNAVAILABLE, "cannot open %s window: %s",
                    is_opengl ? "an OpenGL 4.5" : "a", glfw_error());
    if (is_opengl && !glfwGetCurrentContext())
        return FAIL(STATUS_FAILED, "cannot use the OpenGL context: %s", glfw_error());
    window->input = input;
    listen(window);
    return STATUS_OK;
}

void window_close(struct window *window)
{
    wayland_forget_turn(window);
    if (window->handle)
        glfwDestroyWindow(window->handle);
    *window = (struct window){0};
}

void window_make_current(const struct window *window, bool is_current)
{
    if (window->handle)
        glfwMakeContextCurrent(is_current ? window->handle : NULL);
}

enum status window_create_surface(const struct window *window, VkInstance instance,
                                  VkSurfaceKHR *out)
{
    return VK(glfwCreateWindowSurface, instance, window->handle, NULL, out);
}

void window_will_present(struct window *window, bool vsync)
{
    if (vsync && window_system_is_wayland())
        wayland_ask_for_turn(window);
}

bool window_driver_waits(bool vsync)
{
    return vsync && !window_system_is_wayland();
}

enum status window_swap_buffers(struct window *window, bool vsync)
{
    const char *description = NULL;
    glfwGetError(NULL);
    const bool waits = window_driver_waits(vsync);
    if (!window->has_swapped || waits != window->swaps_with_vsync)
        glfwSwapInterval(waits);
    window->has_swapped = true;
    window->swaps_with_vsync = waits;

    window_will_present(window, vsync);
    glfwSwapBuffers(window->handle);
    if (glfwGetError(&description) != GLFW_NO_ERROR)
        return FAIL(STATUS_FAILED, "glfwSwapBuffers failed: %s", description);
    return STATUS_OK;
}

void window_set_title(struct window *window, const char *title)
{
    if (!strcmp(title, window->title))
        return;
    snprintf(window->title, sizeof window->title, "%s", title);
    glfwSetWindowTitle(window->handle, title);
}

bool window_is_lost(struct window *window)
{
    glfwPollEvents();
    const bool is_lost = window_system_is_lost();
    window->input->wants_to_close |= is_lost;
    return is_lost;
}

enum status window_forgive_if_lost(struct window *window, enum status status)
{
    if (status == STATUS_OK || !window_is_lost(window))
        return status;
    failure_forget();
    return STATUS_OK;
}

enum status window_poll(struct window *window)
{
    wayland_await_turn(window);
    if (window_is_minimised(window))
        glfwWaitEventsTimeout(MINIMISED_SLEEP_SECONDS);
    else
        glfwPollEvents();

    window->input->wants_to_close |= window_system_is_lost();
    if (x11_take_error() == STATUS_OK)
        return STATUS_OK;
    if (clock_us() - window->last_x_error_at > QUIET_US_THAT_END_A_ROW)
        window->x_error_count = 0;
    window->last_x_error_at = clock_us();
    if (++window->x_error_count == MOST_X_ERRORS_IN_A_ROW)
        return STATUS_FAILED;
    if (window->x_error_count == 1)
        notice("%s", failure_take());
    failure_forget();
    return STATUS_OK;
}

bool window_is_minimised(const struct window *window)
{
    return window->is_iconified || extent_pixels(window->framebuffer_size) == 0;
}
