// Draws the scene with OpenGL: the user's picture if there is one, else the built-in scene.
#pragma once

#include "scene/picture.h"
#include "stages/render/extras.h"
#include "stages/render/gl_showcase_pass.h"

struct gl_renderer {
    struct gl_showcase_pass *showcase; // NULL with a picture.
    struct gl_image picture;
    bool has_transparency;
    struct gl_program fit;
    struct gl_program stamp, synthetic_load;
};

// `picture` may be NULL, and is not needed afterwards.
enum status gl_renderer_create(struct gl_renderer *renderer, const struct picture *picture,
                               struct renderer_extras extras);
void gl_renderer_destroy(struct gl_renderer *renderer);

// Also before the first frame.
enum status gl_renderer_resize(struct gl_renderer *renderer, struct extent size);

// Overwrites `target`, which is GL_RGBA16F, and with synthetic_load the auxiliary images that
// follow it. The caller checks for errors.
void gl_renderer_draw(struct gl_renderer *renderer, const struct frame *frame,
                      const struct gl_image *target);
