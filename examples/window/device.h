#pragma once

#include "check.h"

struct device {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice handle;
    uint32_t family;
    VkQueue queue;
};

// It takes the window system's instance extensions. With none, it can make no swapchain.
struct device device_open(const char *const *extensions, uint32_t extension_count);
void device_close(const struct device *device);
