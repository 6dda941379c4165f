// The user's points, lines and triangles, as a frame is given them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_SHAPES 64

// As shaders/shared.h numbers them.
enum shape_kind {
    SHAPE_POINTS,
    SHAPE_LINES,
    SHAPE_MESH,
};

struct shape {
    // Vertices and then indices, as kernels/arrays.h stores them. They are in the memory of the
    // path's GPU if it shares buffers, and otherwise in the host's.
    const void *data;
    size_t bytes;
    size_t offset;    // In the renderer's buffer. It changes only when geometry_room does.
    uint64_t version; // Unless the path shares buffers, no frame may be in flight when it changes.
    enum shape_kind kind;
    uint32_t vertex_count, element_count;
    float point_size; // For lines, this is the width.
    double origin[3];
};

// The shapes last until the frame has been made. Any of them may be empty.
struct geometry {
    const struct shape *shapes;
    int count;
};

// The version of each shape that a buffer holds. Zeroed, the buffer holds no shape.
struct shape_versions {
    uint64_t of[MOST_SHAPES];
};

// The next shape that the buffer lacks, which the caller must then copy, or NULL.
static inline const struct shape *next_changed_shape(const struct geometry *geometry,
                                                     struct shape_versions *versions)
{
    for (int i = 0; i < geometry->count; i++) {
        if (geometry->shapes[i].bytes > 0 && versions->of[i] != geometry->shapes[i].version) {
            versions->of[i] = geometry->shapes[i].version;
            return &geometry->shapes[i];
        }
    }
    return NULL;
}
