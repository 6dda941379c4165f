#include "gpu/gl/program.h"

#include "shaders/shared.h"

#define LOG_BYTES 2048
#define STD140_BLOCK_ALIGNMENT 16

static enum status attach(GLuint program, GLenum stage, struct glsl source)
{
    const GLchar *text = source.text;
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, &(GLint){(GLint)source.bytes});
    glCompileShader(shader);
    glAttachShader(program, shader);
    glObjectLabel(GL_PROGRAM, program, -1, source.name);

    GLint is_compiled = GL_FALSE;
    char log[LOG_BYTES] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader); // It lasts as long as the program.
    return is_compiled ? STATUS_OK : FAIL(STATUS_FAILED, "OpenGL cannot compile a shader: %s", log);
}

static enum status link_stages(GLuint program)
{
    GLint is_linked = GL_FALSE;
    char log[LOG_BYTES] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        return FAIL(STATUS_FAILED, "OpenGL cannot link a program: %s", log);
    return gl_check("building a program");
}

static void create(struct gl_program *program, size_t constant_bytes)
{
    program->constant_bytes = constant_bytes;
    if (constant_bytes > 0) {
        glCreateBuffers(1, &program->constants);
        glNamedBufferStorage(program->constants,
                             (GLsizeiptr)round_up(constant_bytes, STD140_BLOCK_ALIGNMENT), NULL,
                             GL_DYNAMIC_STORAGE_BIT);
    }
    program->handle = glCreateProgram();
}

enum status gl_program_create_compute(struct gl_program *program, struct glsl shader,
                                      size_t constant_bytes)
{
    create(program, constant_bytes);
    TRY(attach(program->handle, GL_COMPUTE_SHADER, shader));
    return link_stages(program->handle);
}

enum status gl_program_create_raster(struct gl_program *program, struct glsl vertex_shader,
                                     struct glsl fragment_shader, size_t constant_bytes)
{
    create(program, constant_bytes);
    TRY(attach(program->handle, GL_VERTEX_SHADER, vertex_shader));
    TRY(attach(program->handle, GL_FRAGMENT_SHADER, fragment_shader));
    return link_stages(program->handle);
}

void gl_program_destroy(struct gl_program *program)
{
    glDeleteProgram(program->handle);
    glDeleteBuffers(1, &program->constants);
    *program = (struct gl_program){0};
}

void gl_program_bind(const struct gl_program *program, const void *constants)
{
    glUseProgram(program->handle);
    if (program->constants) {
        glNamedBufferSubData(program->constants, 0, (GLsizeiptr)program->constant_bytes, constants);
        glBindBufferBase(GL_UNIFORM_BUFFER, OPENGL_CONSTANTS_BINDING, program->constants);
    }
}

void gl_dispatch_pixels(struct extent size)
{
    glDispatchCompute((size.width + GROUP_WIDTH - 1) / GROUP_WIDTH,
                      (size.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS); // No bit is named for CUDA's reads.
}

void gl_begin_raster(GLuint framebuffer, struct extent size)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glClearNamedFramebufferuiv(framebuffer, GL_COLOR, 0, (GLuint[4]){UINT32_MAX});
    glClearNamedFramebufferfv(framebuffer, GL_DEPTH, 0, &(GLfloat){1});
    glViewport(0, 0, (GLsizei)size.width, (GLsizei)size.height);
    // With Vulkan's depth range, Vulkan's projection serves, and puts the top in row 0.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
}
