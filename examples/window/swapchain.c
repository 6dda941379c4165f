#include "swapchain.h"

struct swapchain swapchain_open(const struct device *device, VkSurfaceKHR surface)
{
    struct swapchain swapchain = {.device = device, .surface = surface, .is_stale = true};
    VkBool32 can_present;
    VK(vkGetPhysicalDeviceSurfaceSupportKHR(device->gpu, device->family, surface, &can_present));
    if (!can_present)
        STOP("the GPU cannot present to this window");

    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        VK(vkCreateSemaphore(device->handle, &semaphore, NULL, &swapchain.ready[i]));
    for (int i = 0; i < MAX_SWAPCHAIN_IMAGES; i++)
        VK(vkCreateSemaphore(device->handle, &semaphore, NULL, &swapchain.drawn[i]));
    return swapchain;
}

void swapchain_close(const struct swapchain *swapchain)
{
    VkDevice device = swapchain->device->handle;
    vkDestroySwapchainKHR(device, swapchain->handle, NULL);
    vkDestroySurfaceKHR(swapchain->device->instance, swapchain->surface, NULL);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroySemaphore(device, swapchain->ready[i], NULL);
    for (int i = 0; i < MAX_SWAPCHAIN_IMAGES; i++)
        vkDestroySemaphore(device, swapchain->drawn[i], NULL);
}

// The frames are already encoded for the display, so an sRGB format would encode them twice.
static VkSurfaceFormatKHR choose_format(const struct swapchain *swapchain)
{
    VkSurfaceFormatKHR formats[64];
    uint32_t count = 64;
    VK(vkGetPhysicalDeviceSurfaceFormatsKHR(swapchain->device->gpu, swapchain->surface, &count,
                                            formats));
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM ||
            formats[i].format == VK_FORMAT_R8G8B8A8_UNORM)
            return formats[i];
    }
    STOP("the window takes no 8-bit UNORM format");
}

void swapchain_resize(struct swapchain *swapchain, VkExtent2D wanted)
{
    VkDevice device = swapchain->device->handle;
    VkSurfaceCapabilitiesKHR surface;
    VK(vkDeviceWaitIdle(device));
    VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(swapchain->device->gpu, swapchain->surface,
                                                 &surface));
    swapchain->size = surface.currentExtent.width == UINT32_MAX ? wanted : surface.currentExtent;
    swapchain->is_stale = swapchain->size.width == 0 || swapchain->size.height == 0;
    if (swapchain->is_stale)
        return;

    const VkSurfaceFormatKHR format = choose_format(swapchain);
    const VkSwapchainCreateInfoKHR create = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = swapchain->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = swapchain->handle,
    };
    VK(vkCreateSwapchainKHR(device, &create, NULL, &swapchain->handle));
    vkDestroySwapchainKHR(device, create.oldSwapchain, NULL);
    uint32_t count = MAX_SWAPCHAIN_IMAGES;
    if (VK(vkGetSwapchainImagesKHR(device, swapchain->handle, &count, swapchain->images)) !=
        VK_SUCCESS)
        STOP("the swapchain has over %d images", MAX_SWAPCHAIN_IMAGES);
}

// Returns whether the call did its work. An out-of-date or suboptimal swapchain is no failure, and
// is only marked as stale.
static bool note_result(struct swapchain *swapchain, const char *call, VkResult result)
{
    swapchain->is_stale |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (result != VK_ERROR_OUT_OF_DATE_KHR)
        check_vulkan(call, result);
    return result != VK_ERROR_OUT_OF_DATE_KHR;
}

bool swapchain_acquire(struct swapchain *swapchain, uint32_t slot, struct target *out)
{
    const VkResult result =
        vkAcquireNextImageKHR(swapchain->device->handle, swapchain->handle, LONGEST_WAIT_NS,
                              swapchain->ready[slot], VK_NULL_HANDLE, &swapchain->acquired);
    if (result == VK_TIMEOUT || !note_result(swapchain, "vkAcquireNextImageKHR", result))
        return false;
    *out = (struct target){
        .image = swapchain->images[swapchain->acquired],
        .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .ready = swapchain->ready[slot],
        .drawn = swapchain->drawn[swapchain->acquired],
    };
    return true;
}

void swapchain_present(struct swapchain *swapchain)
{
    const VkPresentInfoKHR present = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->drawn[swapchain->acquired],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->acquired,
    };
    note_result(swapchain, "vkQueuePresentKHR",
                vkQueuePresentKHR(swapchain->device->queue, &present));
}
