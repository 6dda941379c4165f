// The way to the screen: ordinary Vulkan, which knows nothing of CUDA.
#pragma once

#include <stdbool.h>

#include "frames.h"

#define MAX_SWAPCHAIN_IMAGES 16

struct swapchain {
    const struct device *device;
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    VkExtent2D size;
    bool is_stale; // It no longer fits the window, so it must be resized.

    VkImage images[MAX_SWAPCHAIN_IMAGES];
    uint32_t acquired;
    VkSemaphore ready[FRAMES_IN_FLIGHT];     // Free again once that slot's fence is signalled.
    VkSemaphore drawn[MAX_SWAPCHAIN_IMAGES]; // Free again once that image is next acquired.
};

// The swapchain takes over the surface. It starts stale, so resize it before the first frame.
struct swapchain swapchain_open(const struct device *device, VkSurfaceKHR surface);
void swapchain_close(const struct swapchain *swapchain);

// The swapchain's size may differ from `wanted`, and is zero if the window has just been minimised.
void swapchain_resize(struct swapchain *swapchain, VkExtent2D wanted);

// Returns false if there is no image to draw to. Otherwise, draw to the target, and then present.
bool swapchain_acquire(struct swapchain *swapchain, uint32_t slot, struct target *out);
void swapchain_present(struct swapchain *swapchain);
