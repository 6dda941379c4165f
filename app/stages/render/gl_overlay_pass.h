// Lays an overlay on a frame with OpenGL.
#pragma once

#include "base/overlay.h"
#include "gpu/gl/image.h"
#include "gpu/gl/program.h"

struct gl_overlay_pass {
    struct gl_program program;
    GLuint pixels;
    uint64_t version;
};

enum status gl_overlay_pass_create(struct gl_overlay_pass *pass);
void gl_overlay_pass_destroy(struct gl_overlay_pass *pass);

void gl_overlay_pass_draw(struct gl_overlay_pass *pass, const struct overlay *overlay,
                          const struct gl_image *target);
