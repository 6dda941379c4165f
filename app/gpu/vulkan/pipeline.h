// A pipeline with its layout. Descriptors are pushed, so there are no pools or sets to manage.
#pragma once

#include "base/extent.h"
#include "gpu/vulkan/resources.h"

#define MAX_BINDINGS 5

struct spirv {
    const void *code;
    size_t bytes;
    const char *name;
};

#define SPIRV(array) ((struct spirv){array, sizeof(array), #array})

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

struct pipeline {
    struct pipeline_interface interface;
    VkPipelineBindPoint bind_point;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
};

// Depth-tested triangles into one colour attachment. Viewport, scissor and front face are dynamic.
struct raster_params {
    VkPipelineVertexInputStateCreateInfo vertices;
    VkSampleCountFlagBits samples;
    bool is_two_sided;
};

// The pipeline has its interface already.
enum status pipeline_create_compute(const struct gpu *gpu, struct spirv shader,
                                    struct pipeline *pipeline);
enum status pipeline_create_raster(const struct gpu *gpu, struct spirv vertex,
                                   struct spirv fragment, const struct raster_params *params,
                                   struct pipeline *pipeline);
void pipeline_destroy(const struct gpu *gpu, struct pipeline *pipeline);

// An image in USE_STORAGE, an image in USE_SHADER_READ with its sampler, or a whole buffer.
struct binding {
    VkImageView view;
    VkSampler sampler;
    VkBuffer buffer;
};

void pipeline_bind(const struct pipeline *pipeline, VkCommandBuffer commands,
                   const struct binding *bindings, const void *constants);

// Begins rendering into unsigned integers, with all their bits set, and depths of 1.
void record_begin_raster(VkCommandBuffer commands, const struct gpu_image *indices,
                         const struct gpu_image *depths, struct extent size);
