// The built-in scene's shapes, in one list of vertices and one of indices.
#pragma once

#include <stdint.h>

#include <cglm/types.h>

enum mesh {
    MESH_COLUMN, // Hexagonal, with corners at a radius of 1, hanging down from its origin.
    MESH_KNOT,
    MESH_BATON, // Along y.
    MESH_BEAD,  // A sphere of radius 1.
    MESH_COUNT,
};

struct vertex {
    vec3 position;
    vec3 normal;
};

struct range {
    uint32_t first, count;
};

#define MAX_VERTICES 4096
#define MAX_INDICES (6 * MAX_VERTICES)

struct meshes {
    struct vertex vertices[MAX_VERTICES];
    uint16_t indices[MAX_INDICES]; // Anticlockwise from outside.
    uint32_t vertex_count, index_count;
    struct range index_ranges[MESH_COUNT];
};

// Fills a zeroed struct.
void meshes_build(struct meshes *meshes);
