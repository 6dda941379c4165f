// Draws a strip of triangles in white on black, a byte a pixel. There is no interop here.
#pragma once

#include "vulkan.h"

#define SIDE 256

struct renderer {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkPipelineLayout layout;
    VkPipeline pipeline;
};

struct renderer renderer_create(const struct vulkan *vulkan);
void renderer_destroy(const struct vulkan *vulkan, struct renderer *renderer);

// A vertex is two floats. The image is left in VK_IMAGE_LAYOUT_GENERAL.
void renderer_record(const struct renderer *renderer, VkCommandBuffer commands, VkBuffer vertices,
                     uint32_t count);
