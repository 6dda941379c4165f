// The user's points or triangles, as a frame is given them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct geometry {
    // Vertices and then indices, as kernels/arrays.h stores them. They are in the memory of the
    // path's GPU if it shares buffers, and otherwise in the host's.
    const void *data;
    size_t bytes;
    uint64_t version; // From 1. No frame may be in flight when it changes.
    uint32_t vertex_count, triangle_count;
    bool is_mesh;
    float point_size;
    double origin[3];
};
