// Draws the user's points, lines and triangles, as shaders/geometry.glsl says.
#include "scene/geometry.h"

#include <string.h>

#include "shaders/shared.h"
#include "stages/render/renderer.h"

#include "elements.shader.h"
#include "geometry_image.shader.h"
#include "mesh_frag.shader.h"
#include "mesh_vert.shader.h"
#include "points.shader.h"

enum shader_id {
    MESH,
    POINTS,
    ELEMENTS,
    FRAME_IMAGES,
};

enum resource_id {
    INDICES,
    MESH_DEPTHS,
    POINT_DEPTHS,
    STAGING, // STAGING and UPLOADED are for a path that shares no buffer.
    UPLOADED,
};

struct geometry_source {
    struct source base;
    struct shape_versions uploaded;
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
    TRY(shader_create(gpu, SHADER_CODE(elements), interface, NULL, &base->shaders[ELEMENTS]));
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
    for (const struct shape *shape; (shape = next_changed_shape(geometry, &source->uploaded));) {
        memcpy((char *)staging->mapped + shape->offset, shape->data, shape->bytes);
        record_barrier(commands, USE_ANY, USE_COPY_TARGET);
        vkCmdCopyBuffer(commands, staging->handle, uploaded, 1,
                        &(VkBufferCopy){shape->offset, shape->offset, shape->bytes});
        record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
    }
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

// The shapes that have anything to draw, with the meshes last.
struct drawing {
    const struct shape *shapes[MOST_SHAPES];
    struct geometry_constants constants[MOST_SHAPES];
    int count, first_mesh;
};

static void list_shapes(const struct frame *frame, struct drawing *out)
{
    uint32_t index = 0;
    *out = (struct drawing){.constants[0] = geometry_constants_of(frame, &(struct shape){0})};
    for (enum shape_kind kind = SHAPE_POINTS; kind <= SHAPE_MESH; kind++) {
        out->first_mesh = out->count;
        for (int i = 0; i < frame->geometry.count; i++) {
            const struct shape *shape = &frame->geometry.shapes[i];
            if (shape->kind != kind || shape_drawn_count(shape) == 0)
                continue;
            out->shapes[out->count] = shape;
            out->constants[out->count] = geometry_constants_of(frame, shape);
            out->constants[out->count++].first_index = index;
            index += shape_drawn_count(shape);
        }
    }
}

static void find_nearest(const struct source *base, VkCommandBuffer commands,
                         const struct resource *bound, struct drawing *drawing, struct extent size)
{
    const bool has_mesh = drawing->first_mesh < drawing->count;
    const struct {
        uint32_t step;
        int first, end;
    } steps[] = {
        {has_mesh ? POINTS_CLEAR_DEPTHS : POINTS_CLEAR, 0, 1},
        {POINTS_TAKE_MESH_DEPTHS, drawing->first_mesh, drawing->count},
        {POINTS_FIND_DEPTHS, 0, drawing->first_mesh},
        {POINTS_FIND_INDICES, 0, drawing->first_mesh},
    };
    for (size_t s = 0; s < COUNT_OF(steps); s++) {
        for (int i = steps[s].first; i < steps[s].end; i++) {
            drawing->constants[i].step = steps[s].step;
            const bool is_of_elements = steps[s].step >= POINTS_TAKE_MESH_DEPTHS &&
                                        drawing->constants[i].kind != SHAPE_POINTS;
            shader_dispatch(
                &base->shaders[is_of_elements ? ELEMENTS : POINTS], commands, bound,
                &drawing->constants[i],
                steps[s].step < POINTS_FIND_DEPTHS ? size : shape_point_grid(drawing->shapes[i]));
            record_barrier(commands, USE_STORAGE, USE_STORAGE);
        }
    }
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct geometry_source *source = (struct geometry_source *)base;
    const struct resource *own = base->resources;
    VkCommandBuffer commands = target.commands;
    struct resource bound[] = {target.geometry, own[INDICES], own[POINT_DEPTHS]};
    struct drawing drawing;
    list_shapes(frame, &drawing);
    if (commands && !target.geometry.buffer.handle)
        bound[0].buffer.handle = upload(source, &frame->geometry, commands);

    if (drawing.first_mesh < drawing.count) {
        g_buffer_begin(commands, &own[INDICES], &own[MESH_DEPTHS], frame->size);
        for (int i = drawing.first_mesh; i < drawing.count; i++) {
            shader_bind(&base->shaders[MESH], commands, bound, &drawing.constants[i]);
            draw_triangles(source, commands, drawing.constants[i].element_count);
        }
        g_buffer_end(commands, &own[INDICES], USE_STORAGE);
    } else {
        record_transition(commands, own[INDICES].image.handle, USE_DISCARD, USE_STORAGE);
    }
    if (drawing.first_mesh > 0 || drawing.count == 0) {
        record_transition(commands, own[POINT_DEPTHS].image.handle, USE_DISCARD, USE_STORAGE);
        find_nearest(base, commands, bound, &drawing, frame->size);
    }

    for (int shape = 0; shape == 0 || shape < drawing.count; shape++) {
        if (shape > 0)
            record_barrier(commands, USE_STORAGE, USE_STORAGE);
        FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
            drawing.constants[shape].step = i;
            bound[2] = target_image(target, i);
            shader_dispatch(&base->shaders[FRAME_IMAGES], commands, bound,
                            &drawing.constants[shape], frame->size);
        }
    }
}

const struct source_type geometry_source = {sizeof(struct geometry_source), start, draw, resize};
