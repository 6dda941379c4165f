// The built-in scene in OpenGL, step for step as vulkan_showcase.c draws it.
#include "scene/showcase.h"
#include "stages/render/renderer.h"

#include "aux_image_1.glsl.h"
#include "aux_image_4.glsl.h"
#include "lighting_1.glsl.h"
#include "lighting_4.glsl.h"
#include "showcase_frag.glsl.h"
#include "showcase_vert.glsl.h"

struct gl_showcase {
    struct source base;
    struct meshes meshes;
    struct showcase showcase;
    struct showcase_moves moves;
    GLuint vertices, indices, view, instances, moves_buffer;
    GLuint vertex_array;

    GLsizei samples;
    GLuint surfaces, depths, g_buffer;
    struct gl_program raster, aux; // The lighting is the base's shader.
};

static GLsizei choose_samples(void)
{
    GLint supported = 0;
    glGetIntegerv(GL_MAX_INTEGER_SAMPLES, &supported);
    return supported >= 4 && !gl_is_software() ? 4 : 1;
}

// With no data, it is one that each frame fills.
static GLuint create_buffer(const void *data, size_t bytes)
{
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, data, data ? 0 : GL_DYNAMIC_STORAGE_BIT);
    return buffer;
}

static void describe_vertices(struct gl_showcase *source)
{
    const GLuint offsets[] = {offsetof(struct vertex, position), offsetof(struct vertex, normal)};
    glCreateVertexArrays(1, &source->vertex_array);
    glVertexArrayVertexBuffer(source->vertex_array, 0, source->vertices, 0, sizeof(struct vertex));
    glVertexArrayElementBuffer(source->vertex_array, source->indices);
    for (GLuint i = 0; i < COUNT_OF(offsets); i++) {
        glEnableVertexArrayAttrib(source->vertex_array, i);
        glVertexArrayAttribFormat(source->vertex_array, i, 3, GL_FLOAT, GL_FALSE, offsets[i]);
        glVertexArrayAttribBinding(source->vertex_array, i, 0);
    }
}

static enum status start(struct source *base)
{
    struct gl_showcase *source = (struct gl_showcase *)base;
    source->samples = choose_samples();
    meshes_build(&source->meshes);
    source->vertices = create_buffer(source->meshes.vertices, sizeof source->meshes.vertices);
    source->indices = create_buffer(source->meshes.indices, sizeof source->meshes.indices);
    source->view = create_buffer(NULL, sizeof source->showcase.view);
    source->instances = create_buffer(NULL, sizeof source->showcase.instances);
    source->moves_buffer = create_buffer(NULL, sizeof source->moves.moves);
    describe_vertices(source);
    TRY(gl_check("creating the scene's buffers"));

    TRY(gl_program_create_raster(&source->raster, GLSL(showcase_vert_glsl),
                                 GLSL(showcase_frag_glsl), 0));
    TRY(gl_program_create_compute(
        &source->aux, source->samples > 1 ? GLSL(aux_image_4_glsl) : GLSL(aux_image_1_glsl),
        sizeof(uint32_t)));
    return gl_program_create_compute(
        &source->base.program, source->samples > 1 ? GLSL(lighting_4_glsl) : GLSL(lighting_1_glsl),
        0);
}

static void destroy_g_buffer(struct gl_showcase *source)
{
    glDeleteFramebuffers(1, &source->g_buffer);
    glDeleteTextures(2, (GLuint[]){source->surfaces, source->depths});
    source->g_buffer = source->surfaces = source->depths = 0;
}

static void stop(struct source *base)
{
    struct gl_showcase *source = (struct gl_showcase *)base;
    gl_program_destroy(&source->raster);
    gl_program_destroy(&source->aux);
    destroy_g_buffer(source);
    glDeleteVertexArrays(1, &source->vertex_array);
    glDeleteBuffers(5, (GLuint[]){source->vertices, source->indices, source->view,
                                  source->instances, source->moves_buffer});
}

