// The user's picture, fitted into the frame.
#include "scene/picture.h"

#include "stages/render/renderer.h"

#include "picture.glsl.h"
#include "picture.spv.h"

struct picture_source {
    struct source base;
    struct gpu_image vulkan;
    VkSampler sampler;
    struct gl_image gl;
};

// As shaders/picture.comp takes it.
struct constants {
    struct picture_fit fit;
    uint32_t has_transparency, glows, is_over_black, stays_premultiplied;
};

static enum status start(struct source *base)
{
    struct picture_source *source = (struct picture_source *)base;
    const struct picture *picture = base->settings->picture;
    const struct extent size = picture->size;
    if (base->gpu) {
        const struct gpu_image_params image = {"picture", size, FORMAT_LINEAR,
                                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
        TRY(gpu_image_create(base->gpu, &image, &source->vulkan));
        TRY(gpu_fill_image(base->gpu, source->vulkan.handle, size, picture->pixels,
                           extent_pixels(size) * LINEAR_PIXEL_BYTES));
        TRY(gpu_create_sampler(base->gpu, VK_FILTER_LINEAR, &source->sampler));
    } else {
        TRY(gl_image_create(&source->gl, size, GL_RGBA16F));
        glTextureSubImage2D(source->gl.texture, 0, 0, 0, (GLsizei)size.width, (GLsizei)size.height,
                            GL_RGBA, GL_HALF_FLOAT, picture->pixels);
        TRY(gl_check("uploading the picture"));
    }
    return source_load(base, SPIRV(picture_spv), GLSL(picture_glsl), sizeof(struct constants),
                       true);
}

static void stop(struct source *base)
{
    struct picture_source *source = (struct picture_source *)base;
    if (base->gpu) {
        vkDestroySampler(base->gpu->device, source->sampler, NULL);
        gpu_image_destroy(base->gpu, &source->vulkan);
    } else {
        gl_image_destroy(&source->gl);
    }
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    const struct picture_source *source = (struct picture_source *)base;
    const struct picture *picture = base->settings->picture;
    const struct effects *effects = &base->settings->effects;
    const struct constants constants = {picture_fit(picture_shown_size(picture), frame->size),
                                        picture->has_transparency, picture->glows,
                                        effects->is_over_black, effects->is_premultiplied};
    if (!base->gpu)
        glBindTextureUnit(1, source->gl.texture);
    source_dispatch(base, target, &constants, frame->size,
                    (struct binding){source->vulkan.view, .sampler = source->sampler});
}

const struct source_type picture_source = {sizeof(struct picture_source), start, draw,
                                           .stop = stop};
