// Images and buffers as a caller's allocator would make them: exportable, and part of the way into
// an allocation.
#pragma once

#include <volk.h>

#include <baton/external.h>

#include "gpu/vulkan/gpu.h"
#include "support/library.h"

struct own_memory {
    VkImage image; // One of these two.
    VkBuffer buffer;
    baton_allocation allocation;
};

// No field of `params` may be left to its default.
struct own_memory own_image(const struct gpu *gpu, const baton_image_params *params);
struct own_memory own_buffer(const struct gpu *gpu, const baton_buffer_params *params);
void own_memory_destroy(const struct gpu *gpu, struct own_memory *own);

static inline bool is_depth(VkFormat format)
{
    return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D32_SFLOAT;
}
