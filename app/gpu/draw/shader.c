#include "gpu/draw/shader.h"

#include "shaders/shared.h"

enum status shader_create(const struct gpu *gpu, struct shader_code code,
                          struct pipeline_interface interface, struct shader *out)
{
    out->pipeline.interface = interface;
    return gpu ? pipeline_create_compute(gpu, code.spirv, &out->pipeline)
               : gl_program_create_compute(&out->program, code.glsl, interface.constant_bytes);
}

enum status shader_create_raster(const struct gpu *gpu, struct shader_code vertex,
                                 struct shader_code fragment, struct pipeline_interface interface,
                                 struct raster_params params, struct shader *out)
{
    out->pipeline.interface = interface;
    return gpu ? pipeline_create_raster(gpu, vertex.spirv, fragment.spirv, &params, &out->pipeline)
               : gl_program_create_raster(&out->program, vertex.glsl, fragment.glsl,
                                          interface.constant_bytes);
}

void shader_destroy(const struct gpu *gpu, struct shader *shader)
{
    if (gpu)
        pipeline_destroy(gpu, &shader->pipeline);
    else
        gl_program_destroy(&shader->program);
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
    const struct pipeline_interface *interface = &shader->pipeline.interface;
    struct binding bindings[MAX_BINDINGS];
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const struct resource *resource = &resources[i];
        if (commands)
            bindings[i] =
                (struct binding){resource->image.view, resource->sampler, resource->buffer.handle};
        else
            bind_in_opengl(i, interface->bindings[i], resource);
    }
    if (commands)
        pipeline_bind(&shader->pipeline, commands, bindings, constants);
    else
        gl_program_bind(&shader->program, constants);
}

void shader_dispatch(const struct shader *shader, VkCommandBuffer commands,
                     const struct resource *resources, const void *constants, struct extent size)
{
    shader_bind(shader, commands, resources, constants);
    if (commands)
        vkCmdDispatch(commands, (size.width + GROUP_WIDTH - 1) / GROUP_WIDTH,
                      (size.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT, 1);
    else
        gl_dispatch_pixels(size);
}
