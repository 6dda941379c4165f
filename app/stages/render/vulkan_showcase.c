// Draws the built-in scene in two steps: the meshes are rasterised into a small G-buffer, and a
// compute shader lights it.
#include "gpu/vulkan/commands.h"
#include "scene/showcase.h"
#include "stages/render/renderer.h"

#include "aux_image_1.spv.h"
#include "aux_image_4.spv.h"
#include "lighting_1.spv.h"
#include "lighting_4.spv.h"
#include "showcase_frag.spv.h"
#include "showcase_vert.spv.h"

#define SURFACE_FORMAT VK_FORMAT_R32_UINT
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

// Frames are drawn one after another on one queue, so they share all of this.
struct vulkan_showcase {
    struct source base;
    struct meshes meshes;
    struct showcase showcase;
    struct showcase_moves moves;
    struct gpu_buffer vertices, indices, view, instances, moves_buffer;

    VkSampleCountFlagBits samples;
    struct gpu_image surfaces, depths;
    VkSampler sampler;
    struct pipeline raster, aux; // The lighting is the base's shader.
};

static VkSampleCountFlagBits choose_samples(const struct adapter *adapter)
{
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    const VkSampleCountFlags supported = adapter->driver.framebufferIntegerColorSampleCounts &
                                         limits->sampledImageIntegerSampleCounts;
    // A software renderer would slow to a crawl.
    return supported & VK_SAMPLE_COUNT_4_BIT && !adapter_is_software(adapter)
               ? VK_SAMPLE_COUNT_4_BIT
               : VK_SAMPLE_COUNT_1_BIT;
}

static enum status create_buffers(struct vulkan_showcase *source, const struct gpu *gpu)
{
    const struct meshes *meshes = &source->meshes;
    TRY(gpu_device_buffer_create(gpu, sizeof meshes->vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                 &source->vertices));
    TRY(gpu_device_buffer_create(gpu, sizeof meshes->indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                                 &source->indices));
    TRY(gpu_device_buffer_create(gpu, sizeof source->showcase.view,
                                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &source->view));
    TRY(gpu_device_buffer_create(gpu, sizeof source->showcase.instances,
                                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &source->instances));
    TRY(gpu_device_buffer_create(gpu, sizeof source->moves.moves,
                                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &source->moves_buffer));
    TRY(gpu_fill_buffer(gpu, source->vertices.handle, meshes->vertices, sizeof meshes->vertices));
    return gpu_fill_buffer(gpu, source->indices.handle, meshes->indices, sizeof meshes->indices);
}

static enum status create_pipelines(struct vulkan_showcase *source, const struct gpu *gpu)
{
    const VkVertexInputBindingDescription stream = {.stride = sizeof(struct vertex)};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct vertex, normal)},
    };
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &stream,
        .vertexAttributeDescriptionCount = COUNT_OF(attributes),
        .pVertexAttributeDescriptions = attributes,
    };
    const struct raster_params raster = {
        .vertex_shader = SPIRV(showcase_vert_spv),
        .fragment_shader = SPIRV(showcase_frag_spv),
        .vertices = &vertices,
        .colour_format = SURFACE_FORMAT,
        .depth_format = DEPTH_FORMAT,
        .samples = source->samples,
    };
    // The rasteriser takes the first two bindings, and the others all five.
    struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
        .binding_count = 2,
    };
    TRY(pipeline_create_raster(gpu, &interface, &raster, &source->raster));
    interface.binding_count = 5;
    const bool has_four = source->samples == VK_SAMPLE_COUNT_4_BIT;
    TRY(pipeline_create_compute(gpu, &interface,
                                has_four ? SPIRV(lighting_4_spv) : SPIRV(lighting_1_spv),
                                &source->base.pipeline));
    interface.constant_bytes = sizeof(uint32_t);
    return pipeline_create_compute(
        gpu, &interface, has_four ? SPIRV(aux_image_4_spv) : SPIRV(aux_image_1_spv), &source->aux);
}

static enum status start(struct source *base)
{
    struct vulkan_showcase *source = (struct vulkan_showcase *)base;
    const struct gpu *gpu = base->gpu;
    source->samples = choose_samples(&gpu->adapter);
    meshes_build(&source->meshes);
    TRY(create_buffers(source, gpu));
    TRY(gpu_create_sampler(gpu, VK_FILTER_NEAREST, &source->sampler));
    return create_pipelines(source, gpu);
}

