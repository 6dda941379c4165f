#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT.
#include "gpu/window/wayland.h"

#include <dlfcn.h>

#include <wayland-client.h>

#include "base/clock.h"
#include "gpu/window/glfw.h"

#define LONGEST_WAIT_US 100e3

// A GLFW that is built for X11 alone lacks the function, so it cannot be linked.
static struct wl_surface *surface_of(const struct window *window)
{
    static struct wl_surface *(*get_surface)(GLFWwindow *);
    if (!get_surface)
        *(void **)&get_surface = dlsym(RTLD_DEFAULT, "glfwGetWaylandWindow");
    return get_surface ? get_surface(window->handle) : NULL;
}

static void on_turn(void *window, struct wl_callback *callback, uint32_t milliseconds)
{
    (void)callback, (void)milliseconds;
    wayland_forget_turn(window);
}

void wayland_ask_for_turn(struct window *window)
{
    static const struct wl_callback_listener listener = {on_turn};
    struct wl_surface *surface = surface_of(window);
    if (!surface || window->turn)
        return;
    window->turn = wl_surface_frame(surface);
    if (window->turn)
        wl_callback_add_listener(window->turn, &listener, window);
}

void wayland_await_turn(struct window *window)
{
    const double deadline = clock_us() + LONGEST_WAIT_US;
    for (double left; window->turn && (left = deadline - clock_us()) > 0;)
        glfwWaitEventsTimeout(left / 1e6);
}

void wayland_forget_turn(struct window *window)
{
    if (window->turn)
        wl_callback_destroy(window->turn);
    window->turn = NULL;
}
