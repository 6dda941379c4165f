// The user's picture, fitted into the frame.
#include "scene/picture.h"

#include "stages/render/renderer.h"

#include "picture.glsl.h"
#include "picture.spv.h"

// As shaders/picture.comp takes it.
struct constants {
    struct picture_fit fit;
    uint32_t glows, is_over_black, stays_premultiplied;
};

static struct constants constants_for(const struct source *base, const struct frame *frame)
{
    const struct picture *picture = base->settings->picture;
    const struct effects *effects = &base->settings->effects;
    const struct extent shown = picture_shown_size(picture);
    struct picture_fit fit = picture_fit(shown, picture->has_transparency, frame->size);
    if (fit.taps[0] == 0 && !extent_equal(shown, picture->size))
        fit.taps[0] = fit.taps[1] = 1;
    return (struct constants){fit, picture->glows, effects->is_over_black,
                              effects->is_premultiplied};
}

// Vulkan ------------------------------------------------------------------------------------------

struct vulkan_picture {
    struct source base;
    struct gpu_image image;
    VkSampler sampler;
};

static enum status start_vulkan(struct source *base)
{
    struct vulkan_picture *source = (struct vulkan_picture *)base;
    const struct picture *picture = base->settings->picture;
    const struct gpu_image_params image = {
        .name = "picture",
        .size = picture->size,
        .format = FORMAT_LINEAR,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    TRY(gpu_image_create(base->gpu, &image, &source->image));
    TRY(gpu_fill_image(base->gpu, source->image.handle, picture->size, picture->pixels,
                       extent_pixels(picture->size) * LINEAR_PIXEL_BYTES));
    TRY(gpu_create_sampler(base->gpu, VK_FILTER_LINEAR, &source->sampler));

    const struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        .binding_count = 2,
        .constant_bytes = sizeof(struct constants),
    };
    return pipeline_create_compute(base->gpu, &interface, SPIRV(picture_spv), &base->pipeline);
}

static void stop_vulkan(struct source *base)
{
    struct vulkan_picture *source = (struct vulkan_picture *)base;
    vkDestroySampler(base->gpu->device, source->sampler, NULL);
    gpu_image_destroy(base->gpu, &source->image);
}

static void draw_vulkan(struct source *base, const struct frame *frame, struct render_target target)
{
    const struct vulkan_picture *source = (struct vulkan_picture *)base;
    const struct constants constants = constants_for(base, frame);
    const struct binding bindings[] = {
        {.view = target.vulkan[INPUT].view},
        {.view = source->image.view, .sampler = source->sampler},
    };
    pipeline_bind(&base->pipeline, target.commands, bindings, &constants);
    pipeline_dispatch_pixels(target.commands, frame->size);
}

const struct source_type vulkan_picture = {sizeof(struct vulkan_picture), start_vulkan, draw_vulkan,
                                           .stop = stop_vulkan};

// OpenGL ------------------------------------------------------------------------------------------

struct gl_picture {
    struct source base;
    struct gl_image image;
};

static enum status start_gl(struct source *base)
{
    struct gl_picture *source = (struct gl_picture *)base;
    const struct picture *picture = base->settings->picture;
    TRY(gl_image_create(&source->image, picture->size, GL_RGBA16F));
    glTextureSubImage2D(source->image.texture, 0, 0, 0, (GLsizei)picture->size.width,
                        (GLsizei)picture->size.height, GL_RGBA, GL_HALF_FLOAT, picture->pixels);
    TRY(gl_check("uploading the picture"));
    return gl_program_create_compute(&base->program, GLSL(picture_glsl), sizeof(struct constants));
}

static void stop_gl(struct source *base)
{
    struct gl_picture *source = (struct gl_picture *)base;
    gl_image_destroy(&source->image);
}

static void draw_gl(struct source *base, const struct frame *frame, struct render_target target)
{
    const struct gl_picture *source = (struct gl_picture *)base;
    const struct constants constants = constants_for(base, frame);
    gl_image_bind(&target.gl[INPUT], 0, GL_WRITE_ONLY);
    glBindTextureUnit(1, source->image.texture);
    gl_program_bind(&base->program, &constants);
    gl_dispatch_pixels(frame->size);
}

const struct source_type gl_picture = {sizeof(struct gl_picture), start_gl, draw_gl,
                                       .stop = stop_gl};
