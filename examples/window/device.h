#pragma once

#include "check.h"

struct device {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice handle;
    uint32_t family;
    VkQueue queue;
};

// `extensions` are the window system's, for the instance. With none, the device has no swapchain.
struct device device_open(const char *const *extensions, uint32_t extension_count);
void device_close(const struct device *device);
