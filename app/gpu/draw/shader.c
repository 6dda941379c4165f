#include "gpu/draw/shader.h"

#include "shaders/shared.h"

#define LOG_BYTES 2048
#define STD140_BLOCK_ALIGNMENT 16

static enum status attach(GLuint program, GLenum stage, struct embedded_code source)
{
    const GLchar *text = source.data;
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

static enum status create_program(struct embedded_code code, const struct raster_params *raster,
                                  struct shader *shader)
{
    const size_t constant_bytes =
        round_up(shader->interface.constant_bytes, STD140_BLOCK_ALIGNMENT);
    if (constant_bytes > 0) {
        glCreateBuffers(1, &shader->constants);
        glNamedBufferStorage(shader->constants, (GLsizeiptr)constant_bytes, NULL,
                             GL_DYNAMIC_STORAGE_BIT);
    }
    shader->program = glCreateProgram();
    if (raster)
        TRY(attach(shader->program, GL_VERTEX_SHADER, raster->vertex_shader.glsl));
    TRY(attach(shader->program, raster ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, code));

    GLint is_linked = GL_FALSE;
    char log[LOG_BYTES] = "";
    glLinkProgram(shader->program);
    glGetProgramiv(shader->program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(shader->program, sizeof log, NULL, log);
    if (!is_linked)
        return FAIL(STATUS_FAILED, "OpenGL cannot link a program: %s", log);
    return gl_check("building a program");
}

enum status shader_create(const struct gpu *gpu, struct shader_code code,
                          struct pipeline_interface interface, const struct raster_params *raster,
                          struct shader *out)
{
    out->interface = interface;
    return gpu ? pipeline_create(gpu, code.spirv, raster, out)
               : create_program(code.glsl, raster, out);
}

void shader_destroy(const struct gpu *gpu, struct shader *shader)
{
    if (gpu) {
        vkDestroyPipeline(gpu->device, shader->pipeline, NULL);
        vkDestroyPipelineLayout(gpu->device, shader->layout, NULL);
        vkDestroyDescriptorSetLayout(gpu->device, shader->set_layout, NULL);
    } else {
        glDeleteProgram(shader->program);
        glDeleteBuffers(1, &shader->constants);
    }
    *shader = (struct shader){0};
}

static void bind_in_opengl(GLuint index, enum binding_kind kind, const struct resource *resource)
{
    if (kind == BINDS_UNIFORMS || kind == BINDS_BUFFER)
        glBindBufferBase(kind == BINDS_UNIFORMS ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER,
                         index, resource->gl_buffer);
    else if (kind == BINDS_TEXTURE)
        glBindTextureUnit(index, resource->gl_image.texture);
    else
        gl_image_bind(&resource->gl_image, index,
                      kind == BINDS_SOURCE   ? GL_READ_ONLY
                      : kind == BINDS_TARGET ? GL_WRITE_ONLY
                                             : GL_READ_WRITE);
}

void shader_bind(const struct shader *shader, VkCommandBuffer commands,
                 const struct resource *resources, const void *constants)
{
    if (commands) {
        pipeline_bind(shader, commands, resources, constants);
        return;
    }
    for (uint32_t i = 0; i < shader->interface.binding_count; i++)
        bind_in_opengl(i, shader->interface.bindings[i], &resources[i]);
    glUseProgram(shader->program);
    if (shader->constants) {
        glNamedBufferSubData(shader->constants, 0, shader->interface.constant_bytes, constants);
        glBindBufferBase(GL_UNIFORM_BUFFER, OPENGL_CONSTANTS_BINDING, shader->constants);
    }
}

void shader_dispatch(const struct shader *shader, VkCommandBuffer commands,
                     const struct resource *resources, const void *constants, struct extent size)
{
    const uint32_t across = (size.width + GROUP_WIDTH - 1) / GROUP_WIDTH;
    const uint32_t down = (size.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT;
    shader_bind(shader, commands, resources, constants);
    if (commands) {
        vkCmdDispatch(commands, across, down, 1);
    } else {
        glDispatchCompute(across, down, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS); // No barrier bit is meant for CUDA's reads.
    }
}
