// OpenGL's targets and formats. They are given by number, so that the library needs no OpenGL
// header.
#pragma once

#include <stdbool.h>

#include <baton/gl.h>

typedef struct baton_gl_kind {
    unsigned target;
    bool has_layers;
    unsigned face_count; // 1, unless it is a cube map.
    unsigned read_flags; // As in baton_format.
} baton_gl_kind;

// Fills in the defaults, and refuses what CUDA cannot register.
baton_result baton_gl_describe(const baton_context *context, const baton_gl_image_params *params,
                               baton_gl_kind *out);
