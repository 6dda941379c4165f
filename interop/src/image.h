#pragma once

#include "shared.h"

#define BATON_MAX_LEVELS 16

struct baton_image {
    baton_shared shared;
    VkImage vulkan_image;
    VkImageAspectFlags aspect;

    CUmipmappedArray mapping; // None for a texture from OpenGL.
    uint32_t level_count;     // For a cube map from OpenGL, this counts faces in place of levels.
    CUarray arrays[BATON_MAX_LEVELS]; // The mapping or the registration owns them.
    CUsurfObject surfaces[BATON_MAX_LEVELS];
    CUtexObject texture;

    // Only for an image from OpenGL.
    bool has_layers; // It is a GL_TEXTURE_2D_ARRAY.
    unsigned read_flags;
};

// Creates the surfaces and the texture on `arrays`. `read_flags` are CU_TRSF_*, for how a texel
// becomes a value. The CUDA context must be current.
baton_result baton_image_create_objects(baton_image *image, unsigned read_flags);
void baton_image_destroy_objects(baton_image *image);
