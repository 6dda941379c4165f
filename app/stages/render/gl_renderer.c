#include "stages/render/gl_renderer.h"

#include <stdlib.h>

#include "picture.glsl.h"
#include "stamp.glsl.h"
#include "synthetic_load.glsl.h"

static enum status load_picture(struct gl_renderer *renderer, const struct picture *picture)
{
    renderer->has_transparency = picture->has_transparency;
    TRY(gl_image_create(&renderer->picture, picture->size, GL_RGBA16F));
    glTextureSubImage2D(renderer->picture.texture, 0, 0, 0, (GLsizei)picture->size.width,
                        (GLsizei)picture->size.height, GL_RGBA, GL_HALF_FLOAT, picture->pixels);
    TRY(gl_check("uploading the picture"));
    return gl_program_create_compute(&renderer->fit, GLSL(picture_glsl),
                                     sizeof(struct picture_fit));
}

enum status gl_renderer_create(struct gl_renderer *renderer, const struct picture *picture,
                               struct renderer_extras extras)
{
    if (extras.stamp)
        TRY(gl_program_create_compute(&renderer->stamp, GLSL(stamp_glsl),
                                      sizeof(struct stamp_constants)));
    if (extras.synthetic_load)
        TRY(gl_program_create_compute(&renderer->synthetic_load, GLSL(synthetic_load_glsl),
                                      sizeof(uint32_t)));
    if (picture)
        return load_picture(renderer, picture);
    renderer->showcase = calloc(1, sizeof *renderer->showcase);
    return renderer->showcase ? gl_showcase_pass_create(renderer->showcase) : FAIL_NO_MEMORY();
}

void gl_renderer_destroy(struct gl_renderer *renderer)
{
    if (renderer->showcase)
        gl_showcase_pass_destroy(renderer->showcase);
    free(renderer->showcase);
    gl_image_destroy(&renderer->picture);
    gl_program_destroy(&renderer->fit);
    gl_program_destroy(&renderer->stamp);
    gl_program_destroy(&renderer->synthetic_load);
    *renderer = (struct gl_renderer){0};
}

enum status gl_renderer_resize(struct gl_renderer *renderer, struct extent size)
{
    return renderer->showcase ? gl_showcase_pass_resize(renderer->showcase, size) : STATUS_OK;
}

static void draw_picture(const struct gl_renderer *renderer, const struct gl_image *target)
{
    const struct picture_fit fit =
        picture_fit(renderer->picture.size, renderer->has_transparency, target->size);
    gl_image_bind(target, 0, GL_WRITE_ONLY);
    glBindTextureUnit(1, renderer->picture.texture);
    gl_program_bind(&renderer->fit, &fit);
    gl_dispatch_pixels(target->size);
}

static void draw_stamp(const struct gl_renderer *renderer, const struct frame *frame,
                       const struct gl_image *target)
{
    const struct stamp_constants constants =
        stamp_constants(frame->number, frame->size, frame->weighs_alpha);
    gl_image_bind(target, 0, GL_READ_WRITE);
    gl_program_bind(&renderer->stamp, &constants);
    gl_dispatch_pixels((struct extent){1, 1});
}

static void draw_synthetic_load(const struct gl_renderer *renderer, const struct frame *frame,
                                const struct gl_image *targets)
{
    for (GLuint i = 0; i <= AUX_IMAGE_COUNT; i++)
        gl_image_bind(&targets[i], i, i == 0 ? GL_READ_ONLY : GL_WRITE_ONLY);
    gl_program_bind(&renderer->synthetic_load, &frame->load_steps);
    gl_dispatch_pixels(frame->size);
}

void gl_renderer_draw(struct gl_renderer *renderer, const struct frame *frame,
                      const struct gl_image *target)
{
    if (renderer->showcase)
        gl_showcase_pass_draw(renderer->showcase, frame, target);
    else
        draw_picture(renderer, target);
    if (renderer->stamp.handle)
        draw_stamp(renderer, frame, target);
    if (frame->load_steps > 0)
        draw_synthetic_load(renderer, frame, target);
}
