// Command buffers and submits: where shared memory changes hands.
#include "stand_in/vulkan/vulkan_half.h"

#define MAX_SEMAPHORES 4

static void forget(struct commands *commands)
{
    if (!commands)
        return;
    LAVAPIPE(vkDestroyEvent, the_device.handle, commands->reached_kernels, NULL);
    LAVAPIPE(vkDestroyEvent, the_device.handle, commands->ran_kernels, NULL);
    object_free(commands);
}

void forget_commands(void)
{
    while (OBJECT_AFTER(commands, NULL))
        forget(OBJECT_AFTER(commands, NULL));
}

static VkResult begin(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    forget(OBJECT_IF_ANY(commands, handle));
    OBJECT_NEW(commands, NULL)->object.handle = (uintptr_t)handle;
    return LAVAPIPE(vkBeginCommandBuffer, handle, info);
}

// Says whether the barrier is a transfer to or from another API.
static bool note_transfer(struct commands *commands, const void *resource, uint32_t from,
                          uint32_t to)
{
    if (from != VK_QUEUE_FAMILY_EXTERNAL && to != VK_QUEUE_FAMILY_EXTERNAL)
        return false;
    DEMAND(commands->barrier_count < MAX_BARRIERS, "there are too many barriers");
    commands->barriers[commands->barrier_count++] =
        (struct transfer){(uintptr_t)resource, .is_release = to == VK_QUEUE_FAMILY_EXTERNAL};
    return true;
}

static void record_barriers(VkCommandBuffer handle, const VkDependencyInfo *info)
{
    struct commands *commands = OBJECT(commands, handle);
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *each = &info->pImageMemoryBarriers[i];
        if (note_transfer(commands, each->image, each->srcQueueFamilyIndex,
                          each->dstQueueFamilyIndex))
            DEMAND(each->oldLayout == VK_IMAGE_LAYOUT_GENERAL &&
                       each->newLayout == VK_IMAGE_LAYOUT_GENERAL,
                   "an image changes hands in another layout than GENERAL");
    }
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *each = &info->pBufferMemoryBarriers[i];
        note_transfer(commands, each->buffer, each->srcQueueFamilyIndex, each->dstQueueFamilyIndex);
    }
    LAVAPIPE(vkCmdPipelineBarrier2, handle, info);
}

static void transfer(struct transfer barrier)
{
    struct payload *payload = payload_under(barrier.resource);
    DEMAND(payload, "what changes hands is not shared");
    if (barrier.is_release)
        DEMAND(payload->usage.owner != OWNER_EXTERNAL, "Vulkan has not acquired what it releases");
    else
        DEMAND(payload->usage.owner != OWNER_VULKAN, "Vulkan has not released what it acquires");
    usage_touch(&payload->usage, &the_device.queue);
    payload->usage.owner = barrier.is_release ? OWNER_EXTERNAL : OWNER_VULKAN;
}

// Notes each step, and gives the same on lavapipe's semaphores.
static void note_semaphores(const VkSemaphoreSubmitInfo *steps, uint32_t count,
                            uint64_t (*note)(struct timeline *, uint64_t, struct agent *),
                            VkSemaphoreSubmitInfo *out)
{
    DEMAND(count <= MAX_SEMAPHORES, "there are too many semaphores");
    for (uint32_t i = 0; i < count; i++) {
        struct timeline *timeline = timeline_behind(steps[i].semaphore);
        out[i] = steps[i];
        if (timeline) {
            out[i].semaphore = timeline->real;
            out[i].value = note(timeline, steps[i].value, &the_device.queue);
        }
    }
}

// The submit at which the device is lost still succeeds, so CUDA may go on to wait for it.
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo2 *info, VkFence fence)
{
    static unsigned long long submit_count;
    DEMAND(count == 1 && info->commandBufferInfoCount == 1, "it takes one command buffer");
    if (the_device.is_lost)
        return VK_ERROR_DEVICE_LOST;
    the_device.is_lost = ++submit_count == setting("LOSES_DEVICE_IN_SUBMIT");
    bool *is_stuck = &the_device.queue.history.is_stuck;
    *is_stuck |= the_device.is_lost;

    const struct commands *commands = OBJECT(commands, info->pCommandBufferInfos->commandBuffer);
    VkSemaphoreSubmitInfo waits[MAX_SEMAPHORES];
    VkSemaphoreSubmitInfo signals[MAX_SEMAPHORES];
    note_semaphores(info->pWaitSemaphoreInfos, info->waitSemaphoreInfoCount, timeline_note_wait,
                    waits);
    for (size_t i = 0; i < commands->barrier_count; i++)
        transfer(commands->barriers[i]);
    for (size_t i = 0; i < commands->launch_count; i++)
        *is_stuck |= launch_gets_stuck(&commands->launches[i]);
    note_semaphores(info->pSignalSemaphoreInfos, info->signalSemaphoreInfoCount,
                    timeline_note_signal, signals);
    if (*is_stuck) {
        the_device.is_lost |= commands->launch_count > 0 && kernel_has_faulted();
        return VK_SUCCESS;
    }

    VkSubmitInfo2 own = *info;
    own.pWaitSemaphoreInfos = waits;
    own.pSignalSemaphoreInfos = signals;
    MUST(vkQueueSubmit2, queue, 1, &own, fence);
    commands_run_kernels(commands);
    return VK_SUCCESS;
}

// On a lost device, all work counts as finished.
static VkResult await_queue(void)
{
    struct history history = the_device.queue.history;
    history.is_stuck &= !the_device.is_lost;
    DEMAND(!history.is_stuck || !kernel_has_faulted(), "the queue waits for a kernel that faulted");
    host_follow(&history);
    MUST(vkDeviceWaitIdle, the_device.handle);
    return the_device.is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

// A driver may block the host here, until the image is ready.
static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    if (the_device.is_lost)
        return VK_ERROR_DEVICE_LOST;
    if (the_device.queue.history.is_stuck)
        hang();
    return LAVAPIPE(vkQueuePresentKHR, queue, info);
}

const struct entry queue_entries[] = {
    ENTRY("vkBeginCommandBuffer", begin),
    ENTRY("vkCmdPipelineBarrier2", record_barriers),
    ENTRY("vkQueueSubmit2", submit),
    ENTRY("vkQueuePresentKHR", present),
    ENTRY("vkQueueWaitIdle", await_queue),
    ENTRY("vkDeviceWaitIdle", await_queue),
    {0},
};
