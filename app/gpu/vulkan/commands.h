// Barriers and whole-image copies.
#pragma once

#include <volk.h>

#include "base/extent.h"

// What is done with an image or buffer, on one side of a barrier.
enum use {
    USE_DISCARD, // Anything, and the contents are no longer wanted.
    USE_COPY_SOURCE,
    USE_COPY_TARGET,
    USE_STORAGE,
    USE_SHADER_READ,
    USE_COLOUR_ATTACHMENT,
    USE_DEPTH_ATTACHMENT,
    USE_HOST_READ,
    USE_PRESENT,
    USE_ANY,
};

// With no `commands` both do nothing, so that code which serves OpenGL too can call them.
// record_barrier is for buffers, and for images that keep their layout.
void record_barrier(VkCommandBuffer commands, enum use before, enum use after);
void record_transition(VkCommandBuffer commands, VkImage image, enum use before, enum use after);

// Gives the image to another API, in layout GENERAL.
void record_release(VkCommandBuffer commands, VkImage image, enum use before, uint32_t family);

#define COLOUR_LAYER ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1})

// A source image must be in USE_COPY_SOURCE. A target is overwritten and left in `after`.
void record_upload(VkCommandBuffer commands, VkBuffer source, VkImage target, struct extent size,
                   enum use after);
// Includes the barrier that lets the host read the buffer.
void record_download(VkCommandBuffer commands, VkImage source, VkBuffer target, struct extent size);
