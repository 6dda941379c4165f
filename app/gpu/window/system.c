#include "gpu/window/system.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/window/glfw.h"
#include "gpu/window/glfw_owner.h"
#include "gpu/window/wayland.h"
#include "gpu/window/x11.h"

const char *glfw_error(void)
{
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static enum status start(void)
{
    if (!glfwInit())
        return FAIL(STATUS_UNAVAILABLE, "no display (%s)", glfw_error());
    if (window_system_is_wayland())
        wayland_start();
    else
        x11_start();
    return STATUS_OK;
}

enum status window_system_start(void)
{
#ifdef GLFW_PLATFORM
    // Unasked, GLFW would try a Wayland desktop first, even under ssh -X or Xvfb.
    const bool has_wayland = getenv("WAYLAND_DISPLAY") || getenv("WAYLAND_SOCKET");
    const bool must_be_x11 = !has_wayland && glfwPlatformSupported(GLFW_PLATFORM_X11);
    glfwInitHint(GLFW_PLATFORM, must_be_x11 ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    return start();
}

enum status window_system_start_as_guest(void)
{
    if (glfw_is_the_programs())
        return FAIL(STATUS_UNAVAILABLE, "this program uses GLFW itself, which cannot be shared");
#ifdef GLFW_PLATFORM
    // GNOME leaves a Wayland window's title bar to libdecor, whose GTK plugin runs only on the main
    // thread. An X window gets one from the desktop. Failing that, GLFW draws a plain border.
    glfwInitHint(GLFW_WAYLAND_LIBDECOR, GLFW_WAYLAND_DISABLE_LIBDECOR);
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (start() == STATUS_OK)
        return STATUS_OK;
    failure_forget();
#endif
    return window_system_start();
}

bool window_system_is_lost(void)
{
    return window_system_is_wayland() ? wayland_is_lost() : x11_is_lost();
}

void window_system_stop(void)
{
    glfwTerminate();
    x11_stop();
}

const char *window_system_name(void)
{
#ifdef GLFW_PLATFORM
    if (glfwGetPlatform() == GLFW_PLATFORM_WIN32)
        return "win32";
    const bool is_x11 = glfwGetPlatform() == GLFW_PLATFORM_X11;
    const bool is_wayland = glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else // Before 3.4, GLFW is built for either X11 or Wayland.
    const bool is_x11 = strstr(glfwGetVersionString(), "X11");
    const bool is_wayland = strstr(glfwGetVersionString(), "Wayland");
#endif
    return is_x11 == is_wayland ? NULL : is_x11 ? "x11" : "wayland";
}

bool window_system_is_wayland(void)
{
    const char *name = window_system_name();
    return name && !strcmp(name, "wayland");
}

const char *const *window_system_extensions(uint32_t *count)
{
    return glfwGetRequiredInstanceExtensions(count);
}

void window_system_poll(void)
{
    glfwPollEvents();
}