static void stop(struct source *base)
{
    struct vulkan_showcase *source = (struct vulkan_showcase *)base;
    const struct gpu *gpu = base->gpu;
    pipeline_destroy(gpu, &source->raster);
    pipeline_destroy(gpu, &source->aux);
    gpu_buffer_destroy(gpu, &source->moves_buffer);
    vkDestroySampler(gpu->device, source->sampler, NULL);
    gpu_image_destroy(gpu, &source->surfaces);
    gpu_image_destroy(gpu, &source->depths);
    gpu_buffer_destroy(gpu, &source->vertices);
    gpu_buffer_destroy(gpu, &source->indices);
    gpu_buffer_destroy(gpu, &source->view);
    gpu_buffer_destroy(gpu, &source->instances);
}

static enum status resize(struct source *base, struct extent size)
{
    struct vulkan_showcase *source = (struct vulkan_showcase *)base;
    const struct gpu *gpu = base->gpu;
    gpu_image_destroy(gpu, &source->surfaces);
    gpu_image_destroy(gpu, &source->depths);

    struct gpu_image_params params = {.size = size, .samples = source->samples};
    params.name = "surfaces";
    params.format = SURFACE_FORMAT;
    params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    TRY(gpu_image_create(gpu, &params, &source->surfaces));
    params.name = "depths";
    params.format = DEPTH_FORMAT;
    params.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    return gpu_image_create(gpu, &params, &source->depths);
}

static void upload_pose(struct vulkan_showcase *source, VkCommandBuffer commands,
                        const struct frame *frame)
{
    const struct showcase *showcase = &source->showcase;
    _Static_assert(sizeof showcase->instances <= 65536, "the most that vkCmdUpdateBuffer takes");
    record_barrier(commands, USE_ANY, USE_COPY_TARGET); // After the previous frame's shaders.
    vkCmdUpdateBuffer(commands, source->view.handle, 0, sizeof showcase->view, &showcase->view);
    vkCmdUpdateBuffer(commands, source->instances.handle, 0,
                      showcase->instance_count * sizeof *showcase->instances, showcase->instances);
    if (set_has(frame->images, MOTION)) {
        showcase_find_moves(showcase, frame, &source->moves);
        vkCmdUpdateBuffer(commands, source->moves_buffer.handle, 0, sizeof source->moves.moves,
                          source->moves.moves);
    }
    record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
}

static void draw_meshes(const struct vulkan_showcase *source, VkCommandBuffer commands,
                        bool mirrored)
{
    vkCmdSetFrontFaceEXT(commands,
                         mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    for (int mesh = 0; mesh < MESH_COUNT; mesh++)
        vkCmdDrawIndexed(commands, source->meshes.index_ranges[mesh].count,
                         source->showcase.instance_ranges[mesh].count,
                         source->meshes.index_ranges[mesh].first, 0,
                         source->showcase.instance_ranges[mesh].first +
                             (mirrored ? SHOWCASE_MAX_INSTANCES : 0));
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct vulkan_showcase *source = (struct vulkan_showcase *)base;
    VkCommandBuffer commands = target.commands;
    struct binding bindings[] = {
        {.buffer = source->view.handle},
        {.buffer = source->instances.handle},
        {.view = source->surfaces.view, .sampler = source->sampler},
        {.view = source->depths.view, .sampler = source->sampler},
        {.view = target.vulkan[INPUT].view},
    };
    showcase_pose(&source->showcase, frame);
    upload_pose(source, commands, frame);

    record_begin_raster(commands, &source->surfaces, &source->depths, frame->size);
    pipeline_bind(&source->raster, commands, bindings, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &source->vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, source->indices.handle, 0, VK_INDEX_TYPE_UINT16);
    draw_meshes(source, commands, false);
    draw_meshes(source, commands, true);
    vkCmdEndRenderingKHR(commands);

    record_transition(commands, source->surfaces.handle, USE_COLOUR_ATTACHMENT, USE_SHADER_READ);
    record_transition(commands, source->depths.handle, USE_DEPTH_ATTACHMENT, USE_SHADER_READ);
    pipeline_bind(&source->base.pipeline, commands, bindings, NULL);
    pipeline_dispatch_pixels(commands, frame->size);

    bindings[1].buffer = source->moves_buffer.handle;
    FOR_EACH_IMAGE (i, frame->images & PLAN_AUX_IMAGES) {
        bindings[4].view = target.vulkan[i].view;
        pipeline_bind(&source->aux, commands, bindings, &i);
        pipeline_dispatch_pixels(commands, frame->size);
    }
}

const struct source_type vulkan_showcase = {sizeof(struct vulkan_showcase), start, draw, stop,
                                            resize};
