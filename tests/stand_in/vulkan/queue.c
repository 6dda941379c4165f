// Command buffers and submits: where shared memory changes hands.
#include "stand_in/vulkan/vulkan_half.h"

#define MAX_SEMAPHORES 32
#define MAX_COMMAND_BUFFERS 32

static void forget(struct commands *commands)
{
    if (!commands)
        return;
    LAVAPIPE(vkDestroyEvent, commands->device, commands->reached_kernels, NULL);
    LAVAPIPE(vkDestroyEvent, commands->device, commands->ran_kernels, NULL);
    object_free(commands);
}

void forget_commands(void)
{
    for (struct commands *each = OBJECT_AFTER(commands, NULL), *next; each; each = next) {
        next = OBJECT_AFTER(commands, each);
        if (each->device == this_device->handle)
            forget(each);
    }
}

static VkResult begin(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    forget(OBJECT_IF_ANY(commands, handle));
    struct commands *commands = OBJECT_NEW(commands, NULL);
    commands->object.handle = (uintptr_t)handle;
    commands->device = this_device->handle;
    return LAVAPIPE(vkBeginCommandBuffer, handle, info);
}

static bool is_transfer(uint32_t from, uint32_t to)
{
    return from == VK_QUEUE_FAMILY_EXTERNAL || to == VK_QUEUE_FAMILY_EXTERNAL;
}

// Of any barrier. A buffer has no layouts, and gives true for `is_general`.
static void note_barrier(VkCommandBuffer handle, const void *resource, uint32_t from, uint32_t to,
                         bool is_general)
{
    struct commands *commands = OBJECT(commands, handle);
    if (!is_transfer(from, to))
        return;
    DEMAND(is_general, "an image changes hands in another layout than GENERAL");
    DEMAND(commands->barrier_count < MAX_BARRIERS, "there are too many barriers");
    commands->barriers[commands->barrier_count++] =
        (struct transfer){(uintptr_t)resource, .is_release = to == VK_QUEUE_FAMILY_EXTERNAL};
}

// The two versions of each barrier have the same fields.
#define NOTE_BARRIERS(handle, images, image_count, buffers, buffer_count)        \
    for (uint32_t i = 0; i < (image_count); i++)                                 \
        note_barrier(handle, (images)[i].image, (images)[i].srcQueueFamilyIndex, \
                     (images)[i].dstQueueFamilyIndex,                            \
                     (images)[i].oldLayout == VK_IMAGE_LAYOUT_GENERAL &&         \
                         (images)[i].newLayout == VK_IMAGE_LAYOUT_GENERAL);      \
    for (uint32_t i = 0; i < (buffer_count); i++)                                \
    note_barrier(handle, (buffers)[i].buffer, (buffers)[i].srcQueueFamilyIndex,  \
                 (buffers)[i].dstQueueFamilyIndex, true)

static void record_barriers_2(VkCommandBuffer handle, const VkDependencyInfo *info)
{
    NOTE_BARRIERS(handle, info->pImageMemoryBarriers, info->imageMemoryBarrierCount,
                  info->pBufferMemoryBarriers, info->bufferMemoryBarrierCount);
    LAVAPIPE(vkCmdPipelineBarrier2, handle, info);
}

static void record_barriers(VkCommandBuffer handle, VkFlags before, VkFlags after, VkFlags flags,
                            uint32_t memory_count, const VkMemoryBarrier *memory,
                            uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                            uint32_t image_count, const VkImageMemoryBarrier *images)
{
    NOTE_BARRIERS(handle, images, image_count, buffers, buffer_count);
    LAVAPIPE(vkCmdPipelineBarrier, handle, before, after, flags, memory_count, memory, buffer_count,
             buffers, image_count, images);
}

static void transfer(struct transfer barrier)
{
    struct part *part = part_under(barrier.resource);
    DEMAND(part, "what changes hands is not shared");
    if (barrier.is_release)
        DEMAND(part->usage.owner != OWNER_EXTERNAL, "Vulkan has not acquired what it releases");
    else
        DEMAND(part->usage.owner != OWNER_VULKAN, "Vulkan has not released what it acquires");
    usage_touch(&part->usage, &this_device->queue);
    part->usage.owner = barrier.is_release ? OWNER_EXTERNAL : OWNER_VULKAN;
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
            out[i].value = note(timeline, steps[i].value, &this_device->queue);
        }
    }
}

static const struct commands *commands_at(const VkSubmitInfo2 *info, uint32_t index)
{
    return OBJECT(commands, info->pCommandBufferInfos[index].commandBuffer);
}

