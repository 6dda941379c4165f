#include "scene/geometry.h"

#include "shaders/shared.h"

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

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
    right[3] = (float)dot(offset, pose.right);
    up[3] = (float)dot(offset, pose.up);
    return (float)-dot(offset, pose.back);
}

struct geometry_constants geometry_constants_of(const struct frame *frame)
{
    const struct geometry *geometry = &frame->geometry;
    struct geometry_constants out = {
        .scale = (float)(1 / frame->camera.distance),
        .focal_length = (float)camera_pose(&frame->camera).focal_length,
        .point_size = geometry->point_size,
        .vertex_count = geometry->vertex_count,
        .triangle_count = geometry->triangle_count,
        .size = frame->size,
        .is_mesh = geometry->is_mesh,
    };
    double centre[3];
    for (int i = 0; i < 3; i++) {
        out.centre[i] = (float)(frame->camera.target[i] - geometry->origin[i]);
        centre[i] = geometry->origin[i] + out.centre[i];
    }
    out.depth = aim(&frame->camera, centre, out.scale, out.right, out.up);
    out.previous_depth =
        aim(&frame->previous_camera, centre, out.scale, out.previous_right, out.previous_up);
    return out;
}

struct extent geometry_point_grid(const struct geometry *geometry)
{
    return (struct extent){POINT_GRID_WIDTH,
                           (geometry->vertex_count + POINT_GRID_WIDTH - 1) / POINT_GRID_WIDTH};
}
