#include "stages/vulkan_frame.h"

#include "gpu/vulkan/names.h"

static void mark(struct vulkan_graphics *vulkan, const struct frame *frame, enum gpu_mark which)
{
    vulkan_timer_mark(&vulkan->timer, vulkan->slots[frame->slot].open, frame->slot, which);
}

static enum status submit_open(struct vulkan_graphics *vulkan, const struct frame *frame,
                               const struct submit *submit)
{
    VkCommandBuffer commands = vulkan->slots[frame->slot].open;
    vulkan->slots[frame->slot].open = VK_NULL_HANDLE;
    return gpu_submit(&vulkan->gpu, commands, submit);
}

enum status vulkan_frame_begin_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                      VkCommandBuffer *commands)
{
    struct vulkan_slot *slot = &vulkan->slots[frame->slot];
    *commands = slot->open = slot->render;
    return gpu_begin(slot->open);
}

void vulkan_frame_draw(struct vulkan_graphics *vulkan, const struct frame *frame,
                       const struct gpu_image *images, VkBuffer geometry)
{
    struct vulkan_slot *slot = &vulkan->slots[frame->slot];
    vulkan->last_input = images[INPUT].handle;
    mark(vulkan, frame, MARK_RENDER_START);
    gpu_label_begin(&vulkan->gpu, slot->open, "render");
    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images))
        record_transition(slot->open, images[i].handle, USE_DISCARD, USE_STORAGE);
    renderer_draw(&vulkan->base.renderer, frame,
                  (struct render_target){slot->open, images, .geometry.buffer.handle = geometry});
    gpu_label_end(&vulkan->gpu, slot->open);
    mark(vulkan, frame, MARK_RENDER_END);
}

enum status vulkan_frame_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                const struct gpu_image *images, VkCommandBuffer *commands)
{
    TRY(vulkan_frame_begin_render(vulkan, frame, commands));
    vulkan_frame_draw(vulkan, frame, images, VK_NULL_HANDLE);
    return STATUS_OK;
}

enum status vulkan_frame_submit_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                       const VkSemaphoreSubmitInfo *wait,
                                       const VkSemaphoreSubmitInfo *signal)
{
    struct submit submit = {.signals = {*signal}, .signal_count = 1};
    if (wait)
        submit.waits[submit.wait_count++] = *wait;
    mark(vulkan, frame, MARK_RELEASED);
    return submit_open(vulkan, frame, &submit);
}

enum status vulkan_frame_end_effects(struct vulkan_graphics *vulkan, const struct frame *frame)
{
    mark(vulkan, frame, MARK_EFFECTS_END);
    return frame->is_shown_late ? submit_open(vulkan, frame, &(struct submit){0}) : STATUS_OK;
}

enum status vulkan_frame_begin_present(struct vulkan_graphics *vulkan, const struct frame *frame,
                                       VkCommandBuffer *commands)
{
    struct vulkan_slot *slot = &vulkan->slots[frame->slot];
    if (!slot->open) {
        TRY(gpu_begin(slot->present));
        slot->open = slot->present;
    }
    *commands = slot->open;
    return STATUS_OK;
}

// The copy to a window may wait for the display, so it gets a submit of its own, and that wait is
// not counted as the hand-off's. This submits all that comes before the copy, the HUD included.
static enum status submit_ahead_of_window(struct vulkan_graphics *vulkan, const struct frame *frame,
                                          const struct gpu_image *image,
                                          const struct submit *submit)
{
    struct vulkan_slot *slot = &vulkan->slots[frame->slot];
    mark(vulkan, frame, MARK_HANDED_BACK);
    TRY(graphics_add_hud(&vulkan->base, slot->open, frame, (struct resource){.image = *image}));
    TRY(submit_open(vulkan, frame, submit));
    slot->open = slot->to_window;
    return gpu_begin(slot->open);
}

static void record_stamps(const struct vulkan_slot *slot, VkImage image, struct extent size,
                          enum use use)
{
    VkBufferImageCopy regions[STAMP_COUNT];
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct stamp_position position = stamp_position(size, i);
        regions[i] = (VkBufferImageCopy){
            .bufferOffset = (size_t)i * DISPLAY_PIXEL_BYTES,
            .imageSubresource = COLOUR_LAYER,
            .imageOffset = {position.x, position.y, 0},
            .imageExtent = {1, 1, 1},
        };
    }
    if (use != USE_COPY_SOURCE)
        record_transition(slot->open, image, use, USE_COPY_SOURCE);
    vkCmdCopyImageToBuffer(slot->open, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           slot->stamps.handle, STAMP_COUNT, regions);
    record_barrier(slot->open, USE_COPY_TARGET, USE_HOST_READ);
}

enum status vulkan_frame_submit_present(struct vulkan_graphics *vulkan, const struct frame *frame,
                                        const struct gpu_image *image,
                                        const VkSemaphoreSubmitInfo *wait)
{
    struct presenter *presenter = vulkan->presenter;
    const enum use use = presenter ? presenter->type->reads_as : USE_STORAGE;
    struct submit submit = {0};
    if (wait)
        submit.waits[submit.wait_count++] = *wait;
    if (presenter) {
        TRY(submit_ahead_of_window(vulkan, frame, image, &submit));
        submit.wait_count = 0;
    }

    const VkSemaphoreSubmitInfo finished = semaphore_at(vulkan->finished, frame_value(frame));
    VkCommandBuffer commands = vulkan->slots[frame->slot].open;
    submit.signals[submit.signal_count++] = finished;
    mark(vulkan, frame, MARK_PRESENT_START);
    gpu_label_begin(&vulkan->gpu, commands, "present");
    if (use != USE_STORAGE)
        record_transition(commands, image->handle, USE_STORAGE, use);
    if (presenter)
        TRY(presenter->type->record(presenter, commands, frame, image, &submit));
    else
        graphics_keep(&vulkan->base, commands, frame, (struct resource){.image = *image});
    gpu_label_end(&vulkan->gpu, commands);
    mark(vulkan, frame, MARK_PRESENT_END);
    if (vulkan->base.setup->verify)
        record_stamps(&vulkan->slots[frame->slot], image->handle, frame->size, use);

    TRY(submit_open(vulkan, frame, &submit));
    return presenter ? window_forgive_if_lost(presenter->window,
                                              presenter->type->display(presenter, &finished))
                     : STATUS_OK;
}

enum status vulkan_frame_finish(struct vulkan_graphics *vulkan, const struct frame *frame,
                                struct frame_result *result)
{
    const struct vulkan_slot *slot = &vulkan->slots[frame->slot];
    TRY(gpu_wait(&vulkan->gpu, vulkan->finished, frame_value(frame)));
    frame_result_set_stamps(result, slot->stamps.mapped);
    result->overlay_cpu_us = vulkan->base.overlay_cpu_us[frame->slot];
    return vulkan_timer_read(&vulkan->timer, frame->slot, result);
}
