// The four halves of a round trip.
//
// The semaphore orders the work, and the queue family transfer makes the contents defined on the
// other side. Many GPUs give right pixels without the transfer, but the specification requires it.
#include <baton/baton.h>

#include "buffer.h"
#include "context.h"
#include "error.h"
#include "image.h"
#include "platform.h"
#include "shared_semaphore.h"
#include "turn.h"

// Vulkan does not say which layout another API expects. GENERAL is the convention.
#define LAYOUT_IN_CUDA VK_IMAGE_LAYOUT_GENERAL

// A queue family transfer has no pipeline stage of its own, so only ALL_COMMANDS is sure to cover
// it.
#define EVERY_STAGE VK_PIPELINE_STAGE_ALL_COMMANDS_BIT

#define BARRIERS_PER_BATCH 16

// A transfer that changes the layout must do so identically in both halves, and CUDA's half has no
// barrier. So the layout changes in a step of its own, while Vulkan owns the image.
typedef enum barrier_step {
    INTO_CUDAS_LAYOUT,
    RELEASE,
    ACQUIRE,
    INTO_VULKANS_LAYOUT,
} barrier_step;

static VkImageMemoryBarrier image_barrier(const baton_resource *resource, barrier_step step,
                                          uint32_t family)
{
    const VkImageLayout layout = resource->layout ? resource->layout : VK_IMAGE_LAYOUT_GENERAL;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = LAYOUT_IN_CUDA,
        .newLayout = LAYOUT_IN_CUDA,
        .srcQueueFamilyIndex = step == ACQUIRE ? VK_QUEUE_FAMILY_EXTERNAL : family,
        .dstQueueFamilyIndex = step == RELEASE ? VK_QUEUE_FAMILY_EXTERNAL : family,
        .image = resource->image->vulkan_image,
        .subresourceRange.aspectMask = resource->image->aspect,
        .subresourceRange.levelCount = VK_REMAINING_MIP_LEVELS,
        .subresourceRange.layerCount = VK_REMAINING_ARRAY_LAYERS,
    };
    if (step == INTO_CUDAS_LAYOUT)
        barrier.oldLayout =
            resource->flags & BATON_RESOURCE_DISCARD ? VK_IMAGE_LAYOUT_UNDEFINED : layout;
    if (step == INTO_VULKANS_LAYOUT)
        barrier.newLayout = layout;
    return barrier;
}

static VkBufferMemoryBarrier buffer_barrier(const baton_buffer *buffer, barrier_step step,
                                            uint32_t family)
{
    return (VkBufferMemoryBarrier){
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .srcQueueFamilyIndex = step == ACQUIRE ? VK_QUEUE_FAMILY_EXTERNAL : family,
        .dstQueueFamilyIndex = step == RELEASE ? VK_QUEUE_FAMILY_EXTERNAL : family,
        .buffer = buffer->vulkan_buffer,
        .size = VK_WHOLE_SIZE,
    };
}

// The barriers are recorded in batches, so that a hand-off never allocates.
static void record_step(const baton_handoff *handoff, barrier_step step, VkCommandBuffer commands,
                        uint32_t family)
{
    const bool is_transfer = step == RELEASE || step == ACQUIRE;
    VkImageMemoryBarrier images[BARRIERS_PER_BATCH];
    VkBufferMemoryBarrier buffers[BARRIERS_PER_BATCH];
    for (uint32_t first = 0; first < handoff->resource_count; first += BARRIERS_PER_BATCH) {
        uint32_t image_count = 0;
        uint32_t buffer_count = 0;
        for (uint32_t i = first; i < handoff->resource_count && i < first + BARRIERS_PER_BATCH;
             i++) {
            const baton_resource *resource = &handoff->resources[i];
            if (resource->image) {
                const VkImageMemoryBarrier barrier = image_barrier(resource, step, family);
                if (is_transfer || barrier.oldLayout != barrier.newLayout)
                    images[image_count++] = barrier;
            } else if (is_transfer) {
                buffers[buffer_count++] = buffer_barrier(resource->buffer, step, family);
            }
        }
        if (image_count + buffer_count > 0)
            handoff->semaphore->context->vk.vkCmdPipelineBarrier(commands, EVERY_STAGE, EVERY_STAGE,
                                                                 0, 0, NULL, buffer_count, buffers,
                                                                 image_count, images);
    }
}

static uint64_t value_of(const baton_handoff *handoff)
{
    return handoff->semaphore->is_binary ? 0 : handoff->value;
}

static baton_result describe_semaphore(const baton_handoff *handoff, VkCommandBuffer commands,
                                       VkSemaphoreSubmitInfo *out)
{
    if (!commands && handoff->resource_count > 0)
        return BATON_FAIL(handoff->semaphore->context, BATON_ERROR_INVALID_ARGUMENT,
                          "a Vulkan hand-off needs a command buffer");
    if (!out)
        return BATON_OK;
    *out = (VkSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = handoff->semaphore->vulkan,
        .value = value_of(handoff),
        .stageMask = EVERY_STAGE,
    };
    return BATON_OK;
}

baton_result baton_vulkan_release(const baton_handoff *handoff, VkCommandBuffer commands,
                                  uint32_t queue_family, VkSemaphoreSubmitInfo *signal)
{
    BATON_TRY(baton_turn_check_release(handoff, BATON_OWNER_VULKAN));
    BATON_TRY(describe_semaphore(handoff, commands, signal));
    record_step(handoff, INTO_CUDAS_LAYOUT, commands, queue_family);
    record_step(handoff, RELEASE, commands, queue_family);
    baton_turn_note_release(handoff, BATON_OWNER_VULKAN);
    return BATON_OK;
}

baton_result baton_cuda_acquire(const baton_handoff *handoff, CUstream stream)
{
    BATON_TRY(baton_turn_check_acquire(handoff, BATON_OWNER_CUDA));
    const baton_context *context = handoff->semaphore->context;
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = value_of(handoff)};
    BATON_TRY(BATON_IN_CUDA(context, BATON_CU(context, cuWaitExternalSemaphoresAsync,
                                              &handoff->semaphore->import, &wait, 1, stream)));
    baton_turn_note_acquire(handoff, BATON_OWNER_CUDA);
    return BATON_OK;
}

static baton_result signal_in_cuda(const baton_handoff *handoff, CUstream stream)
{
    const baton_context *context = handoff->semaphore->context;
    const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = value_of(handoff)};
    BATON_TRY(BATON_CU(context, cuSignalExternalSemaphoresAsync, &handoff->semaphore->import,
                       &signal, 1, stream));
    baton_turn_note_release(handoff, BATON_OWNER_CUDA);
    return baton_platform_send_queued(context, stream);
}

baton_result baton_cuda_release(const baton_handoff *handoff, CUstream stream)
{
    BATON_TRY(baton_turn_check_release(handoff, BATON_OWNER_CUDA));
    return BATON_IN_CUDA(handoff->semaphore->context, signal_in_cuda(handoff, stream));
}

baton_result baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                  uint32_t queue_family, VkSemaphoreSubmitInfo *wait)
{
    BATON_TRY(baton_turn_check_acquire(handoff, BATON_OWNER_VULKAN));
    BATON_TRY(describe_semaphore(handoff, commands, wait));
    record_step(handoff, ACQUIRE, commands, queue_family);
    record_step(handoff, INTO_VULKANS_LAYOUT, commands, queue_family);
    baton_turn_note_acquire(handoff, BATON_OWNER_VULKAN);
    return BATON_OK;
}
