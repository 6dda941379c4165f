// What the engine's command line sets. Both formats' texels are 4 bytes, but for D16_UNORM's.
#pragma once

#include <vulkan/vulkan_core.h>

struct settings {
    uint32_t minor_version;
    VkExtent2D size;
    VkFormat colour, depth;
    float pane_depth; // At 1, no pane is drawn.
};
