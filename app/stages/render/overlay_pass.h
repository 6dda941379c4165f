// Lays a frame's overlay on it with Vulkan.
#pragma once

#include "base/frame.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/resources.h"

struct overlay_pass {
    struct pipeline pipeline;
    // Each slot has its own copy of the pixels, so that replacing one waits for no other frame.
    struct overlay_copy {
        struct gpu_buffer staging, pixels;
        size_t room_bytes;
        uint64_t version;
    } slots[MAX_SLOTS];
};

enum status overlay_pass_create(struct overlay_pass *pass, const struct gpu *gpu);
void overlay_pass_destroy(struct overlay_pass *pass, const struct gpu *gpu);

// `target` is FORMAT_DISPLAY, and stays in USE_STORAGE.
enum status overlay_pass_draw(struct overlay_pass *pass, const struct gpu *gpu,
                              VkCommandBuffer commands, const struct frame *frame,
                              VkImageView target);
