// The built-in scene in OpenGL, step for step as showcase_pass.h draws it in Vulkan.
#pragma once

#include "gpu/gl/image.h"
#include "gpu/gl/program.h"
#include "scene/showcase.h"

struct gl_showcase_pass {
    struct meshes meshes;
    struct showcase showcase;
    GLuint vertices, indices, view, instances;
    GLuint vertex_array;

    GLsizei samples;
    GLuint surfaces, depths, g_buffer;
    struct gl_program raster, lighting;
};

enum status gl_showcase_pass_create(struct gl_showcase_pass *pass);
void gl_showcase_pass_destroy(struct gl_showcase_pass *pass);

enum status gl_showcase_pass_resize(struct gl_showcase_pass *pass, struct extent size);

void gl_showcase_pass_draw(struct gl_showcase_pass *pass, const struct frame *frame,
                           const struct gl_image *target);
