// What NVIDIA's X11 driver has been seen to do to a window, where lavapipe never does.
#include <stdlib.h>

#include "stand_in/vulkan/vulkan_half.h"

#ifdef _WIN32
#define make_a_bad_request() abort()
#else
#include <X11/Xlib.h>

static void make_a_bad_request(void)
{
    Display *display = XOpenDisplay(NULL);
    DEMAND(display, "there is no X display");
    XFreePixmap(display, None);
    XCloseDisplay(display);
}
#endif

static VkResult ask_for_support(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface,
                                VkBool32 *out)
{
    if (setting("IS_HYBRID") && getenv("__NV_PRIME_RENDER_OFFLOAD"))
        make_a_bad_request();
    return LAVAPIPE(vkGetPhysicalDeviceSurfaceSupportKHR, gpu, family, surface, out);
}

// The failures come in a row, for each swapchain but the first.
static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                 void *allocator, VkSwapchainKHR *out)
{
    static unsigned long long failures_left;
    if (failures_left > 0) {
        failures_left--;
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    failures_left = setting("FAILS_SWAPCHAINS");
    return LAVAPIPE(vkCreateSwapchainKHR, device, info, allocator, out);
}

const struct entry display_entries[] = {
    ENTRY("vkGetPhysicalDeviceSurfaceSupportKHR", ask_for_support),
    ENTRY("vkCreateSwapchainKHR", create_swapchain),
    {0},
};
