// One description gives both APIs' settings for an image. Neither API checks the other's, and a
// mismatch is undefined behaviour that may work on one GPU and not on the next.
#pragma once

#include <stdbool.h>

#include <baton/baton.h>

typedef struct baton_image_description {
    VkImageCreateInfo vulkan;
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC cuda;
    unsigned read_flags; // As in baton_format.
    bool must_be_dedicated;
} baton_image_description;

// Fills in the defaults, and refuses what CUDA or this device cannot share. `way` is Vulkan's bit
// for exporting or for importing.
baton_result baton_image_describe(const baton_context *context, const baton_image_params *params,
                                  VkExternalMemoryFeatureFlagBits way,
                                  baton_image_description *out);
