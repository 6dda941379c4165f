// The user's picture, fitted into the frame.
#include "scene/images.h"
#include "stages/render/renderer.h"

#include "picture.shader.h"
#include "picture_unchanged.shader.h"

enum shader_id {
    FITTED,
    UNCHANGED,
};

// As shaders/picture.comp takes it.
struct constants {
    struct picture_fit fit;
    uint32_t has_transparency, glows, is_over_black, stays_premultiplied, is_zoomed;
};

static enum status start(struct source *source)
{
    const struct picture *picture = source->settings->picture;
    const struct extent size = picture->size;
    const struct gpu_image_params params = {"picture", size, FORMAT_LINEAR,
                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                     VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    struct resource *texture = source->resources;
    TRY(resource_create_image(source->gpu, params, texture));
    if (source->gpu) {
        TRY(gpu_fill_image(source->gpu, texture->image.handle, size, picture->pixels,
                           extent_pixels(size) * LINEAR_PIXEL_BYTES));
    } else {
        glTextureSubImage2D(texture->gl_image.texture, 0, 0, 0, (GLsizei)size.width,
                            (GLsizei)size.height, GL_RGBA, GL_HALF_FLOAT, picture->pixels);
        TRY(gl_check("uploading the picture"));
    }
    const struct pipeline_interface interface = {
        {BINDS_IMAGE, BINDS_TEXTURE}, 2, sizeof(struct constants)};
    TRY(shader_create(source->gpu, SHADER_CODE(picture), interface, NULL,
                      &source->shaders[FITTED]));
    return shader_create(source->gpu, SHADER_CODE(picture_unchanged), interface, NULL,
                         &source->shaders[UNCHANGED]);
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    const struct picture *picture = source->settings->picture;
    const struct effects *effects = &source->settings->effects;
    const struct constants constants = {
        zoomed_fit(picture_shown_size(picture), frame->size, &frame->look),
        picture->has_transparency,
        picture->glows,
        effects->is_over_black,
        effects->is_premultiplied,
        frame->look.doublings > 0};
    const struct resource bound[] = {target_image(target, INPUT), source->resources[0]};
    const struct extent size = {(uint32_t)constants.fit.size[0], (uint32_t)constants.fit.size[1]};
    const bool is_unchanged = extent_equal(size, picture->size) && !picture->glows &&
                              !(picture->has_transparency && effects->is_over_black);
    shader_dispatch(&source->shaders[is_unchanged ? UNCHANGED : FITTED], target.commands, bound,
                    &constants, frame->size);
}

const struct source_type picture_source = {sizeof(struct source), start, .draw = draw};
