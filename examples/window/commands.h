// What a frame records besides the triangle: ordinary Vulkan, which knows nothing of CUDA.
#pragma once

#include "check.h"

// The image that a frame ends up in, such as a swapchain's. It must be the same size as the frame.
struct target {
    VkImage image;
    VkImageLayout layout;     // The frame leaves the image in this layout.
    VkSemaphore ready, drawn; // The frame waits for `ready`, and signals `drawn`.
};

static inline void begin(VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer(commands, &info));
}

static inline void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from,
                                 VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static inline VkSemaphoreSubmitInfo binary(VkSemaphore semaphore)
{
    return (VkSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = semaphore,
        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    };
}

// A blit, unlike a copy, puts the channels into the target's order.
static inline void blit(VkCommandBuffer commands, VkImage image, const struct target *target,
                        VkExtent2D size)
{
    const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D corner = {(int32_t)size.width, (int32_t)size.height, 1};
    const VkImageBlit all = {colour, {{0}, corner}, colour, {{0}, corner}};
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(commands, target->image, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    vkCmdBlitImage(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target->image, layout, 1,
                   &all, VK_FILTER_NEAREST);
    change_layout(commands, target->image, layout, target->layout);
}
