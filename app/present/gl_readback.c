// Shows Vulkan's frames in an OpenGL window by way of host memory. It is slow, but works with any
// two drivers.
#include "present/gl_screen.h"
#include "present/presenter.h"

struct gl_readback {
    struct presenter base;
    struct gpu_buffer pixels;
    struct gl_screen screen;
};

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit)
{
    (void)submit;
    record_download(commands, image->handle, ((struct gl_readback *)base)->pixels.handle,
                    frame->size);
    return STATUS_OK;
}

static enum status display(struct presenter *base, const VkSemaphoreSubmitInfo *copied)
{
    const struct gl_readback *readback = (struct gl_readback *)base;
    const struct gl_screen *screen = &readback->screen;
    TRY(gpu_wait(base->gpu, copied->semaphore, copied->value));
    glTextureSubImage2D(screen->texture, 0, 0, 0, (GLsizei)screen->size.width,
                        (GLsizei)screen->size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        readback->pixels.mapped);
    gl_screen_draw(screen, base->window);
    TRY(gl_check("showing a frame"));
    return window_swap_buffers(base->window);
}

static void stop(struct presenter *base)
{
    struct gl_readback *readback = (struct gl_readback *)base;
    gl_screen_destroy(&readback->screen);
    gpu_buffer_destroy(base->gpu, &readback->pixels);
}

static enum status resize(struct presenter *base, struct extent size)
{
    struct gl_readback *readback = (struct gl_readback *)base;
    stop(base);
    gl_screen_create(&readback->screen, size);
    glTextureStorage2D(readback->screen.texture, 1, GL_RGBA8, (GLsizei)size.width,
                       (GLsizei)size.height);
    TRY(gl_check("creating the window's texture"));
    return gpu_host_buffer_create(base->gpu, extent_pixels(size) * DISPLAY_PIXEL_BYTES,
                                  &readback->pixels);
}

const struct presenter_type gl_readback_presenter = {
    .name = "readback",
    .struct_size = sizeof(struct gl_readback),
    .reads_as = USE_COPY_SOURCE,
    .stop = stop,
    .resize = resize,
    .record = record,
    .display = display,
};
