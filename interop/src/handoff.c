// The four halves of a round trip.
//
// The semaphore orders the work. The queue family transfer is what makes the contents defined on
// the other side; many GPUs give right pixels without it, so only the specification says it is due.
#include <baton/baton.h>

#include "context.h"
#include "error.h"
#include "image.h"
#include "timeline.h"
#include "turn.h"

// Vulkan prescribes no layout for an opaque handle's other side. This one is the convention.
#define LAYOUT_IN_CUDA VK_IMAGE_LAYOUT_GENERAL

// A queue family transfer has no pipeline stage of its own; only this one is sure to cover it.
#define EVERY_STAGE VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT

typedef VkImageMemoryBarrier2 (*barrier_maker)(const baton_resource *resource, uint32_t family);

static VkImageLayout layout_in_vulkan(const baton_resource *resource)
{
    return resource->layout ? resource->layout : VK_IMAGE_LAYOUT_GENERAL;
}

static const VkImageSubresourceRange whole_image = {
    .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
    .levelCount = VK_REMAINING_MIP_LEVELS,
    .layerCount = VK_REMAINING_ARRAY_LAYERS,
};

static VkImageMemoryBarrier2 release_barrier(const baton_resource *resource, uint32_t family)
{
    return (VkImageMemoryBarrier2){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = EVERY_STAGE,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = EVERY_STAGE,
        .oldLayout = resource->discard ? VK_IMAGE_LAYOUT_UNDEFINED : layout_in_vulkan(resource),
        .newLayout = LAYOUT_IN_CUDA,
        .srcQueueFamilyIndex = family,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
        .image = resource->image->vulkan_image,
        .subresourceRange = whole_image,
    };
}

static VkImageMemoryBarrier2 acquire_barrier(const baton_resource *resource, uint32_t family)
{
    return (VkImageMemoryBarrier2){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = EVERY_STAGE,
        .dstStageMask = EVERY_STAGE,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = LAYOUT_IN_CUDA, // UNDEFINED would let Vulkan drop what CUDA wrote.
        .newLayout = layout_in_vulkan(resource),
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
        .dstQueueFamilyIndex = family,
        .image = resource->image->vulkan_image,
        .subresourceRange = whole_image,
    };
}

// Records a barrier for each resource, and describes the semaphore operation that goes with them.
static baton_result record(const baton_handoff *handoff, barrier_maker make_barrier,
                           VkCommandBuffer commands, VkSemaphoreSubmitInfo *semaphore)
{
    const baton_context *context = handoff->timeline->context;
    if (!commands || !semaphore)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a Vulkan hand-off needs a command buffer and a VkSemaphoreSubmitInfo");

    // In batches, so that any number of resources needs no allocation.
    VkImageMemoryBarrier2 batch[16];
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .pImageMemoryBarriers = batch,
    };
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        batch[dependency.imageMemoryBarrierCount++] =
            make_barrier(&handoff->resources[i], context->params.queue_family);
        if (dependency.imageMemoryBarrierCount == sizeof batch / sizeof *batch ||
            i + 1 == handoff->resource_count) {
            context->vk.vkCmdPipelineBarrier2(commands, &dependency);
            dependency.imageMemoryBarrierCount = 0;
        }
    }

    *semaphore = (VkSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = handoff->timeline->semaphore,
        .value = handoff->value,
        .stageMask = EVERY_STAGE,
    };
    return BATON_OK;
}

baton_result baton_vulkan_release(const baton_handoff *handoff, VkCommandBuffer commands,
                                  VkSemaphoreSubmitInfo *signal)
{
    BATON_TRY(baton_turn_check_release(handoff, BATON_OWNER_VULKAN));
    BATON_TRY(record(handoff, release_barrier, commands, signal));
    baton_turn_note_release(handoff, BATON_OWNER_VULKAN);
    return BATON_OK;
}

baton_result baton_cuda_acquire(const baton_handoff *handoff, CUstream stream)
{
    BATON_TRY(baton_turn_check_acquire(handoff, BATON_OWNER_CUDA));
    const baton_context *context = handoff->timeline->context;
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = handoff->value};

    BATON_TRY(baton_context_enter_cuda(context));
    const baton_result queued = BATON_CU(context, cuWaitExternalSemaphoresAsync,
                                         &handoff->timeline->import, &wait, 1, stream);
    BATON_TRY(baton_context_leave_cuda(context, queued));

    baton_turn_note_acquire(handoff, BATON_OWNER_CUDA);
    return BATON_OK;
}

baton_result baton_cuda_release(const baton_handoff *handoff, CUstream stream)
{
    BATON_TRY(baton_turn_check_release(handoff, BATON_OWNER_CUDA));
    const baton_context *context = handoff->timeline->context;
    const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = handoff->value};

    BATON_TRY(baton_context_enter_cuda(context));
    const baton_result queued = BATON_CU(context, cuSignalExternalSemaphoresAsync,
                                         &handoff->timeline->import, &signal, 1, stream);
    BATON_TRY(baton_context_leave_cuda(context, queued));

    baton_turn_note_release(handoff, BATON_OWNER_CUDA);
    return BATON_OK;
}

baton_result baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                  VkSemaphoreSubmitInfo *wait)
{
    BATON_TRY(baton_turn_check_acquire(handoff, BATON_OWNER_VULKAN));
    BATON_TRY(record(handoff, acquire_barrier, commands, wait));
    baton_turn_note_acquire(handoff, BATON_OWNER_VULKAN);
    return BATON_OK;
}
