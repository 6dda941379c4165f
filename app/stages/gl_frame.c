#include "stages/gl_frame.h"

#include "base/clock.h"
#include "base/watchdog.h"

#include "copy.glsl.h"

enum status gl_queue_create(struct gl_queue *queue, const struct gl_queue_params *params)
{
    queue->params = *params;
    if (params->timed)
        gl_timer_create(&queue->timer);
    TRY(gl_readback_create(&queue->readback));
    return params->window ? gl_overlay_pass_create(&queue->overlay)
                          : gl_program_create_compute(&queue->copier, GLSL(copy_glsl), 0);
}

void gl_queue_destroy(struct gl_queue *queue)
{
    for (int i = 0; i < MAX_SLOTS; i++)
        glDeleteSync(queue->slots[i].finished);
    gl_readback_destroy(&queue->readback);
    gl_program_destroy(&queue->copier);
    gl_image_destroy(&queue->screen);
    gl_overlay_pass_destroy(&queue->overlay);
    gl_timer_destroy(&queue->timer);
    *queue = (struct gl_queue){0};
}

enum status gl_queue_prepare(struct gl_queue *queue, struct extent size, bool vsync)
{
    queue->vsync = vsync;
    gl_image_destroy(&queue->screen);
    return queue->params.window ? STATUS_OK : gl_image_create(&queue->screen, size, GL_RGBA8);
}

enum status gl_queue_render(struct gl_queue *queue, const struct frame *frame,
                            const struct gl_image *inputs)
{
    queue->slots[frame->slot].input = inputs;
    gl_timer_mark(&queue->timer, frame->slot, MARK_RENDER_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "render");
    gl_renderer_draw(queue->params.renderer, frame, inputs);
    glPopDebugGroup();
    gl_timer_mark(&queue->timer, frame->slot, MARK_RENDER_END);
    return gl_check("rendering a frame");
}

static void draw_overlay(struct gl_queue *queue, const struct frame *frame,
                         const struct gl_image *image)
{
    gl_timer_mark(&queue->timer, frame->slot, MARK_HANDED_BACK);
    const double started_at = clock_us();
    if (frame->overlay)
        gl_overlay_pass_draw(&queue->overlay, frame->overlay, image);
    queue->slots[frame->slot].overlay_cpu_us = clock_us() - started_at;
}

static void copy_to_screen(const struct gl_queue *queue, const struct gl_image *image)
{
    if (queue->params.window) {
        gl_image_blit_to_window(image, queue->params.window->framebuffer_size);
        return;
    }
    gl_image_bind(image, 0, GL_READ_ONLY);
    gl_image_bind(&queue->screen, 1, GL_WRITE_ONLY);
    gl_program_bind(&queue->copier, NULL);
    gl_dispatch_pixels(image->size);
}

enum status gl_queue_present(struct gl_queue *queue, const struct frame *frame,
                             const struct gl_image *image)
{
    struct gl_queue_slot *slot = &queue->slots[frame->slot];
    if (queue->params.window)
        draw_overlay(queue, frame, image);
    gl_timer_mark(&queue->timer, frame->slot, MARK_PRESENT_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "present");
    copy_to_screen(queue, image);
    glPopDebugGroup();
    gl_timer_mark(&queue->timer, frame->slot, MARK_PRESENT_END);
    if (queue->params.verify)
        TRY(gl_readback_stamps(&queue->readback, frame->slot, image));
    if (frame->is_read_back)
        TRY(frame->reads_light ? gl_readback_light(&queue->readback, frame->slot, slot->input)
                               : gl_readback_picture(&queue->readback, frame->slot, image));

    slot->finished = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    TRY(gl_check("showing a frame"));
    return queue->params.window ? window_swap_buffers(queue->params.window, queue->vsync)
                                : STATUS_OK;
}

enum status gl_queue_finish(struct gl_queue *queue, const struct frame *frame,
                            struct frame_result *result)
{
    struct gl_queue_slot *slot = &queue->slots[frame->slot];
    while (glClientWaitSync(slot->finished, GL_SYNC_FLUSH_COMMANDS_BIT, WAIT_SLICE_NS) ==
           GL_TIMEOUT_EXPIRED)
        TRY(watchdog_probe());
    glDeleteSync(slot->finished);
    slot->finished = NULL;

    gl_readback_collect(&queue->readback, frame->slot, result);
    result->overlay_cpu_us = slot->overlay_cpu_us;
    TRY(gl_timer_read(&queue->timer, frame->slot, result));
    return gl_check("waiting for a frame");
}
