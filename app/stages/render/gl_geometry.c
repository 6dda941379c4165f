// The user's points or triangles in OpenGL, step for step as vulkan_geometry.c draws them.
#include "scene/geometry.h"
#include "shaders/shared.h"
#include "stages/render/renderer.h"

#include "geometry_image.glsl.h"
#include "mesh_frag.glsl.h"
#include "mesh_vert.glsl.h"
#include "points.glsl.h"

struct gl_geometry {
    struct source base;
    struct gl_program mesh, points;
    struct gl_image indices, point_depths;
    GLuint mesh_depths, no_vertices;
};

static enum status start(struct source *base)
{
    struct gl_geometry *source = (struct gl_geometry *)base;
    const size_t constant_bytes = sizeof(struct geometry_constants);
    GLint64 limit = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    TRY(geometry_check_room(base->settings->geometry_room, (size_t)limit));
    glCreateVertexArrays(1, &source->no_vertices);
    glCreateRenderbuffers(1, &source->mesh_depths);
    TRY(gl_program_create_raster(&source->mesh, GLSL(mesh_vert_glsl), GLSL(mesh_frag_glsl),
                                 constant_bytes));
    TRY(gl_program_create_compute(&source->points, GLSL(points_glsl), constant_bytes));
    return gl_program_create_compute(&base->program, GLSL(geometry_image_glsl), constant_bytes);
}

static void stop(struct source *base)
{
    struct gl_geometry *source = (struct gl_geometry *)base;
    gl_image_destroy(&source->indices);
    gl_image_destroy(&source->point_depths);
    gl_program_destroy(&source->mesh);
    gl_program_destroy(&source->points);
    glDeleteRenderbuffers(1, &source->mesh_depths);
    glDeleteVertexArrays(1, &source->no_vertices);
}

static enum status resize(struct source *base, struct extent size)
{
    struct gl_geometry *source = (struct gl_geometry *)base;
    gl_image_destroy(&source->indices);
    gl_image_destroy(&source->point_depths);
    TRY(gl_image_create(&source->indices, size, GL_R32UI));
    TRY(gl_image_create(&source->point_depths, size, GL_R32UI));
    glNamedRenderbufferStorage(source->mesh_depths, GL_DEPTH_COMPONENT32F, (GLsizei)size.width,
                               (GLsizei)size.height);
    glNamedFramebufferRenderbuffer(source->indices.framebuffer, GL_DEPTH_ATTACHMENT,
                                   GL_RENDERBUFFER, source->mesh_depths);
    return gl_check("creating the geometry's images");
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct gl_geometry *source = (struct gl_geometry *)base;
    struct geometry_constants constants = geometry_constants_of(frame);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, target.gl_geometry);

    if (frame->geometry.is_mesh) {
        gl_begin_raster(source->indices.framebuffer, frame->size);
        glDisable(GL_CULL_FACE);
        glDisable(GL_CLIP_DISTANCE0);
        gl_program_bind(&source->mesh, &constants);
        glBindVertexArray(source->no_vertices);
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(3 * constants.triangle_count));
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    }
    gl_image_bind(&source->indices, 1, GL_READ_WRITE);
    gl_image_bind(&source->point_depths, 2, GL_READ_WRITE);
    for (constants.step = POINTS_CLEAR; !constants.is_mesh && constants.step <= POINTS_FIND_INDICES;
         constants.step++) {
        gl_program_bind(&source->points, &constants);
        gl_dispatch_pixels(constants.step == POINTS_CLEAR ? frame->size
                                                          : geometry_point_grid(&frame->geometry));
    }

    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        constants.step = i;
        gl_image_bind(&target.gl[i], 2, GL_WRITE_ONLY);
        gl_program_bind(&base->program, &constants);
        gl_dispatch_pixels(frame->size);
    }
}

const struct source_type gl_geometry = {sizeof(struct gl_geometry), start, draw, stop, resize};