// The submit at which the device is lost still succeeds, so CUDA may go on to wait for it.
static VkResult submit_one(VkQueue queue, const VkSubmitInfo2 *info)
{
    static unsigned long long submit_count;
    if (this_device->is_lost)
        return VK_ERROR_DEVICE_LOST;
    this_device->is_lost = ++submit_count == setting("LOSES_DEVICE_IN_SUBMIT");
    bool *is_stuck = &this_device->queue.history.is_stuck;
    *is_stuck |= this_device->is_lost;

    VkSemaphoreSubmitInfo waits[MAX_SEMAPHORES];
    VkSemaphoreSubmitInfo signals[MAX_SEMAPHORES];
    bool has_kernels = false;
    note_semaphores(info->pWaitSemaphoreInfos, info->waitSemaphoreInfoCount, timeline_note_wait,
                    waits);
    for (uint32_t buffer = 0; buffer < info->commandBufferInfoCount; buffer++) {
        const struct commands *commands = commands_at(info, buffer);
        for (size_t i = 0; i < commands->barrier_count; i++)
            transfer(commands->barriers[i]);
        for (size_t i = 0; i < commands->launch_count; i++)
            *is_stuck |= launch_gets_stuck(&commands->launches[i]);
        has_kernels |= commands->launch_count > 0;
    }
    note_semaphores(info->pSignalSemaphoreInfos, info->signalSemaphoreInfoCount,
                    timeline_note_signal, signals);
    if (*is_stuck) {
        this_device->is_lost |= has_kernels && kernel_has_faulted();
        return VK_SUCCESS;
    }

    VkSubmitInfo2 own = *info;
    own.pWaitSemaphoreInfos = waits;
    own.pSignalSemaphoreInfos = signals;
    MUST(vkQueueSubmit2, queue, 1, &own, VK_NULL_HANDLE);
    for (uint32_t buffer = 0; buffer < info->commandBufferInfoCount; buffer++)
        commands_run_kernels(commands_at(info, buffer));
    return VK_SUCCESS;
}

static VkResult submit_2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = submit_one(queue, &infos[i]);
    if (fence && result == VK_SUCCESS) {
        fence_note_submit(fence);
        if (!this_device->queue.history.is_stuck)
            MUST(vkQueueSubmit2, queue, 0, NULL, fence);
    }
    return result;
}

static void translate(const VkSemaphore *semaphores, uint32_t count, const uint64_t *values,
                      uint32_t value_count, VkSemaphoreSubmitInfo *out)
{
    DEMAND(count <= MAX_SEMAPHORES, "there are too many semaphores");
    for (uint32_t i = 0; i < count; i++) {
        const struct timeline *timeline = timeline_behind(semaphores[i]);
        DEMAND(!timeline || timeline->is_binary || value_count == count, "a timeline has no value");
        out[i] = (VkSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                         .semaphore = semaphores[i],
                                         .value = i < value_count ? values[i] : 0,
                                         .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    }
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    for (const VkSubmitInfo *info = infos; count > 0; count--, info++) {
        const VkTimelineSemaphoreSubmitInfo *given =
            chained(info, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
        const VkTimelineSemaphoreSubmitInfo values =
            given ? *given : (VkTimelineSemaphoreSubmitInfo){0};
        VkSemaphoreSubmitInfo waits[MAX_SEMAPHORES];
        VkSemaphoreSubmitInfo signals[MAX_SEMAPHORES];
        VkCommandBufferSubmitInfo buffers[MAX_COMMAND_BUFFERS];
        translate(info->pWaitSemaphores, info->waitSemaphoreCount, values.pWaitSemaphoreValues,
                  values.waitSemaphoreValueCount, waits);
        translate(info->pSignalSemaphores, info->signalSemaphoreCount,
                  values.pSignalSemaphoreValues, values.signalSemaphoreValueCount, signals);
        DEMAND(info->commandBufferCount <= MAX_COMMAND_BUFFERS,
               "there are too many command buffers");
        for (uint32_t i = 0; i < info->commandBufferCount; i++)
            buffers[i] = (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                     .commandBuffer = info->pCommandBuffers[i]};

        const VkSubmitInfo2 same = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                    NULL,
                                    0,
                                    info->waitSemaphoreCount,
                                    waits,
                                    info->commandBufferCount,
                                    buffers,
                                    info->signalSemaphoreCount,
                                    signals};
        const VkResult result = submit_one(queue, &same);
        if (result != VK_SUCCESS)
            return result;
    }
    return submit_2(queue, 0, NULL, fence);
}

// On a lost device, all work counts as finished.
static VkResult await_queue(void)
{
    struct history history = this_device->queue.history;
    history.is_stuck &= !this_device->is_lost;
    DEMAND(!history.is_stuck || !kernel_has_faulted(), "the queue waits for a kernel that faulted");
    host_follow(&history);
    MUST(vkDeviceWaitIdle, this_device->handle);
    return this_device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

// A driver may block the host here, until the image is ready.
static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    if (this_device->is_lost)
        return VK_ERROR_DEVICE_LOST;
    if (this_device->queue.history.is_stuck)
        hang();
    return LAVAPIPE(vkQueuePresentKHR, queue, info);
}

const struct entry queue_entries[] = {
    ENTRY("vkBeginCommandBuffer", begin),
    ENTRY("vkCmdPipelineBarrier", record_barriers),
    ENTRY("vkCmdPipelineBarrier2", record_barriers_2),
    ENTRY("vkQueueSubmit", submit),
    ENTRY("vkQueueSubmit2", submit_2),
    ENTRY("vkQueuePresentKHR", present),
    ENTRY("vkQueueWaitIdle", await_queue),
    ENTRY("vkDeviceWaitIdle", await_queue),
    {0},
};
