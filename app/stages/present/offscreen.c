// Presents to an image on the GPU.
#include "stages/present/copier.h"
#include "stages/present/presenter.h"

#include "copy.spv.h"

struct offscreen {
    struct presenter base;
    struct pipeline copier;
    struct gpu_image screen;
};

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit)
{
    (void)submit;
    const struct offscreen *offscreen = (struct offscreen *)base;
    copier_record(&offscreen->copier, commands, image, &offscreen->screen, frame->size);
    return STATUS_OK;
}

VkImage offscreen_image(const struct presenter *presenter)
{
    return ((const struct offscreen *)presenter)->screen.handle;
}

static enum status resize(struct presenter *base, struct extent size)
{
    struct offscreen *offscreen = (struct offscreen *)base;
    const struct gpu_image_params params = {
        .name = "screen",
        .size = size,
        .format = FORMAT_DISPLAY,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    gpu_image_destroy(base->gpu, &offscreen->screen);
    return gpu_image_create(base->gpu, &params, &offscreen->screen);
}

static enum status start(struct presenter *base)
{
    return copier_create(base->gpu, SPIRV(copy_spv), &((struct offscreen *)base)->copier);
}

static void stop(struct presenter *base)
{
    struct offscreen *offscreen = (struct offscreen *)base;
    gpu_image_destroy(base->gpu, &offscreen->screen);
    pipeline_destroy(base->gpu, &offscreen->copier);
}

const struct presenter_type offscreen_presenter = {
    .name = "offscreen",
    .struct_size = sizeof(struct offscreen),
    .reads_as = USE_STORAGE,
    .start = start,
    .stop = stop,
    .resize = resize,
    .record = record,
};
