// How the user's geometry lies before the camera. shaders/geometry.glsl has the struct in GLSL.
#pragma once

#include "base/frame.h"

// The shaders work in units of the camera's distance, and from near its target, so floats are
// enough for data of any scale and position.
struct geometry_constants {
    float centre[3], scale;
    // For this frame and the one before: two axes of the camera, each with the centre's place on
    // it.
    float right[4], up[4], previous_right[4], previous_up[4];
    float depth, previous_depth; // The centre's.
    float focal_length, point_size;
    uint32_t vertex_count, element_count;
    struct extent size;
    uint32_t kind;
    uint32_t step;        // What this dispatch does: a POINTS_* or an IMAGE_*.
    uint32_t first_word;  // The shape's place in the buffer, in vertices.
    uint32_t first_index; // The number of its first point or element, among those of every shape.
};

// Sets every field but `step` and `first_index`.
struct geometry_constants geometry_constants_of(const struct frame *frame,
                                                const struct shape *shape);

// How many points, lines or triangles the shape has.
static inline uint32_t shape_drawn_count(const struct shape *shape)
{
    return shape->kind == SHAPE_POINTS ? shape->vertex_count : shape->element_count;
}

// A grid with an invocation for each point, or several for each line.
struct extent shape_point_grid(const struct shape *shape);
