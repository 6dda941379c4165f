// A shader in Vulkan or OpenGL. As in resource.h, a NULL `gpu` or `commands` selects OpenGL. A
// shader takes its resources at the same bindings in both.
#pragma once

#include "gpu/draw/resource.h"

#define MAX_BINDINGS 5

struct embedded_code {
    const void *data;
    size_t bytes;
    const char *name;
};

struct shader_code {
    struct embedded_code spirv, glsl;
};

// What NAME.shader.h holds.
#define EMBEDDED_CODE(array) {array, sizeof(array), #array}
#define SHADER_CODE(name) \
    ((struct shader_code){EMBEDDED_CODE(name##_spv), EMBEDDED_CODE(name##_glsl)})

enum binding_kind {
    BINDS_UNIFORMS,
    BINDS_BUFFER,
    BINDS_TEXTURE,
    BINDS_SOURCE, // An image that is only read,
    BINDS_TARGET, // one that is only written,
    BINDS_IMAGE,  // or one that is both.
};

// What the shaders declare.
struct pipeline_interface {
    enum binding_kind bindings[MAX_BINDINGS];
    uint32_t binding_count;
    uint32_t constant_bytes;
};

// Depth-tested triangles into a G-buffer. Viewport, scissor and front face are dynamic.
struct raster_params {
    struct shader_code vertex_shader;
    // Only Vulkan needs the remaining fields.
    VkPipelineVertexInputStateCreateInfo vertices;
    VkSampleCountFlagBits samples;
    bool is_two_sided;
};

struct shader {
    struct pipeline_interface interface;

    VkPipelineBindPoint bind_point;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;

    GLuint program;
    GLuint constants; // The uniform buffer that stands in for push constants.
};

// `code` is a compute shader, or with `raster`, a fragment shader.
enum status shader_create(const struct gpu *gpu, struct shader_code code,
                          struct pipeline_interface interface, const struct raster_params *raster,
                          struct shader *out);
void shader_destroy(const struct gpu *gpu, struct shader *shader);

// There is a resource for each of the interface's bindings.
void shader_bind(const struct shader *shader, VkCommandBuffer commands,
                 const struct resource *resources, const void *constants);
// Calls shader_bind, and runs one invocation a pixel. With Vulkan, any barrier is the caller's.
void shader_dispatch(const struct shader *shader, VkCommandBuffer commands,
                     const struct resource *resources, const void *constants, struct extent size);

// Vulkan's halves of shader_create and shader_bind, which pipeline.c has.
enum status pipeline_create(const struct gpu *gpu, struct embedded_code code,
                            const struct raster_params *raster, struct shader *shader);
void pipeline_bind(const struct shader *shader, VkCommandBuffer commands,
                   const struct resource *resources, const void *constants);
