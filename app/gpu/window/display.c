#include "gpu/window/display.h"

#include "gpu/window/glfw.h"

#define USUAL_REFRESH_RATE 60 // For a screen that does not say, such as Xvfb's.

enum status display_open_window(struct display *display, enum window_api api, struct window **out)
{
    *out = &display->windows[api];
    if ((*out)->handle)
        return STATUS_OK;
    const enum status status = window_open(*out, api, &display->params, &display->input);
    if (status != STATUS_OK)
        window_close(*out);
    return status;
}

void display_close(struct display *display)
{
    for (int api = 0; api < WINDOW_API_COUNT; api++)
        window_close(&display->windows[api]);
    display->shown = NULL;
}

// Wayland neither tells nor takes a position. GLFW then notes an error, and the rest still works.
static struct placement placement_of(GLFWwindow *handle)
{
    struct placement placement = {.is_maximised = glfwGetWindowAttrib(handle, GLFW_MAXIMIZED)};
    glfwGetWindowPos(handle, &placement.x, &placement.y);
    glfwGetWindowSize(handle, &placement.width, &placement.height);
    return placement;
}

// The monitor that has the window's middle on it, or else the primary one.
static GLFWmonitor *monitor_under(struct placement window)
{
    const int x = window.x + window.width / 2;
    const int y = window.y + window.height / 2;
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

static void note_refresh_rate(struct display *display)
{
    GLFWmonitor *monitor = monitor_under(placement_of(display->shown->handle));
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    display->refresh_rate = mode && mode->refreshRate > 0 ? mode->refreshRate : USUAL_REFRESH_RATE;
}

static void enter_full_screen(struct display *display)
{
    GLFWmonitor *monitor = monitor_under(display->windowed);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    display->is_full_screen = mode != NULL;
    if (mode)
        glfwSetWindowMonitor(display->shown->handle, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
}

static void leave_full_screen(struct display *display)
{
    const struct placement *place = &display->windowed;
    glfwSetWindowMonitor(display->shown->handle, NULL, place->x, place->y, place->width,
                         place->height, GLFW_DONT_CARE);
    display->is_full_screen = false;
}

void display_toggle_full_screen(struct display *display)
{
    if (display->is_full_screen) {
        leave_full_screen(display);
    } else {
        display->windowed = placement_of(display->shown->handle);
        enter_full_screen(display);
    }
}

static void show_at(struct window *window, struct placement place)
{
    if (!place.is_maximised) // A maximised window keeps its own size, to be restored to.
        glfwSetWindowSize(window->handle, place.width, place.height);
    glfwSetWindowPos(window->handle, place.x, place.y);
    glfwShowWindow(window->handle);
    if (place.is_maximised)
        glfwMaximizeWindow(window->handle);
    else if (glfwGetWindowAttrib(window->handle, GLFW_MAXIMIZED))
        glfwRestoreWindow(window->handle);
    window_read_size(window);
}

void display_show(struct display *display, struct window *window)
{
    struct window *previous = display->shown;
    if (previous == window)
        return;
    if (!previous || !previous->handle) {
        glfwShowWindow(window->handle);
        display->shown = window;
        note_refresh_rate(display);
        return;
    }

    // --cycle must not take the keyboard from another program.
    glfwSetWindowAttrib(window->handle, GLFW_FOCUS_ON_SHOW,
                        glfwGetWindowAttrib(previous->handle, GLFW_FOCUSED));
    const bool is_full_screen = display->is_full_screen;
    if (is_full_screen)
        leave_full_screen(display); // GLFW does not hide a full-screen window.
    else
        display->windowed = placement_of(previous->handle);
    show_at(window, display->windowed); // Before hiding, so that the program keeps the focus.
    glfwHideWindow(previous->handle);
    display->shown = window;
    if (is_full_screen)
        enter_full_screen(display);
}
