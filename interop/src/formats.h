// The Vulkan formats that CUDA has an array for. They are matched by bit layout.
#pragma once

#include <baton/baton.h>

typedef struct baton_format {
    VkFormat vulkan;
    CUarray_format cuda;
    unsigned channels;
    unsigned read_flags; // CU_TRSF_*: what else a texture must know, to read as Vulkan would.
} baton_format;

// The message for any other names one that would do.
baton_result baton_format_find(const baton_context *context, VkFormat format, baton_format *out);
