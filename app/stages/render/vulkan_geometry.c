// Draws the user's points or triangles, as shaders/geometry.glsl says.
#include <string.h>

#include "gpu/vulkan/commands.h"
#include "scene/geometry.h"
#include "shaders/shared.h"
#include "stages/render/renderer.h"

#include "geometry_image.spv.h"
#include "mesh_frag.spv.h"
#include "mesh_vert.spv.h"
#include "points.spv.h"

struct vulkan_geometry {
    struct source base; // Its shader makes the frame's images.
    struct pipeline mesh, points;
    struct gpu_image indices, mesh_depths, point_depths;

    // On a path that shares no buffer.
    struct gpu_buffer staging, uploaded;
    uint64_t uploaded_version;
};

static enum status start(struct source *base)
{
    struct vulkan_geometry *source = (struct vulkan_geometry *)base;
    const struct gpu *gpu = base->gpu;
    const size_t room = base->settings->geometry_room;
    TRY(geometry_check_room(room, gpu->adapter.properties.limits.maxStorageBufferRange));
    if (!path_shares_buffers(base->settings->path)) {
        TRY(gpu_host_buffer_create(gpu, room, &source->staging));
        TRY(gpu_device_buffer_create(gpu, room, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                     &source->uploaded));
    }

    struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                     VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
        .binding_count = 3,
        .constant_bytes = sizeof(struct geometry_constants),
    };
    const struct raster_params mesh = {
        .vertex_shader = SPIRV(mesh_vert_spv),
        .fragment_shader = SPIRV(mesh_frag_spv),
        .vertices =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .colour_format = VK_FORMAT_R32_UINT,
        .depth_format = VK_FORMAT_D32_SFLOAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .is_two_sided = true,
    };
    TRY(pipeline_create_compute(gpu, &interface, SPIRV(points_spv), &source->points));
    TRY(pipeline_create_compute(gpu, &interface, SPIRV(geometry_image_spv), &base->pipeline));
    interface.binding_count = 1;
    return pipeline_create_raster(gpu, &interface, &mesh, &source->mesh);
}

static void destroy_images(struct vulkan_geometry *source)
{
    gpu_image_destroy(source->base.gpu, &source->indices);
    gpu_image_destroy(source->base.gpu, &source->mesh_depths);
    gpu_image_destroy(source->base.gpu, &source->point_depths);
}

static void stop(struct source *base)
{
    struct vulkan_geometry *source = (struct vulkan_geometry *)base;
    destroy_images(source);
    pipeline_destroy(base->gpu, &source->mesh);
    pipeline_destroy(base->gpu, &source->points);
    gpu_buffer_destroy(base->gpu, &source->staging);
    gpu_buffer_destroy(base->gpu, &source->uploaded);
}

static enum status resize(struct source *base, struct extent size)
{
    struct vulkan_geometry *source = (struct vulkan_geometry *)base;
    struct gpu_image_params params = {"depths", size, VK_FORMAT_D32_SFLOAT,
                                      .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    destroy_images(source);
    TRY(gpu_image_create(base->gpu, &params, &source->mesh_depths));
    params.format = VK_FORMAT_R32_UINT;
    params.usage = VK_IMAGE_USAGE_STORAGE_BIT;
    TRY(gpu_image_create(base->gpu, &params, &source->point_depths));
    params.name = "indices";
    params.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return gpu_image_create(base->gpu, &params, &source->indices);
}

static VkBuffer upload(struct vulkan_geometry *source, const struct geometry *geometry,
                       VkCommandBuffer commands)
{
    if (geometry->version != source->uploaded_version && geometry->bytes > 0) {
        memcpy(source->staging.mapped, geometry->data, geometry->bytes);
        record_barrier(commands, USE_ANY, USE_COPY_TARGET);
        vkCmdCopyBuffer(commands, source->staging.handle, source->uploaded.handle, 1,
                        &(VkBufferCopy){.size = geometry->bytes});
        record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
    }
    source->uploaded_version = geometry->version;
    return source->uploaded.handle;
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct vulkan_geometry *source = (struct vulkan_geometry *)base;
    VkCommandBuffer commands = target.commands;
    struct geometry_constants constants = geometry_constants_of(frame);
    struct binding bindings[] = {
        {.buffer = target.vulkan_geometry ? target.vulkan_geometry
                                          : upload(source, &frame->geometry, commands)},
        {.view = source->indices.view},
        {.view = source->point_depths.view},
    };

    if (frame->geometry.is_mesh) {
        record_begin_raster(commands, &source->indices, &source->mesh_depths, frame->size);
        pipeline_bind(&source->mesh, commands, bindings, &constants);
        vkCmdSetFrontFaceEXT(commands, VK_FRONT_FACE_CLOCKWISE);
        vkCmdDraw(commands, 3 * constants.triangle_count, 1, 0, 0);
        vkCmdEndRenderingKHR(commands);
        record_transition(commands, source->indices.handle, USE_COLOUR_ATTACHMENT, USE_STORAGE);
    } else {
        record_transition(commands, source->indices.handle, USE_DISCARD, USE_STORAGE);
        record_transition(commands, source->point_depths.handle, USE_DISCARD, USE_STORAGE);
        for (constants.step = POINTS_CLEAR; constants.step <= POINTS_FIND_INDICES;
             constants.step++) {
            pipeline_bind(&source->points, commands, bindings, &constants);
            pipeline_dispatch_pixels(commands, constants.step == POINTS_CLEAR
                                                   ? frame->size
                                                   : geometry_point_grid(&frame->geometry));
            record_barrier(commands, USE_STORAGE, USE_STORAGE);
        }
    }

    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        constants.step = i;
        bindings[2].view = target.vulkan[i].view;
        pipeline_bind(&base->pipeline, commands, bindings, &constants);
        pipeline_dispatch_pixels(commands, frame->size);
    }
}

const struct source_type vulkan_geometry = {sizeof(struct vulkan_geometry), start, draw, stop,
                                            resize};
