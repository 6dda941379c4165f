#include "window/window.h"

#include <math.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "vulkan/check.h"

#define SCREEN_SHARE 0.9 // Leaves room for the title bar.
#define MINIMISED_SLEEP_SECONDS 0.1

static const char *glfw_error(void)
{
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

enum status window_system_start(void)
{
    return glfwInit() ? STATUS_OK : FAIL(STATUS_UNAVAILABLE, "no display (%s)", glfw_error());
}

void window_system_stop(void)
{
    glfwTerminate();
}

const char *const *window_system_extensions(uint32_t *count)
{
    return glfwGetRequiredInstanceExtensions(count);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    struct window *window = glfwGetWindowUserPointer(handle);
    int height = 0;
    glfwGetWindowSize(handle, NULL, &height);
    if (height > 0 && glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        camera_orbit(window->camera, (float)((x - window->cursor_x) / height),
                     (float)((y - window->cursor_y) / height));
    window->cursor_x = x;
    window->cursor_y = y;
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    (void)across;
    const struct window *window = glfwGetWindowUserPointer(handle);
    camera_zoom(window->camera, (float)up);
}

static void on_resize(GLFWwindow *handle, int width, int height)
{
    struct window *window = glfwGetWindowUserPointer(handle);
    window->framebuffer_size = (struct extent){(uint32_t)width, (uint32_t)height};
}

static void on_iconify(GLFWwindow *handle, int is_iconified)
{
    struct window *window = glfwGetWindowUserPointer(handle);
    window->is_iconified = is_iconified;
}

static void listen(struct window *window)
{
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowIconifyCallback(handle, on_iconify);

    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(handle, &width, &height);
    on_resize(handle, width, height);
    glfwGetCursorPos(handle, &window->cursor_x, &window->cursor_y);
}

static struct extent fitted_to_screen(struct extent size, bool follows_dpi)
{
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    int width = 0;
    int height = 0;
    float growth = 1;
    if (monitor)
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
    if (monitor && follows_dpi)
        glfwGetMonitorContentScale(monitor, &growth, NULL);
    if (width <= 0 || height <= 0 || growth <= 0)
        return size;
    const double room = fmin((double)width / size.width, (double)height / size.height) / growth;
    const double scale = fmin(1, SCREEN_SHARE * room);
    return (struct extent){(uint32_t)fmax(round(size.width * scale), 1),
                           (uint32_t)fmax(round(size.height * scale), 1)};
}

enum status window_open(struct window *window, const struct window_params *params)
{
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, params->follows_dpi);
    glfwWindowHint(GLFW_CLIENT_API, params->opengl ? GLFW_OPENGL_API : GLFW_NO_API);
    if (params->opengl) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, params->debug);
    }
    const struct extent size =
        params->fits_screen ? fitted_to_screen(params->size, params->follows_dpi) : params->size;
    window->handle = glfwCreateWindow((int)size.width, (int)size.height, "Baton", NULL, NULL);
    if (!window->handle)
        return FAIL(STATUS_UNAVAILABLE, "cannot open %s window: %s",
                    params->opengl ? "an OpenGL 4.5" : "a", glfw_error());

    window->camera = params->camera;
    listen(window);
    if (params->opengl) {
        glfwMakeContextCurrent(window->handle);
        if (!glfwGetCurrentContext())
            return FAIL(STATUS_FAILED, "cannot use the OpenGL context: %s", glfw_error());
    }
    return STATUS_OK;
}

void window_close(struct window *window)
{
    if (window->handle)
        glfwDestroyWindow(window->handle);
    *window = (struct window){0};
}

enum status window_create_surface(const struct window *window, VkInstance instance,
                                  VkSurfaceKHR *out)
{
    return VK(glfwCreateWindowSurface, instance, window->handle, NULL, out);
}

void window_set_swap_interval(bool vsync)
{
    glfwSwapInterval(vsync);
}

enum status window_swap_buffers(const struct window *window)
{
    const char *description = NULL;
    glfwGetError(NULL);
    glfwSwapBuffers(window->handle);
    if (glfwGetError(&description) != GLFW_NO_ERROR)
        return FAIL(STATUS_FAILED, "glfwSwapBuffers failed: %s", description);
    return STATUS_OK;
}

void window_show(const struct window *window)
{
    glfwShowWindow(window->handle);
}

void window_set_title(const struct window *window, const char *title)
{
    glfwSetWindowTitle(window->handle, title);
}

void window_poll(const struct window *window)
{
    if (window_is_minimised(window))
        glfwWaitEventsTimeout(MINIMISED_SLEEP_SECONDS);
    else
        glfwPollEvents();
}

bool window_should_close(const struct window *window)
{
    return glfwWindowShouldClose(window->handle);
}

bool window_is_minimised(const struct window *window)
{
    return window->is_iconified || extent_pixels(window->framebuffer_size) == 0;
}
