#include "stages/render/gl_showcase_pass.h"

#include "lighting_1.glsl.h"
#include "lighting_4.glsl.h"
#include "showcase_frag.glsl.h"
#include "showcase_vert.glsl.h"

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

static void describe_vertices(struct gl_showcase_pass *pass)
{
    const GLuint offsets[] = {offsetof(struct vertex, position), offsetof(struct vertex, normal)};
    glCreateVertexArrays(1, &pass->vertex_array);
    glVertexArrayVertexBuffer(pass->vertex_array, 0, pass->vertices, 0, sizeof(struct vertex));
    glVertexArrayElementBuffer(pass->vertex_array, pass->indices);
    for (GLuint i = 0; i < COUNT_OF(offsets); i++) {
        glEnableVertexArrayAttrib(pass->vertex_array, i);
        glVertexArrayAttribFormat(pass->vertex_array, i, 3, GL_FLOAT, GL_FALSE, offsets[i]);
        glVertexArrayAttribBinding(pass->vertex_array, i, 0);
    }
}

enum status gl_showcase_pass_create(struct gl_showcase_pass *pass)
{
    pass->samples = choose_samples();
    meshes_build(&pass->meshes);
    pass->vertices = create_buffer(pass->meshes.vertices, sizeof pass->meshes.vertices);
    pass->indices = create_buffer(pass->meshes.indices, sizeof pass->meshes.indices);
    pass->view = create_buffer(NULL, sizeof pass->showcase.view);
    pass->instances = create_buffer(NULL, sizeof pass->showcase.instances);
    describe_vertices(pass);
    TRY(gl_check("creating the scene's buffers"));

    TRY(gl_program_create_raster(&pass->raster, GLSL(showcase_vert_glsl),
                                 GLSL(showcase_frag_glsl)));
    return gl_program_create_compute(
        &pass->lighting, pass->samples > 1 ? GLSL(lighting_4_glsl) : GLSL(lighting_1_glsl), 0);
}

static void destroy_g_buffer(struct gl_showcase_pass *pass)
{
    glDeleteFramebuffers(1, &pass->g_buffer);
    glDeleteTextures(2, (GLuint[]){pass->surfaces, pass->depths});
    pass->g_buffer = pass->surfaces = pass->depths = 0;
}

void gl_showcase_pass_destroy(struct gl_showcase_pass *pass)
{
    gl_program_destroy(&pass->raster);
    gl_program_destroy(&pass->lighting);
    destroy_g_buffer(pass);
    glDeleteVertexArrays(1, &pass->vertex_array);
    glDeleteBuffers(4, (GLuint[]){pass->vertices, pass->indices, pass->view, pass->instances});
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

enum status gl_showcase_pass_resize(struct gl_showcase_pass *pass, struct extent size)
{
    destroy_g_buffer(pass);
    TRY(gl_check_size(size));
    pass->surfaces = create_attachment(size, GL_R32UI, pass->samples);
    pass->depths = create_attachment(size, GL_DEPTH_COMPONENT32F, pass->samples);
    glCreateFramebuffers(1, &pass->g_buffer);
    glNamedFramebufferTexture(pass->g_buffer, GL_COLOR_ATTACHMENT0, pass->surfaces, 0);
    glNamedFramebufferTexture(pass->g_buffer, GL_DEPTH_ATTACHMENT, pass->depths, 0);
    TRY(gl_check("creating the G-buffer"));
    if (glCheckNamedFramebufferStatus(pass->g_buffer, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(STATUS_UNAVAILABLE, "OpenGL cannot draw to the G-buffer's formats");
    return STATUS_OK;
}

static void upload_pose(const struct gl_showcase_pass *pass)
{
    const struct showcase *showcase = &pass->showcase;
    glNamedBufferSubData(pass->view, 0, sizeof showcase->view, &showcase->view);
    glNamedBufferSubData(pass->instances, 0,
                         (GLsizeiptr)(showcase->instance_count * sizeof *showcase->instances),
                         showcase->instances);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, pass->view);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, pass->instances);
}

static void begin_g_buffer(const struct gl_showcase_pass *pass, struct extent size)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->g_buffer);
    glClearNamedFramebufferuiv(pass->g_buffer, GL_COLOR, 0, (GLuint[4]){UINT32_MAX});
    glClearNamedFramebufferfv(pass->g_buffer, GL_DEPTH, 0, &(GLfloat){1});
    glViewport(0, 0, (GLsizei)size.width, (GLsizei)size.height);
    // With Vulkan's depth range, Vulkan's projection serves, and puts the top in row 0.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glEnable(GL_CLIP_DISTANCE0);
}

static void draw_meshes(const struct gl_showcase_pass *pass, bool mirrored)
{
    // OpenGL takes row 0 for the bottom, so to it every triangle winds the other way.
    glFrontFace(mirrored ? GL_CCW : GL_CW);
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): with a buffer bound, the pointer is an offset.
        const void *first = (void *)(pass->meshes.index_ranges[mesh].first * sizeof(uint16_t));
        glUniform1ui(OPENGL_FIRST_INSTANCE_LOCATION, pass->showcase.instance_ranges[mesh].first +
                                                         (mirrored ? SHOWCASE_MAX_INSTANCES : 0));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)pass->meshes.index_ranges[mesh].count,
                                GL_UNSIGNED_SHORT, first,
                                (GLsizei)pass->showcase.instance_ranges[mesh].count);
    }
}

void gl_showcase_pass_draw(struct gl_showcase_pass *pass, const struct frame *frame,
                           const struct gl_image *target)
{
    showcase_pose(&pass->showcase, frame);
    upload_pose(pass);

    begin_g_buffer(pass, frame->size);
    gl_program_bind(&pass->raster, NULL);
    glBindVertexArray(pass->vertex_array);
    draw_meshes(pass, false);
    draw_meshes(pass, true);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);

    glBindTextureUnit(2, pass->surfaces);
    glBindTextureUnit(3, pass->depths);
    gl_image_bind(target, 4, GL_WRITE_ONLY);
    gl_program_bind(&pass->lighting, NULL);
    gl_dispatch_pixels(frame->size);
}
