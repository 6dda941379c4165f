// Headless, a frame is copied to an image on the GPU, so that it costs what a window's frame would.
#include "present/presenter.h"
#include "vulkan/commands.h"
#include "vulkan/resources.h"

struct offscreen {
    struct presenter base;
    struct gpu_image screen;
};

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, VkImage image, struct submit *submit)
{
    (void)submit;
    const struct offscreen *offscreen = (struct offscreen *)base;
    record_copy(commands, image, offscreen->screen.handle, frame->size);
    return STATUS_OK;
}

static void stop(struct presenter *base)
{
    gpu_image_destroy(base->gpu, &((struct offscreen *)base)->screen);
}

static enum status resize(struct presenter *base, struct extent size)
{
    const struct gpu_image_params params = {
        .size = size,
        .format = FORMAT_DISPLAY,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    stop(base);
    return gpu_image_create(base->gpu, &params, &((struct offscreen *)base)->screen);
}

const struct presenter_type offscreen_presenter = {
    .name = "offscreen",
    .struct_size = sizeof(struct offscreen),
    .stop = stop,
    .resize = resize,
    .record = record,
};