static GLuint create_attachment(struct extent size, GLenum format, GLsizei samples)
{
    const GLsizei width = (GLsizei)size.width;
    const GLsizei height = (GLsizei)size.height;
    GLuint texture = 0;
    if (samples > 1) {
        glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
        glTextureStorage2DMultisample(texture, samples, format, width, height, GL_TRUE);
        return texture;
    }
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, width, height);
    // An integer texture with any other filter is incomplete, even for texelFetch.
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static enum status resize(struct source *base, struct extent size)
{
    struct gl_showcase *source = (struct gl_showcase *)base;
    destroy_g_buffer(source);
    TRY(gl_check_size(size));
    source->surfaces = create_attachment(size, GL_R32UI, source->samples);
    source->depths = create_attachment(size, GL_DEPTH_COMPONENT32F, source->samples);
    glCreateFramebuffers(1, &source->g_buffer);
    glNamedFramebufferTexture(source->g_buffer, GL_COLOR_ATTACHMENT0, source->surfaces, 0);
    glNamedFramebufferTexture(source->g_buffer, GL_DEPTH_ATTACHMENT, source->depths, 0);
    TRY(gl_check("creating the G-buffer"));
    if (glCheckNamedFramebufferStatus(source->g_buffer, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(STATUS_UNAVAILABLE, "OpenGL cannot draw to the G-buffer's formats");
    return STATUS_OK;
}

static void upload_pose(const struct gl_showcase *source)
{
    const struct showcase *showcase = &source->showcase;
    glNamedBufferSubData(source->view, 0, sizeof showcase->view, &showcase->view);
    glNamedBufferSubData(source->instances, 0,
                         (GLsizeiptr)(showcase->instance_count * sizeof *showcase->instances),
                         showcase->instances);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, source->view);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, source->instances);
}

static void draw_meshes(const struct gl_showcase *source, bool mirrored)
{
    // OpenGL takes row 0 for the bottom, so to it every triangle winds the other way.
    glFrontFace(mirrored ? GL_CCW : GL_CW);
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): with a buffer bound, the pointer is an offset.
        const void *first = (void *)(source->meshes.index_ranges[mesh].first * sizeof(uint16_t));
        glUniform1ui(OPENGL_FIRST_INSTANCE_LOCATION, source->showcase.instance_ranges[mesh].first +
                                                         (mirrored ? SHOWCASE_MAX_INSTANCES : 0));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)source->meshes.index_ranges[mesh].count,
                                GL_UNSIGNED_SHORT, first,
                                (GLsizei)source->showcase.instance_ranges[mesh].count);
    }
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct gl_showcase *source = (struct gl_showcase *)base;
    showcase_pose(&source->showcase, frame);
    upload_pose(source);

    gl_begin_raster(source->g_buffer, frame->size);
    glEnable(GL_CULL_FACE);
    glEnable(GL_CLIP_DISTANCE0);
    gl_program_bind(&source->raster, NULL);
    glBindVertexArray(source->vertex_array);
    draw_meshes(source, false);
    draw_meshes(source, true);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);

    glBindTextureUnit(2, source->surfaces);
    glBindTextureUnit(3, source->depths);
    gl_image_bind(&target.gl[INPUT], 4, GL_WRITE_ONLY);
    gl_program_bind(&source->base.program, NULL);
    gl_dispatch_pixels(frame->size);

    if (set_has(frame->images, MOTION)) {
        showcase_find_moves(&source->showcase, frame, &source->moves);
        glNamedBufferSubData(source->moves_buffer, 0, sizeof source->moves.moves,
                             source->moves.moves);
    }
    FOR_EACH_IMAGE (i, frame->images & PLAN_AUX_IMAGES) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, source->moves_buffer);
        gl_image_bind(&target.gl[i], 4, GL_WRITE_ONLY);
        gl_program_bind(&source->aux, &i);
        gl_dispatch_pixels(frame->size);
    }
}

const struct source_type gl_showcase = {sizeof(struct gl_showcase), start, draw, stop, resize};
