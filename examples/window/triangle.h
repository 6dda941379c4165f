// The scene: ordinary Vulkan, which knows nothing of CUDA.
#pragma once

#include "device.h"

#define SCENE_FORMAT VK_FORMAT_R8G8B8A8_UNORM

struct triangle {
    VkPipelineLayout layout;
    VkPipeline pipeline;
};

struct triangle triangle_create(const struct device *device);
void triangle_destroy(const struct triangle *triangle, const struct device *device);

// The view's image must be in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL.
void triangle_draw(const struct triangle *triangle, VkCommandBuffer commands, VkImageView view,
                   VkExtent2D size, float time);
