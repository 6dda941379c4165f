// The Vulkan formats that CUDA has an array for. They are matched by bit layout.
#pragma once

#include <stdbool.h>

#include <baton/baton.h>

typedef struct baton_format {
    VkFormat vulkan;
    const char *name;
    CUarray_format cuda;
    unsigned channels;
    unsigned read_flags; // CU_TRSF_*: what else a texture must know, to read as Vulkan would.
} baton_format;

static inline VkImageAspectFlags baton_format_aspect(VkFormat format)
{
    const bool is_depth = format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D32_SFLOAT;
    return is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

// Fails if CUDA has no array for the format, with a message that says what to share in its place.
baton_result baton_format_find(const baton_context *context, VkFormat format, baton_format *out);
