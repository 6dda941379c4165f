#include "gpu/vulkan/commands.h"

#define EVERY_STAGE VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT

static const struct {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
} uses[] = {
    [USE_DISCARD] = {EVERY_STAGE, VK_ACCESS_2_MEMORY_WRITE_BIT, VK_IMAGE_LAYOUT_UNDEFINED},
    [USE_COPY_SOURCE] = {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
    [USE_COPY_TARGET] = {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                         VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL},
    [USE_STORAGE] = {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                     VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT,
                     VK_IMAGE_LAYOUT_GENERAL},
    [USE_SHADER_READ] = {VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                             VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                         VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT,
                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
    [USE_COLOUR_ATTACHMENT] = {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                               VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                               VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    [USE_DEPTH_ATTACHMENT] = {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT |
                                  VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                              VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                  VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
                              VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    [USE_HOST_READ] = {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT,
                       VK_IMAGE_LAYOUT_GENERAL},
    [USE_PRESENT] = {EVERY_STAGE, VK_ACCESS_2_NONE, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
    [USE_ANY] = {EVERY_STAGE, VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                 VK_IMAGE_LAYOUT_GENERAL},
};

void record_barrier(VkCommandBuffer commands, enum use before, enum use after)
{
    const VkMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = uses[before].stages,
        .srcAccessMask = uses[before].access,
        .dstStageMask = uses[after].stages,
        .dstAccessMask = uses[after].access,
    };
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers = &barrier,
    };
    if (commands)
        vkCmdPipelineBarrier2KHR(commands, &dependency);
}

static VkImageMemoryBarrier2 image_barrier(VkImage image, enum use before, enum use after)
{
    const bool is_depth = before == USE_DEPTH_ATTACHMENT || after == USE_DEPTH_ATTACHMENT;
    return (VkImageMemoryBarrier2){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = uses[before].stages,
        .srcAccessMask = uses[before].access,
        .dstStageMask = uses[after].stages,
        .dstAccessMask = uses[after].access,
        .oldLayout = uses[before].layout,
        .newLayout = uses[after].layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange.aspectMask =
            is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .subresourceRange.levelCount = 1,
        .subresourceRange.layerCount = 1,
    };
}

static void record_image_barrier(VkCommandBuffer commands, VkImageMemoryBarrier2 barrier)
{
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .imageMemoryBarrierCount = 1,
        .pImageMemoryBarriers = &barrier,
    };
    if (commands)
        vkCmdPipelineBarrier2KHR(commands, &dependency);
}

void record_transition(VkCommandBuffer commands, VkImage image, enum use before, enum use after)
{
    record_image_barrier(commands, image_barrier(image, before, after));
}

void record_release(VkCommandBuffer commands, VkImage image, enum use before, uint32_t family)
{
    VkImageMemoryBarrier2 barrier = image_barrier(image, before, USE_ANY);
    barrier.srcQueueFamilyIndex = family;
    barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
    record_image_barrier(commands, barrier);
}

static VkBufferImageCopy packed_rows(struct extent size)
{
    return (VkBufferImageCopy){
        .imageSubresource = COLOUR_LAYER,
        .imageExtent = {size.width, size.height, 1},
    };
}

void record_upload(VkCommandBuffer commands, VkBuffer source, VkImage target, struct extent size,
                   enum use after)
{
    const VkBufferImageCopy region = packed_rows(size);
    record_transition(commands, target, USE_DISCARD, USE_COPY_TARGET);
    vkCmdCopyBufferToImage(commands, source, target, uses[USE_COPY_TARGET].layout, 1, &region);
    record_transition(commands, target, USE_COPY_TARGET, after);
}

void record_download(VkCommandBuffer commands, VkImage source, VkBuffer target, struct extent size)
{
    const VkBufferImageCopy region = packed_rows(size);
    vkCmdCopyImageToBuffer(commands, source, uses[USE_COPY_SOURCE].layout, target, 1, &region);
    record_barrier(commands, USE_COPY_TARGET, USE_HOST_READ);
}
