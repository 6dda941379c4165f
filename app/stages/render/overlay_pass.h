// Lays a frame's overlay on it, with either API.
#pragma once

#include "gpu/draw/shader.h"

struct overlay_pass {
    struct shader shader;
    // With Vulkan, each slot has its own copy of the pixels, so that replacing one waits for no
    // other frame. OpenGL's driver sees to that itself, so OpenGL uses only slots[0].
    struct overlay_copy {
        struct resource staging, pixels;
        size_t room_bytes;
        uint64_t version;
    } slots[MAX_SLOTS];
};

enum status overlay_pass_create(struct overlay_pass *pass, const struct gpu *gpu);
void overlay_pass_destroy(struct overlay_pass *pass, const struct gpu *gpu);

// `target` is FORMAT_DISPLAY, and stays in USE_STORAGE.
enum status overlay_pass_draw(struct overlay_pass *pass, const struct gpu *gpu,
                              VkCommandBuffer commands, const struct frame *frame,
                              struct resource target);
