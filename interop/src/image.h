#pragma once

#include <stdbool.h>

#include <baton/baton.h>

#include "turn.h"

struct baton_image {
    baton_context *context;

    // An image from Vulkan.
    baton_turn turn;
    VkImage vulkan_image;
    VkDeviceMemory memory;
    VkDeviceSize memory_size;
    CUexternalMemory import;
    CUmipmappedArray mapping;

    // A texture from OpenGL.
    CUgraphicsResource registration;
    unsigned map_flags;
    bool is_mapped;

    CUarray array; // The mapping or the registration owns it.
    CUsurfObject surface;
    CUtexObject texture;
};

// An image with nothing in it yet, which baton_image_destroy takes at every later stage.
baton_result baton_image_allocate(baton_context *context, baton_image **out);

// The surface and the texture on `array`. The CUDA context must be current.
baton_result baton_image_create_objects(baton_image *image);
void baton_image_destroy_objects(baton_image *image);
