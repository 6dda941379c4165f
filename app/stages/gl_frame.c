#include "stages/gl_frame.h"

#include "base/watchdog.h"

enum status gl_frame_render(struct gl_graphics *gl, const struct frame *frame,
                            const struct gl_image *images)
{
    gl->last_input = &images[INPUT];
    gl_timer_mark(&gl->timer, frame->slot, MARK_RENDER_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "render");
    renderer_draw(&gl->base.renderer, frame,
                  (struct render_target){.gl = images, .geometry.gl_buffer = gl->geometry});
    glPopDebugGroup();
    gl_timer_mark(&gl->timer, frame->slot, MARK_RENDER_END);
    return gl_check("rendering a frame");
}

// A shader copies the stamps into a buffer, so that asking for them does not wait for the GPU.
static void copy_stamps(const struct gl_graphics *gl, uint32_t slot, const struct gl_image *image)
{
    gl_image_bind(image, 0, GL_READ_ONLY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, gl->stamp_buffer);
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct readback_part part = {
            stamp_position(image->size, i), {1, 1}, (int)slot * STAMP_COUNT + i};
        shader_dispatch(&gl->readback, NULL, NULL, &part, part.size);
    }
}

enum status gl_frame_present(struct gl_graphics *gl, const struct frame *frame,
                             const struct gl_image *image)
{
    const struct resource finished = {.gl_image = *image};
    if (gl->base.window) {
        gl_timer_mark(&gl->timer, frame->slot, MARK_HANDED_BACK);
        TRY(graphics_add_hud(&gl->base, NULL, frame, finished));
    }
    gl_timer_mark(&gl->timer, frame->slot, MARK_PRESENT_START);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "present");
    if (gl->base.window)
        gl_image_blit_to_window(image, gl->base.window->framebuffer_size);
    else
        graphics_keep(&gl->base, NULL, frame, finished);
    glPopDebugGroup();
    gl_timer_mark(&gl->timer, frame->slot, MARK_PRESENT_END);
    if (gl->base.setup->verify)
        copy_stamps(gl, frame->slot, image);

    gl->finished[frame->slot] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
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
    while (glClientWaitSync(gl->finished[frame->slot], GL_SYNC_FLUSH_COMMANDS_BIT, WAIT_SLICE_NS) ==
           GL_TIMEOUT_EXPIRED)
        TRY(watchdog_probe());
    glDeleteSync(gl->finished[frame->slot]);
    gl->finished[frame->slot] = NULL;

    frame_result_set_stamps(result, gl->stamps[frame->slot]);
    result->overlay_cpu_us = gl->base.overlay_cpu_us[frame->slot];
    TRY(gl_timer_read(&gl->timer, frame->slot, result));
    return gl_check("waiting for a frame");
}
