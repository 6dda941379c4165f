// Draws the scene with Vulkan: the user's picture if there is one, else the built-in scene.
#pragma once

#include "stages/render/extras.h"
#include "stages/render/picture_pass.h"
#include "stages/render/showcase_pass.h"

struct renderer {
    const struct gpu *gpu;
    struct picture_pass *picture; // One of these two.
    struct showcase_pass *showcase;
    struct pipeline stamp, synthetic_load;
};

// `picture` may be NULL, and is not needed afterwards.
enum status renderer_create(struct renderer *renderer, const struct gpu *gpu,
                            const struct picture *picture, struct renderer_extras extras);
void renderer_destroy(struct renderer *renderer);

// Also before the first frame. No frame may be in flight.
enum status renderer_resize(struct renderer *renderer, struct extent size);

// Overwrites `target`, a FORMAT_LINEAR storage image, and leaves it in USE_STORAGE. A frame with
// synthetic_load does the same to the auxiliary images, which follow it.
void renderer_draw(struct renderer *renderer, VkCommandBuffer commands, const struct frame *frame,
                   const struct gpu_image *target);
