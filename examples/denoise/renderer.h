// The caller's renderer, with its own images in one allocation, as VMA would place them. Its only
// concession to interop is that they can be exported. A device that exports only dedicated images
// would need an allocation for each.
#pragma once

#include "vulkan.h"

enum {
    COLOUR,
    NORMAL,
    DEPTH, // A colour format, since a shared depth attachment needs dedicated memory.
    DENOISED,
    IMAGE_COUNT,
};

#define IMAGE_USAGE (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)

struct renderer {
    VkExtent2D size;
    struct target {
        VkFormat format;
        VkImage image;
        VkImageView view;
        VkDeviceSize offset;
    } targets[IMAGE_COUNT];
    VkDeviceMemory memory;
    VkDeviceSize memory_size;
    uint32_t memory_type;

    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
};

struct renderer renderer_create(const struct vulkan *vulkan, VkExtent2D size,
                                VkExternalMemoryHandleTypeFlagBits export_as);
void renderer_destroy(const struct vulkan *vulkan, struct renderer *renderer);

// Leaves COLOUR, NORMAL and DEPTH in VK_IMAGE_LAYOUT_GENERAL.
void renderer_record(const struct renderer *renderer, VkCommandBuffer commands, uint32_t frame);
