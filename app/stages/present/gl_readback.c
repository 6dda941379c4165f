// Shows Vulkan's frames in an OpenGL window by way of host memory. It is slow, but works with any
// two drivers.
#include "gpu/gl/image.h"
#include "stages/present/presenter.h"

struct readback_presenter {
    struct presenter base;
    struct gpu_buffer pixels;
    struct gl_image screen;
};

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit)
{
    (void)submit;
    record_download(commands, image->handle, ((struct readback_presenter *)base)->pixels.handle,
                    frame->size);
    return STATUS_OK;
}

static enum status display(struct presenter *base, const VkSemaphoreSubmitInfo *copied)
{
    const struct readback_presenter *readback = (struct readback_presenter *)base;
    const struct gl_image *screen = &readback->screen;
    TRY(gpu_wait(base->gpu, copied->semaphore, copied->value));
    glTextureSubImage2D(screen->texture, 0, 0, 0, (GLsizei)screen->size.width,
                        (GLsizei)screen->size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        readback->pixels.mapped);
    gl_image_blit_to_window(screen, base->window->framebuffer_size);
    TRY(gl_check("showing a frame"));
    return window_swap_buffers(base->window, base->vsync);
}

static void stop(struct presenter *base)
{
    struct readback_presenter *readback = (struct readback_presenter *)base;
    gl_image_destroy(&readback->screen);
    gpu_buffer_destroy(base->gpu, &readback->pixels);
}

static enum status resize(struct presenter *base, struct extent size)
{
    struct readback_presenter *readback = (struct readback_presenter *)base;
    stop(base);
    TRY(gl_image_create(&readback->screen, size, GL_RGBA8));
    return gpu_host_buffer_create(base->gpu, extent_pixels(size) * DISPLAY_PIXEL_BYTES,
                                  &readback->pixels);
}

const struct presenter_type gl_readback_presenter = {
    .name = "readback",
    .struct_size = sizeof(struct readback_presenter),
    .reads_as = USE_COPY_SOURCE,
    .stop = stop,
    .resize = resize,
    .record = record,
    .display = display,
};
