// The Vulkan instance, and the validation layer on it.
#pragma once

#include <stdbool.h>

#include "gpu/vulkan/check.h"

struct instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    bool has_debug_utils;
};

struct instance_params {
    bool validate;
    const char *const *window_extensions;
    uint32_t window_extension_count;
};

enum status instance_create(struct instance *instance, const struct instance_params *params);
void instance_destroy(struct instance *instance);
