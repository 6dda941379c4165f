// A shader in whichever API, on the terms of resource.h.
#pragma once

#include "gpu/draw/resource.h"
#include "gpu/gl/program.h"
#include "gpu/vulkan/pipeline.h"

struct shader_code {
    struct spirv spirv;
    struct glsl glsl;
};

// What NAME.shader.h holds.
#define SHADER_CODE(name) ((struct shader_code){SPIRV(name##_spv), GLSL(name##_glsl)})

struct shader {
    struct pipeline pipeline; // With OpenGL, only its interface is set.
    struct gl_program program;
};

enum status shader_create(const struct gpu *gpu, struct shader_code code,
                          struct pipeline_interface interface, struct shader *out);
// One that draws into a G-buffer. Only Vulkan needs `params`.
enum status shader_create_raster(const struct gpu *gpu, struct shader_code vertex,
                                 struct shader_code fragment, struct pipeline_interface interface,
                                 struct raster_params params, struct shader *out);
void shader_destroy(const struct gpu *gpu, struct shader *shader);

// There is a resource for each of the interface's bindings.
void shader_bind(const struct shader *shader, VkCommandBuffer commands,
                 const struct resource *resources, const void *constants);
// That, and then one invocation a pixel. With Vulkan, any barrier is the caller's.
void shader_dispatch(const struct shader *shader, VkCommandBuffer commands,
                     const struct resource *resources, const void *constants, struct extent size);
