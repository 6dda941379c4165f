// Memory as kernels and copies reach it.
#pragma once

#include <cuda.h>

#include "stand_in/handles.h"
#include "stand_in/objects.h"

struct array {
    struct object object;
    char *bytes;
    size_t width, height, layers;
    size_t pixel_bytes, row_bytes, layer_bytes;
    bool has_surfaces;
    CUarray_format format; // Of one from OpenGL.
    struct usage *usage;   // Its own, or that of what it is part of.
    struct usage own_usage;
};

// A surface or a texture. Its array may go first, as one from OpenGL does.
struct view {
    struct object object;
    uintptr_t array;
};

// What a device pointer points into. Its handle is its address, which is one on the host.
struct range {
    struct object object;
    size_t bytes;
    struct usage *usage;
    struct usage own_usage;
    bool is_accessible;
    struct payload *payload; // If it is mapped from Vulkan's memory, whose parts have the usages.
};

// These give the bytes, once they have checked that it is the stream's turn. In a Vulkan command
// buffer there is no stream, and nothing is checked.
char *array_touch(struct array *array, struct agent *stream);
void *range_touch(uintptr_t address, size_t bytes, struct agent *stream);

// Between an array's first layers and packed rows.
void array_read(const struct array *array, size_t layers, void *packed);
void array_write(const struct array *array, size_t layers, const void *packed);

// NULL if those bytes are in no allocation.
struct range *range_around(uintptr_t address, size_t bytes);
