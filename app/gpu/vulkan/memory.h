#pragma once

#include "gpu/vulkan/gpu.h"

struct memory_request {
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags required, preferred;
    const void *next; // For VkMemoryAllocateInfo.
};

enum status memory_allocate(const struct gpu *gpu, const struct memory_request *request,
                            VkDeviceMemory *out);
