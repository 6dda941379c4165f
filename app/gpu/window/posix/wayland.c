#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT.
#include "gpu/window/wayland.h"

#include <wayland-client.h>

#include "base/clock.h"
#include "gpu/window/glfw.h"
#include "gpu/window/posix/symbols.h"

#define LONGEST_WAIT_US 100e3

// These are looked up, since inline wrappers such as wl_surface_frame would link the library.
static struct {
    struct wl_proxy *(*wl_proxy_marshal_constructor)(void *, uint32_t, const struct wl_interface *,
                                                     ...);
    int (*wl_proxy_add_listener)(void *, const void *, void *);
    void (*wl_proxy_destroy)(void *);
    int (*wl_display_get_error)(struct wl_display *);
    const struct wl_interface *wl_callback_interface;
    struct wl_display *(*glfwGetWaylandDisplay)(void);
    struct wl_surface *(*glfwGetWaylandWindow)(GLFWwindow *); // Set only if the others are.
} wl;

void wayland_start(void)
{
    void *library = dlopen("libwayland-client.so.0", RTLD_NOW);
    if (library && LOOK_UP(library, wl, wl_proxy_marshal_constructor) &&
        LOOK_UP(library, wl, wl_proxy_add_listener) && LOOK_UP(library, wl, wl_proxy_destroy) &&
        LOOK_UP(library, wl, wl_callback_interface) && LOOK_UP(library, wl, wl_display_get_error) &&
        LOOK_UP(RTLD_DEFAULT, wl, glfwGetWaylandDisplay))
        LOOK_UP(RTLD_DEFAULT, wl, glfwGetWaylandWindow);
}

bool wayland_is_lost(void)
{
    return wl.glfwGetWaylandWindow && wl.wl_display_get_error(wl.glfwGetWaylandDisplay()) != 0;
}

static void on_turn(void *window, struct wl_callback *callback, uint32_t milliseconds)
{
    (void)callback, (void)milliseconds;
    wayland_forget_turn(window);
}

void wayland_ask_for_turn(struct window *window)
{
    static const struct wl_callback_listener listener = {on_turn};
    if (!wl.glfwGetWaylandWindow || window->turn)
        return;
    window->turn = (struct wl_callback *)wl.wl_proxy_marshal_constructor(
        wl.glfwGetWaylandWindow(window->handle), WL_SURFACE_FRAME, wl.wl_callback_interface, NULL);
    if (window->turn)
        wl.wl_proxy_add_listener(window->turn, &listener, window);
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
        wl.wl_proxy_destroy(window->turn);
    window->turn = NULL;
}
