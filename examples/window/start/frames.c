#include "frames.h"

#include "image.h"

struct frames frames_open(const struct device *device)
{
    struct frames frames = {.device = device};
    frames.triangle = triangle_create(device);

    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = device->family,
    };
    VK(vkCreateCommandPool(device->handle, &pool, NULL, &frames.pool));
    const VkCommandBufferAllocateInfo one_buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = frames.pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo signalled = {
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
        .flags = VK_FENCE_CREATE_SIGNALED_BIT,
    };
    for (struct slot *slot = frames.slots; slot < frames.slots + FRAMES_IN_FLIGHT; slot++) {
        VK(vkAllocateCommandBuffers(device->handle, &one_buffer, &slot->render));
        VK(vkCreateFence(device->handle, &signalled, NULL, &slot->finished));
    }
    return frames;
}

// All work on the images must have finished, and a view goes before its image.
static void destroy_images(struct frames *frames)
{
    VK(vkDeviceWaitIdle(frames->device->handle));
    for (struct slot *slot = frames->slots; slot < frames->slots + FRAMES_IN_FLIGHT; slot++) {
        vkDestroyImageView(frames->device->handle, slot->scene_view, NULL);
        vkDestroyImage(frames->device->handle, slot->scene_image, NULL);
        vkFreeMemory(frames->device->handle, slot->scene_memory, NULL);
    }
}

static void create_images(const struct frames *frames, struct slot *slot)
{
    slot->scene_image = create_scene_image(frames->device, frames->size, &slot->scene_memory);

    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = slot->scene_image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = SCENE_FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VK(vkCreateImageView(frames->device->handle, &view, NULL, &slot->scene_view));
}

void frames_resize(struct frames *frames, VkExtent2D size)
{
    destroy_images(frames);
    frames->size = size;
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        create_images(frames, &frames->slots[i]);
}

static void submit(const struct frames *frames, VkCommandBuffer commands,
                   const VkSemaphoreSubmitInfo *waits, uint32_t wait_count,
                   VkSemaphoreSubmitInfo signal, VkFence fence)
{
    const VkCommandBufferSubmitInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands,
    };
    const VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = wait_count,
        .pWaitSemaphoreInfos = waits,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
        .signalSemaphoreInfoCount = 1,
        .pSignalSemaphoreInfos = &signal,
    };
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit2(frames->device->queue, 1, &info, fence));
}

void frames_draw(struct frames *frames, const struct target *target, float time)
{
    const struct slot *slot = &frames->slots[frames->count++ % FRAMES_IN_FLIGHT];
    const VkExtent2D size = frames->size;

    begin(slot->render);
    change_layout(slot->render, slot->scene_image, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    triangle_draw(&frames->triangle, slot->render, slot->scene_view, size, time);

    const VkSemaphoreSubmitInfo wait = binary(target->ready);
    change_layout(slot->render, slot->scene_image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    blit(slot->render, slot->scene_image, target, size);
    VK(vkResetFences(frames->device->handle, 1, &slot->finished));
    submit(frames, slot->render, &wait, 1, binary(target->drawn), slot->finished);
}

uint32_t frames_await_slot(const struct frames *frames)
{
    const uint32_t slot = frames->count % FRAMES_IN_FLIGHT;
    VK(vkWaitForFences(frames->device->handle, 1, &frames->slots[slot].finished, VK_TRUE,
                       UINT64_MAX));
    return slot;
}

void frames_close(struct frames *frames)
{
    destroy_images(frames);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(frames->device->handle, frames->slots[i].finished, NULL);
    vkDestroyCommandPool(frames->device->handle, frames->pool, NULL);
    triangle_destroy(&frames->triangle, frames->device);
}
