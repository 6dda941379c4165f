#pragma once

#include <baton/baton.h>

#include "turn.h"

struct baton_image {
    baton_context *context;
    baton_turn turn;

    VkImage vulkan_image;
    VkDeviceMemory memory;
    VkDeviceSize memory_size;

    CUexternalMemory import;
    CUmipmappedArray mapping;
    CUarray array; // Level 0 of the mapping, which owns it.
    CUsurfObject surface;
    CUtexObject texture;
};
