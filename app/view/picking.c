#include "view/picking.h"

#include "arrays.h"

#define REACH_PIXELS 4 // Beyond the edge of a point or a line.

struct pick pick_begin(const struct camera *camera, struct extent size, double x, double y)
{
    const struct camera_pose pose = camera_pose(camera);
    const double pixel = 2 / (pose.focal_length * size.height);
    return (struct pick){pose,
                         {(x - size.width / 2.0) * pixel, (size.height / 2.0 - y) * pixel},
                         pixel,
                         .depth = INFINITY};
}

// A corner, as seen along the ray.
struct corner {
    double position[3], aside[2], depth;
};

static struct corner see(const struct pick *pick, const struct shape *shape,
                         const struct stored_vertex *vertex)
{
    struct corner corner = {.position = {vertex->x, vertex->y, vertex->z}};
    double offset[3];
    for (int i = 0; i < 3; i++) {
        corner.position[i] += shape->origin[i];
        offset[i] = corner.position[i] - pick->pose.eye[i];
    }
    corner.depth = -dot3(offset, pick->pose.back);
    corner.aside[0] = dot3(offset, pick->pose.right) - pick->ray[0] * corner.depth;
    corner.aside[1] = dot3(offset, pick->pose.up) - pick->ray[1] * corner.depth;
    return corner;
}

// Finds each corner's weight in the place that is nearest to the ray. If the ray misses a triangle,
// a weight is negative.
static void find_shares(enum shape_kind kind, const struct corner corners[3], double shares[3])
{
    const double *a = corners[0].aside, *b = corners[1].aside, *c = corners[2].aside;
    const double areas[3] = {b[0] * c[1] - b[1] * c[0], c[0] * a[1] - c[1] * a[0],
                             a[0] * b[1] - a[1] * b[0]};
    const double back[2] = {a[0] - b[0], a[1] - b[1]};
    const double along = fmin(
        fmax((a[0] * back[0] + a[1] * back[1]) / (back[0] * back[0] + back[1] * back[1]), 0), 1);
    for (int i = 0; i < 3; i++)
        shares[i] = kind == SHAPE_MESH ? areas[i] / (areas[0] + areas[1] + areas[2])
                                       : (double[]){1 - along, along, 0}[i];
}

// A NaN fails each of the comparisons.
static void offer(struct pick *pick, const struct shape *shape, const struct corner corners[3])
{
    struct corner hit = {0};
    double shares[3];
    find_shares(shape->kind, corners, shares);
    for (int i = 0; i < 3; i++) {
        hit.depth += shares[i] * corners[i].depth;
        hit.aside[0] += shares[i] * corners[i].aside[0];
        hit.aside[1] += shares[i] * corners[i].aside[1];
        for (int axis = 0; axis < 3; axis++)
            hit.position[axis] += shares[i] * corners[i].position[axis];
    }
    const double reach = (shape->point_size / 2 + REACH_PIXELS) * pick->pixel * hit.depth;
    if (shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0 && hit.depth > 0 &&
        hit.depth < pick->depth && hypot(hit.aside[0], hit.aside[1]) <= reach) {
        pick->depth = hit.depth;
        memcpy(pick->position, hit.position, sizeof hit.position);
    }
}

void pick_in(struct pick *pick, const struct shape *shape, const void *data)
{
    const struct stored_vertex *vertices = data;
    const uint32_t *at = (const uint32_t *)(vertices + shape->vertex_count);
    for (uint32_t i = 0; shape->kind == SHAPE_POINTS && i < shape->vertex_count; i++) {
        const struct corner point = see(pick, shape, &vertices[i]);
        offer(pick, shape, (struct corner[]){point, point, point});
    }
    for (uint32_t i = 0; i < shape->element_count; i++, at += 3) {
        if (at[0] != NO_VERTEX && at[1] != NO_VERTEX && at[2] != NO_VERTEX)
            offer(pick, shape,
                  (struct corner[]){see(pick, shape, &vertices[at[0]]),
                                    see(pick, shape, &vertices[at[1]]),
                                    see(pick, shape, &vertices[at[2]])});
    }
}
