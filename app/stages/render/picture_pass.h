#pragma once

#include "base/frame.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/resources.h"
#include "scene/picture.h"

struct picture_pass {
    struct extent size;
    bool has_transparency;
    struct gpu_image image;
    VkSampler sampler;
    struct pipeline pipeline;
};

enum status picture_pass_create(struct picture_pass *pass, const struct gpu *gpu,
                                const struct picture *picture);
void picture_pass_destroy(struct picture_pass *pass, const struct gpu *gpu);

void picture_pass_draw(const struct picture_pass *pass, VkCommandBuffer commands,
                       const struct frame *frame, VkImageView target);
