#include "vulkan/frame_queue.h"

enum status frame_queue_create(struct frame_queue *queue, const struct frame_queue_params *params)
{
    queue->params = *params;
    for (int i = 0; i < MAX_SLOTS; i++) {
        TRY(gpu_allocate_commands(params->gpu, &queue->slots[i].render));
        TRY(gpu_allocate_commands(params->gpu, &queue->slots[i].present));
    }
    if (params->timed)
        TRY(gpu_timer_create(&queue->timer, params->gpu));
    return gpu_create_semaphore(params->gpu, VK_SEMAPHORE_TYPE_TIMELINE, &queue->finished);
}

void frame_queue_destroy(struct frame_queue *queue)
{
    const struct gpu *gpu = queue->params.gpu;
    if (!gpu)
        return;
    for (int i = 0; i < MAX_SLOTS; i++) {
        const VkCommandBuffer both[] = {queue->slots[i].render, queue->slots[i].present};
        vkFreeCommandBuffers(gpu->device, gpu->command_pool, COUNT_OF(both), both);
        readback_destroy(gpu, &queue->slots[i].readback);
    }
    gpu_timer_destroy(&queue->timer);
    vkDestroySemaphore(gpu->device, queue->finished, NULL);
    *queue = (struct frame_queue){0};
}

enum status frame_queue_begin_render(struct frame_queue *queue, const struct frame *frame,
                                     VkCommandBuffer *out)
{
    *out = queue->slots[frame->slot].render;
    TRY(gpu_begin(*out));
    gpu_timer_mark(&queue->timer, *out, frame->slot, MARK_RENDER_START);
    return STATUS_OK;
}

enum status frame_queue_submit_render(struct frame_queue *queue, const struct frame *frame,
                                      const VkSemaphoreSubmitInfo *signal)
{
    VkCommandBuffer commands = queue->slots[frame->slot].render;
    gpu_timer_mark(&queue->timer, commands, frame->slot, MARK_RENDER_END);
    return gpu_submit(queue->params.gpu, commands,
                      &(struct submit){.signals = {*signal}, .signal_count = 1});
}

enum status frame_queue_begin_present(struct frame_queue *queue, const struct frame *frame,
                                      VkCommandBuffer *out)
{
    *out = queue->slots[frame->slot].present;
    TRY(gpu_begin(*out));
    gpu_timer_mark(&queue->timer, *out, frame->slot, MARK_PRESENT_START);
    return STATUS_OK;
}

static enum status record_readbacks(struct frame_queue *queue, const struct frame *frame,
                                    VkImage image, enum use use)
{
    const struct gpu *gpu = queue->params.gpu;
    struct readback *readback = &queue->slots[frame->slot].readback;
    VkCommandBuffer commands = queue->slots[frame->slot].present;
    if (use != USE_COPY_SOURCE)
        record_transition(commands, image, use, USE_COPY_SOURCE);
    if (queue->params.verify)
        TRY(readback_record_stamps(gpu, readback, commands, image, frame->size));
    return frame->save ? readback_record_picture(gpu, readback, commands, image, frame->size)
                       : STATUS_OK;
}

enum status frame_queue_submit_present(struct frame_queue *queue, const struct frame *frame,
                                       const struct gpu_image *image,
                                       const VkSemaphoreSubmitInfo *wait)
{
    struct presenter *presenter = queue->params.presenter;
    const enum use use = presenter->type->reads_as;
    VkCommandBuffer commands = queue->slots[frame->slot].present;

    const VkSemaphoreSubmitInfo finished = semaphore_at(queue->finished, frame_value(frame));
    struct submit submit = {.signals = {finished}, .signal_count = 1};
    if (wait)
        submit.waits[submit.wait_count++] = *wait;

    if (use != USE_STORAGE)
        record_transition(commands, image->handle, USE_STORAGE, use);
    TRY(presenter->type->record(presenter, commands, frame, image, &submit));
    gpu_timer_mark(&queue->timer, commands, frame->slot, MARK_PRESENT_END);
    if (queue->params.verify || frame->save)
        TRY(record_readbacks(queue, frame, image->handle, use));

    TRY(gpu_submit(queue->params.gpu, commands, &submit));
    return presenter->type->display ? presenter->type->display(presenter, &finished) : STATUS_OK;
}

enum status frame_queue_finish(struct frame_queue *queue, const struct frame *frame,
                               struct frame_result *result)
{
    TRY(gpu_wait(queue->params.gpu, queue->finished, frame_value(frame)));
    readback_collect(&queue->slots[frame->slot].readback, result);
    return gpu_timer_read(&queue->timer, frame->slot, &result->times);
}
