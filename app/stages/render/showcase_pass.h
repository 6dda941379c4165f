// Draws the built-in scene in two steps: the meshes are rasterised into a small G-buffer, and a
// compute shader lights it.
#pragma once

#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/resources.h"
#include "scene/showcase.h"

// Frames are drawn one after another on one queue, so they share all of this.
struct showcase_pass {
    struct meshes meshes;
    struct showcase showcase;
    struct gpu_buffer vertices, indices, view, instances;

    VkSampleCountFlagBits samples;
    struct gpu_image surfaces, depths;
    VkSampler sampler;
    struct pipeline raster, lighting;
};

enum status showcase_pass_create(struct showcase_pass *pass, const struct gpu *gpu);
void showcase_pass_destroy(struct showcase_pass *pass, const struct gpu *gpu);

enum status showcase_pass_resize(struct showcase_pass *pass, const struct gpu *gpu,
                                 struct extent size);

void showcase_pass_draw(struct showcase_pass *pass, VkCommandBuffer commands,
                        const struct frame *frame, VkImageView target);
