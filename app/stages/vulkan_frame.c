#include "stages/vulkan_frame.h"

#include "base/clock.h"
#include "gpu/vulkan/names.h"

// Nothing waits for it, so it may be submitted again while it is still pending.
static enum status record_wake(struct frame_queue *queue)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    };
    TRY(gpu_allocate_commands(queue->params.gpu, &queue->wake));
    TRY(VK(vkBeginCommandBuffer, queue->wake, &begin));
    record_barrier(queue->wake, USE_ANY, USE_ANY);
    return VK(vkEndCommandBuffer, queue->wake);
}

enum status frame_queue_create(struct frame_queue *queue, const struct frame_queue_params *params)
{
    queue->params = *params;
    TRY(record_wake(queue));
    for (int i = 0; i < MAX_SLOTS; i++) {
        TRY(gpu_allocate_commands(params->gpu, &queue->slots[i].render));
        TRY(gpu_allocate_commands(params->gpu, &queue->slots[i].present));
        TRY(gpu_allocate_commands(params->gpu, &queue->slots[i].to_window));
    }
    TRY(vulkan_timer_create(&queue->timer, params->gpu, params->timing));
    TRY(overlay_pass_create(&queue->overlay, params->gpu));
    TRY(gpu_create_semaphore(params->gpu, VK_SEMAPHORE_TYPE_TIMELINE, &queue->finished));
    return GPU_NAME(params->gpu, SEMAPHORE, queue->finished, "finished");
}

void frame_queue_destroy(struct frame_queue *queue)
{
    const struct gpu *gpu = queue->params.gpu;
    if (!gpu)
        return;
    for (int i = 0; i < MAX_SLOTS; i++) {
        const struct frame_queue_slot *slot = &queue->slots[i];
        const VkCommandBuffer all[] = {slot->render, slot->present, slot->to_window};
        vkFreeCommandBuffers(gpu->device, gpu->command_pool, COUNT_OF(all), all);
        readback_destroy(gpu, &queue->slots[i].readback);
    }
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &queue->wake);
    overlay_pass_destroy(&queue->overlay, gpu);
    vulkan_timer_destroy(&queue->timer);
    vkDestroySemaphore(gpu->device, queue->finished, NULL);
    *queue = (struct frame_queue){0};
}

static void mark(struct frame_queue *queue, const struct frame *frame, enum gpu_mark which)
{
    vulkan_timer_mark(&queue->timer, queue->slots[frame->slot].open, frame->slot, which);
}

static enum status submit_open(struct frame_queue *queue, const struct frame *frame,
                               const struct submit *submit)
{
    VkCommandBuffer commands = queue->slots[frame->slot].open;
    queue->slots[frame->slot].open = VK_NULL_HANDLE;
    return gpu_submit(queue->params.gpu, commands, submit);
}

enum status frame_queue_wake(struct frame_queue *queue)
{
    return gpu_submit_ended(queue->params.gpu, queue->wake, &(struct submit){0});
}

enum status frame_queue_render(struct frame_queue *queue, const struct frame *frame,
                               const struct gpu_image *inputs, VkCommandBuffer *commands)
{
    struct frame_queue_slot *slot = &queue->slots[frame->slot];
    slot->input = inputs->handle;
    *commands = slot->open = slot->render;
    TRY(gpu_begin(slot->open));
    mark(queue, frame, MARK_RENDER_START);
    gpu_label_begin(queue->params.gpu, slot->open, "render");
    renderer_draw(queue->params.renderer, slot->open, frame, inputs);
    gpu_label_end(queue->params.gpu, slot->open);
    mark(queue, frame, MARK_RENDER_END);
    return STATUS_OK;
}

enum status frame_queue_submit_render(struct frame_queue *queue, const struct frame *frame,
                                      const VkSemaphoreSubmitInfo *signal)
{
    mark(queue, frame, MARK_RELEASED);
    return submit_open(queue, frame, &(struct submit){.signals = {*signal}, .signal_count = 1});
}

