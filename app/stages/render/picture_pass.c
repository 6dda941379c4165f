#include "stages/render/picture_pass.h"

#include "picture.spv.h"

enum status picture_pass_create(struct picture_pass *pass, const struct gpu *gpu,
                                const struct picture *picture)
{
    pass->size = picture->size;
    pass->has_transparency = picture->has_transparency;
    const struct gpu_image_params image = {
        .name = "picture",
        .size = picture->size,
        .format = FORMAT_LINEAR,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    TRY(gpu_image_create(gpu, &image, &pass->image));
    TRY(gpu_fill_image(gpu, pass->image.handle, picture->size, picture->pixels,
                       extent_pixels(picture->size) * LINEAR_PIXEL_BYTES));
    TRY(gpu_create_sampler(gpu, VK_FILTER_LINEAR, &pass->sampler));

    const struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        .binding_count = 2,
        .constant_bytes = sizeof(struct picture_fit),
    };
    return pipeline_create_compute(gpu, &interface, SPIRV(picture_spv), &pass->pipeline);
}

void picture_pass_destroy(struct picture_pass *pass, const struct gpu *gpu)
{
    pipeline_destroy(gpu, &pass->pipeline);
    vkDestroySampler(gpu->device, pass->sampler, NULL);
    gpu_image_destroy(gpu, &pass->image);
}

void picture_pass_draw(const struct picture_pass *pass, VkCommandBuffer commands,
                       const struct frame *frame, VkImageView target)
{
    const struct picture_fit fit = picture_fit(pass->size, pass->has_transparency, frame->size);
    const struct binding bindings[] = {
        {.view = target},
        {.view = pass->image.view, .sampler = pass->sampler},
    };
    pipeline_bind(&pass->pipeline, commands, bindings, &fit);
    pipeline_dispatch_pixels(commands, frame->size);
}
