#include "scene/geometry.h"

#include "shaders/shared.h"

_Static_assert(SHAPE_LINES == KIND_LINES && SHAPE_MESH == KIND_MESH, "they are numbered alike");

// Gives the centre's depth.
static float aim(const struct camera *camera, const double centre[3], double scale, float right[4],
                 float up[4])
{
    const struct camera_pose pose = camera_pose(camera);
    double offset[3];
    for (int i = 0; i < 3; i++) {
        offset[i] = (centre[i] - pose.eye[i]) * scale;
        right[i] = (float)pose.right[i];
        up[i] = (float)pose.up[i];
    }
    right[3] = (float)dot3(offset, pose.right);
    up[3] = (float)dot3(offset, pose.up);
    return (float)-dot3(offset, pose.back);
}

struct geometry_constants geometry_constants_of(const struct frame *frame,
                                                const struct shape *shape)
{
    struct geometry_constants out = {
        .scale = (float)(1 / frame->camera.distance),
        .focal_length = (float)camera_pose(&frame->camera).focal_length,
        .point_size = shape->point_size,
        .vertex_count = shape->vertex_count,
        .element_count = shape->element_count,
        .size = frame->size,
        .kind = shape->kind,
        .first_word = (uint32_t)(shape->offset / 16),
    };
    double centre[3];
    for (int i = 0; i < 3; i++) {
        out.centre[i] = (float)(frame->camera.target[i] - shape->origin[i]);
        centre[i] = shape->origin[i] + out.centre[i];
    }
    out.depth = aim(&frame->camera, centre, out.scale, out.right, out.up);
    out.previous_depth =
        aim(&frame->previous_camera, centre, out.scale, out.previous_right, out.previous_up);
    return out;
}

struct extent shape_point_grid(const struct shape *shape)
{
    const uint32_t count = shape->kind == SHAPE_LINES
                               ? shape->element_count * LINE_LANES(shape->element_count)
                               : shape->vertex_count;
    return (struct extent){POINT_GRID_WIDTH, (count + POINT_GRID_WIDTH - 1) / POINT_GRID_WIDTH};
}
