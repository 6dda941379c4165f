// The shaders, as OpenGL programs. They take their resources at the bindings that Vulkan's do.
#pragma once

#include "base/extent.h"
#include "gpu/gl/context.h"

struct glsl {
    const void *text;
    size_t bytes;
    const char *name;
};

#define GLSL(array) ((struct glsl){array, sizeof(array), #array})

struct gl_program {
    GLuint handle;
    GLuint constants; // The uniform buffer that stands in for push constants.
    size_t constant_bytes;
};

enum status gl_program_create_compute(struct gl_program *program, struct glsl shader,
                                      size_t constant_bytes);
enum status gl_program_create_raster(struct gl_program *program, struct glsl vertex_shader,
                                     struct glsl fragment_shader, size_t constant_bytes);
void gl_program_destroy(struct gl_program *program);

void gl_program_bind(const struct gl_program *program, const void *constants);

// One invocation a pixel, and a barrier after them.
void gl_dispatch_pixels(struct extent size);

// As record_begin_raster does for Vulkan.
void gl_begin_raster(GLuint framebuffer, struct extent size);
