// Draws the user's points or triangles, as shaders/geometry.glsl says.
#include "scene/geometry.h"

#include <string.h>

#include "shaders/shared.h"
#include "stages/render/renderer.h"

#include "geometry_image.shader.h"
#include "mesh_frag.shader.h"
#include "mesh_vert.shader.h"
#include "points.shader.h"

enum shader_id {
    MESH,
    POINTS,
    FRAME_IMAGES,
};

enum resource_id {
    INDICES,
    MESH_DEPTHS,
    POINT_DEPTHS,
    STAGING, // These two are for a path that shares no buffer.
    UPLOADED,
};

struct geometry_source {
    struct source base;
    uint64_t uploaded_version;
};

static enum status start(struct source *base)
{
    const struct gpu *gpu = base->gpu;
    const size_t room = base->settings->geometry_room;
    GLint64 limit = gpu ? gpu->adapter.properties.limits.maxStorageBufferRange : 0;
    if (!gpu) {
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
        glCreateVertexArrays(1, &base->vertex_array); // With no vertices.
    }
    if (room > (size_t)limit)
        return FAIL(STATUS_UNAVAILABLE,
                    "the geometry needs %zu MiB, and this GPU's shaders can read %zu", room >> 20,
                    (size_t)limit >> 20);
    if (!path_shares_buffers(base->settings->path)) {
        TRY(gpu_host_buffer_create(gpu, room, &base->resources[STAGING].buffer));
        TRY(gpu_device_buffer_create(gpu, room, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                     &base->resources[UPLOADED].buffer));
    }

    struct pipeline_interface interface = {
        {BINDS_BUFFER, BINDS_IMAGE, BINDS_IMAGE}, 3, sizeof(struct geometry_constants)};
    const struct raster_params mesh = {
        .vertex_shader = SHADER_CODE(mesh_vert),
        .vertices.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .is_two_sided = true,
    };
    TRY(shader_create(gpu, SHADER_CODE(points), interface, NULL, &base->shaders[POINTS]));
    interface.bindings[2] = BINDS_TARGET;
    TRY(shader_create(gpu, SHADER_CODE(geometry_image), interface, NULL,
                      &base->shaders[FRAME_IMAGES]));
    interface.binding_count = 1;
    return shader_create(gpu, SHADER_CODE(mesh_frag), interface, &mesh, &base->shaders[MESH]);
}

static enum status resize(struct source *base, struct extent size)
{
    struct resource *own = base->resources;
    struct gpu_image_params params = {"depths", size, FORMAT_INTEGERS,
                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    TRY(resource_create_image(base->gpu, params, &own[POINT_DEPTHS]));
    params.name = "indices";
    return g_buffer_create(base->gpu, params, &own[INDICES], &own[MESH_DEPTHS]);
}

static VkBuffer upload(struct geometry_source *source, const struct geometry *geometry,
                       VkCommandBuffer commands)
{
    const struct gpu_buffer *staging = &source->base.resources[STAGING].buffer;
    VkBuffer uploaded = source->base.resources[UPLOADED].buffer.handle;
    if (geometry->version != source->uploaded_version && geometry->bytes > 0) {
        memcpy(staging->mapped, geometry->data, geometry->bytes);
        record_barrier(commands, USE_ANY, USE_COPY_TARGET);
        vkCmdCopyBuffer(commands, staging->handle, uploaded, 1,
                        &(VkBufferCopy){.size = geometry->bytes});
        record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
    }
    source->uploaded_version = geometry->version;
    return uploaded;
}

static void draw_triangles(const struct geometry_source *source, VkCommandBuffer commands,
                           uint32_t count)
{
    if (commands) {
        vkCmdSetFrontFaceEXT(commands, VK_FRONT_FACE_CLOCKWISE);
        vkCmdDraw(commands, 3 * count, 1, 0, 0);
    } else {
        glDisable(GL_CULL_FACE);
        glDisable(GL_CLIP_DISTANCE0);
        glBindVertexArray(source->base.vertex_array);
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(3 * count));
    }
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct geometry_source *source = (struct geometry_source *)base;
    const struct resource *own = base->resources;
    VkCommandBuffer commands = target.commands;
    struct geometry_constants constants = geometry_constants_of(frame);
    struct resource bound[] = {target.geometry, own[INDICES], own[POINT_DEPTHS]};
    if (commands && !target.geometry.buffer.handle)
        bound[0].buffer.handle = upload(source, &frame->geometry, commands);

    if (frame->geometry.is_mesh) {
        g_buffer_begin(commands, &own[INDICES], &own[MESH_DEPTHS], frame->size);
        shader_bind(&base->shaders[MESH], commands, bound, &constants);
        draw_triangles(source, commands, constants.triangle_count);
        g_buffer_end(commands, &own[INDICES], USE_STORAGE);
    } else {
        record_transition(commands, own[INDICES].image.handle, USE_DISCARD, USE_STORAGE);
        record_transition(commands, own[POINT_DEPTHS].image.handle, USE_DISCARD, USE_STORAGE);
        for (constants.step = POINTS_CLEAR; constants.step <= POINTS_FIND_INDICES;
             constants.step++) {
            shader_dispatch(&base->shaders[POINTS], commands, bound, &constants,
                            constants.step == POINTS_CLEAR ? frame->size
                                                           : geometry_point_grid(&frame->geometry));
            record_barrier(commands, USE_STORAGE, USE_STORAGE);
        }
    }

    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        constants.step = i;
        bound[2] = target_image(target, i);
        shader_dispatch(&base->shaders[FRAME_IMAGES], commands, bound, &constants, frame->size);
    }
}

const struct source_type geometry_source = {sizeof(struct geometry_source), start, draw, resize};