enum status frame_queue_end_effects(struct frame_queue *queue, const struct frame *frame)
{
    mark(queue, frame, MARK_EFFECTS_END);
    return frame->is_shown_late ? submit_open(queue, frame, &(struct submit){0}) : STATUS_OK;
}

enum status frame_queue_begin_present(struct frame_queue *queue, const struct frame *frame,
                                      VkCommandBuffer *commands)
{
    struct frame_queue_slot *slot = &queue->slots[frame->slot];
    if (!slot->open) {
        TRY(gpu_begin(slot->present));
        slot->open = slot->present;
    }
    *commands = slot->open;
    return STATUS_OK;
}

// A window may keep its copy waiting for the display. That gets a submit of its own, so that the
// wait is not counted as the hand-off's. This sends what comes before it, the HUD included.
static enum status submit_ahead_of_window(struct frame_queue *queue, const struct frame *frame,
                                          const struct gpu_image *image,
                                          const struct submit *submit)
{
    struct frame_queue_slot *slot = &queue->slots[frame->slot];
    mark(queue, frame, MARK_HANDED_BACK);
    const double started_at = clock_us();
    if (frame->overlay)
        TRY(overlay_pass_draw(&queue->overlay, queue->params.gpu, slot->open, frame, image->view));
    slot->overlay_cpu_us = clock_us() - started_at;

    TRY(submit_open(queue, frame, submit));
    slot->open = slot->to_window;
    return gpu_begin(slot->open);
}

static enum status record_readbacks(struct frame_queue *queue, const struct frame *frame,
                                    VkImage image, enum use use)
{
    const struct gpu *gpu = queue->params.gpu;
    struct frame_queue_slot *slot = &queue->slots[frame->slot];
    if (use != USE_COPY_SOURCE)
        record_transition(slot->open, image, use, USE_COPY_SOURCE);
    if (queue->params.verify)
        TRY(readback_record_stamps(gpu, &slot->readback, slot->open, image, frame->size));
    if (frame->reads_light)
        record_transition(slot->open, slot->input, USE_ANY, USE_COPY_SOURCE);
    if (frame->is_read_back)
        TRY(readback_record_picture(gpu, &slot->readback, slot->open,
                                    frame->reads_light ? slot->input : image, frame));
    return STATUS_OK;
}

enum status frame_queue_submit_present(struct frame_queue *queue, const struct frame *frame,
                                       const struct gpu_image *image,
                                       const VkSemaphoreSubmitInfo *wait)
{
    struct presenter *presenter = queue->params.presenter;
    const enum use use = presenter->type->reads_as;
    struct submit submit = {0};
    if (wait)
        submit.waits[submit.wait_count++] = *wait;
    if (presenter->window) {
        TRY(submit_ahead_of_window(queue, frame, image, &submit));
        submit.wait_count = 0;
    }

    const VkSemaphoreSubmitInfo finished = semaphore_at(queue->finished, frame_value(frame));
    VkCommandBuffer commands = queue->slots[frame->slot].open;
    submit.signals[submit.signal_count++] = finished;
    mark(queue, frame, MARK_PRESENT_START);
    gpu_label_begin(queue->params.gpu, commands, "present");
    if (use != USE_STORAGE)
        record_transition(commands, image->handle, USE_STORAGE, use);
    TRY(presenter->type->record(presenter, commands, frame, image, &submit));
    gpu_label_end(queue->params.gpu, commands);
    mark(queue, frame, MARK_PRESENT_END);
    if (queue->params.verify || frame->is_read_back)
        TRY(record_readbacks(queue, frame, image->handle, use));

    TRY(submit_open(queue, frame, &submit));
    return presenter->type->display ? presenter->type->display(presenter, &finished) : STATUS_OK;
}

enum status frame_queue_finish(struct frame_queue *queue, const struct frame *frame,
                               struct frame_result *result)
{
    const struct frame_queue_slot *slot = &queue->slots[frame->slot];
    TRY(gpu_wait(queue->params.gpu, queue->finished, frame_value(frame)));
    readback_collect(&slot->readback, result);
    result->overlay_cpu_us = slot->overlay_cpu_us;
    return vulkan_timer_read(&queue->timer, frame->slot, result);
}
