#include "stages/render/showcase_pass.h"

#include "gpu/vulkan/commands.h"

#include "lighting_1.spv.h"
#include "lighting_4.spv.h"
#include "showcase_frag.spv.h"
#include "showcase_vert.spv.h"

#define SURFACE_FORMAT VK_FORMAT_R32_UINT
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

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

static enum status create_buffers(struct showcase_pass *pass, const struct gpu *gpu)
{
    const struct meshes *meshes = &pass->meshes;
    TRY(gpu_device_buffer_create(gpu, sizeof meshes->vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                 &pass->vertices));
    TRY(gpu_device_buffer_create(gpu, sizeof meshes->indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                                 &pass->indices));
    TRY(gpu_device_buffer_create(gpu, sizeof pass->showcase.view,
                                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &pass->view));
    TRY(gpu_device_buffer_create(gpu, sizeof pass->showcase.instances,
                                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &pass->instances));
    TRY(gpu_fill_buffer(gpu, pass->vertices.handle, meshes->vertices, sizeof meshes->vertices));
    return gpu_fill_buffer(gpu, pass->indices.handle, meshes->indices, sizeof meshes->indices);
}

static enum status create_pipelines(struct showcase_pass *pass, const struct gpu *gpu)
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
        .samples = pass->samples,
    };
    // The rasteriser takes the first two bindings, and the lighting all five.
    struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
        .binding_count = 2,
    };
    TRY(pipeline_create_raster(gpu, &interface, &raster, &pass->raster));
    interface.binding_count = 5;
    const struct spirv lighting =
        pass->samples == VK_SAMPLE_COUNT_4_BIT ? SPIRV(lighting_4_spv) : SPIRV(lighting_1_spv);
    return pipeline_create_compute(gpu, &interface, lighting, &pass->lighting);
}

enum status showcase_pass_create(struct showcase_pass *pass, const struct gpu *gpu)
{
    pass->samples = choose_samples(&gpu->adapter);
    meshes_build(&pass->meshes);
    TRY(create_buffers(pass, gpu));
    TRY(gpu_create_sampler(gpu, VK_FILTER_NEAREST, &pass->sampler));
    return create_pipelines(pass, gpu);
}

void showcase_pass_destroy(struct showcase_pass *pass, const struct gpu *gpu)
{
    pipeline_destroy(gpu, &pass->raster);
    pipeline_destroy(gpu, &pass->lighting);
    vkDestroySampler(gpu->device, pass->sampler, NULL);
    gpu_image_destroy(gpu, &pass->surfaces);
    gpu_image_destroy(gpu, &pass->depths);
    gpu_buffer_destroy(gpu, &pass->vertices);
    gpu_buffer_destroy(gpu, &pass->indices);
    gpu_buffer_destroy(gpu, &pass->view);
    gpu_buffer_destroy(gpu, &pass->instances);
}

enum status showcase_pass_resize(struct showcase_pass *pass, const struct gpu *gpu,
                                 struct extent size)
{
    gpu_image_destroy(gpu, &pass->surfaces);
    gpu_image_destroy(gpu, &pass->depths);

    struct gpu_image_params params = {.size = size, .samples = pass->samples};
    params.name = "surfaces";
    params.format = SURFACE_FORMAT;
    params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    TRY(gpu_image_create(gpu, &params, &pass->surfaces));
    params.name = "depths";
    params.format = DEPTH_FORMAT;
    params.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    return gpu_image_create(gpu, &params, &pass->depths);
}

static void upload_pose(const struct showcase_pass *pass, VkCommandBuffer commands)
{
    const struct showcase *showcase = &pass->showcase;
    _Static_assert(sizeof showcase->instances <= 65536, "the most that vkCmdUpdateBuffer takes");
    record_barrier(commands, USE_ANY, USE_COPY_TARGET); // After the previous frame's shaders.
    vkCmdUpdateBuffer(commands, pass->view.handle, 0, sizeof showcase->view, &showcase->view);
    vkCmdUpdateBuffer(commands, pass->instances.handle, 0,
                      showcase->instance_count * sizeof *showcase->instances, showcase->instances);
    record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
}

static void begin_g_buffer(const struct showcase_pass *pass, VkCommandBuffer commands,
                           struct extent size)
{
    const VkRenderingAttachmentInfo surfaces = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = pass->surfaces.view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color.uint32 = {UINT32_MAX},
    };
    VkRenderingAttachmentInfo depths = surfaces;
    depths.imageView = pass->depths.view;
    depths.imageLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    depths.clearValue = (VkClearValue){.depthStencil.depth = 1};
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {size.width, size.height},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &surfaces,
        .pDepthAttachment = &depths,
    };
    const VkViewport viewport = {0, 0, (float)size.width, (float)size.height, 0, 1};
    record_transition(commands, pass->surfaces.handle, USE_DISCARD, USE_COLOUR_ATTACHMENT);
    record_transition(commands, pass->depths.handle, USE_DISCARD, USE_DEPTH_ATTACHMENT);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
}

static void draw_meshes(const struct showcase_pass *pass, VkCommandBuffer commands, bool mirrored)
{
    vkCmdSetFrontFace(commands,
                      mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    for (int mesh = 0; mesh < MESH_COUNT; mesh++)
        vkCmdDrawIndexed(
            commands, pass->meshes.index_ranges[mesh].count,
            pass->showcase.instance_ranges[mesh].count, pass->meshes.index_ranges[mesh].first, 0,
            pass->showcase.instance_ranges[mesh].first + (mirrored ? SHOWCASE_MAX_INSTANCES : 0));
}

void showcase_pass_draw(struct showcase_pass *pass, VkCommandBuffer commands,
                        const struct frame *frame, VkImageView target)
{
    const struct binding bindings[] = {
        {.buffer = pass->view.handle},
        {.buffer = pass->instances.handle},
        {.view = pass->surfaces.view, .sampler = pass->sampler},
        {.view = pass->depths.view, .sampler = pass->sampler},
        {.view = target},
    };
    showcase_pose(&pass->showcase, frame);
    upload_pose(pass, commands);

    begin_g_buffer(pass, commands, frame->size);
    pipeline_bind(&pass->raster, commands, bindings, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &pass->vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, pass->indices.handle, 0, VK_INDEX_TYPE_UINT16);
    draw_meshes(pass, commands, false);
    draw_meshes(pass, commands, true);
    vkCmdEndRendering(commands);

    record_transition(commands, pass->surfaces.handle, USE_COLOUR_ATTACHMENT, USE_SHADER_READ);
    record_transition(commands, pass->depths.handle, USE_DEPTH_ATTACHMENT, USE_SHADER_READ);
    pipeline_bind(&pass->lighting, commands, bindings, NULL);
    pipeline_dispatch_pixels(commands, frame->size);
}
