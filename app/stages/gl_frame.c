#include "stages/gl_frame.h"

#include "base/clock.h"
#include "base/watchdog.h"

enum status gl_frame_render(struct gl_graphics *gl, const struct frame *frame,
                            const struct gl_image *images)
{
    gl->last_input = &images[INPUT];
    gl_timer_mark(&gl->timer, frame->slot, MARK_RENDER_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "render");
    renderer_draw(&gl->base.renderer, frame,
                  (struct render_target){.gl = images, .gl_geometry = gl->geometry});
    glPopDebugGroup();
    gl_timer_mark(&gl->timer, frame->slot, MARK_RENDER_END);
    return gl_check("rendering a frame");
}

static void keep(const struct gl_graphics *gl, const struct gl_image *image)
{
    gl_image_bind(image, 0, GL_READ_ONLY);
    gl_image_bind(&gl->screen, 1, GL_WRITE_ONLY);
    gl_program_bind(&gl->copier, NULL);
    gl_dispatch_pixels(image->size);
}

static void draw_overlay(struct gl_graphics *gl, const struct frame *frame,
                         const struct gl_image *image)
{
    gl_timer_mark(&gl->timer, frame->slot, MARK_HANDED_BACK);
    if (frame->is_kept)
        keep(gl, image);
    const double started_at = clock_us();
    if (frame->overlay)
        gl_overlay_pass_draw(&gl->overlay, frame->overlay, image);
    gl->slots[frame->slot].overlay_cpu_us = clock_us() - started_at;
}

enum status gl_frame_present(struct gl_graphics *gl, const struct frame *frame,
                             const struct gl_image *image)
{
    struct gl_slot *slot = &gl->slots[frame->slot];
    if (gl->base.window)
        draw_overlay(gl, frame, image);
    gl_timer_mark(&gl->timer, frame->slot, MARK_PRESENT_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "present");
    if (gl->base.window)
        gl_image_blit_to_window(image, gl->base.window->framebuffer_size);
    else
        keep(gl, image);
    glPopDebugGroup();
    gl_timer_mark(&gl->timer, frame->slot, MARK_PRESENT_END);
    if (gl->base.setup->verify)
        gl_readback_stamps(&gl->readback, frame->slot, image);

    slot->finished = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    enum status status = gl_check("showing a frame");
    if (!gl->base.window)
        return status;
    if (status == STATUS_OK)
        status = window_swap_buffers(gl->base.window, gl->base.settings->vsync);
    return window_forgive_if_lost(gl->base.window, status);
}

enum status gl_frame_finish(struct gl_graphics *gl, const struct frame *frame,
                            struct frame_result *result)
{
    struct gl_slot *slot = &gl->slots[frame->slot];
    while (glClientWaitSync(slot->finished, GL_SYNC_FLUSH_COMMANDS_BIT, WAIT_SLICE_NS) ==
           GL_TIMEOUT_EXPIRED)
        TRY(watchdog_probe());
    glDeleteSync(slot->finished);
    slot->finished = NULL;

    frame_result_set_stamps(result, gl->readback.stamps[frame->slot]);
    result->overlay_cpu_us = slot->overlay_cpu_us;
    TRY(gl_timer_read(&gl->timer, frame->slot, result));
    return gl_check("waiting for a frame");
}
