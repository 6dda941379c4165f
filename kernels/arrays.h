// Takes a user's arrays into a view's own memory. Each function does one element.
#pragma once

#include "colours.h"

// Images ------------------------------------------------------------------------------------------

// A batch of images is surveyed, and copied with its numbers as they are.
struct take_images_params {
    struct strided_array source;
    int64_t image_stride; // In bytes.
    struct kernel_size size;
    int count;
    uint64_t floor, ceiling; // Keys, beyond which a number is clipped.
    char *copies;            // Compact. With NULL, there is only the survey.
    struct survey *surveys;  // One for each.
};

ON_EITHER void take_pixel(const struct take_images_params *p, int image, uint32_t pixel,
                          struct survey *survey)
{
    struct strided_array array = p->source;
    array.data += image * p->image_stride;
    const uint32_t width = (uint32_t)p->size.width, y = pixel / width, x = pixel % width;
    const size_t first =
        ((size_t)image * width * (size_t)p->size.height + pixel) * (size_t)array.channels;
    bool is_clipped = false;
    for (int c = 0; c < array.channels; c++) {
        const uint64_t bits = bits_at(&array, y, x, c);
        if (p->copies)
            store_bits(p->copies + (first + (size_t)c) * (size_t)array.element_bytes,
                       array.element_bytes, bits);
        const uint64_t key = key_of(number_of(array.type, bits));
        if (c == 3 || key <= key_of(-INFINITY) || key >= key_of(INFINITY))
            continue;
        survey->highest = key > survey->highest ? key : survey->highest;
        survey->lowest_inverted = ~key > survey->lowest_inverted ? ~key : survey->lowest_inverted;
        is_clipped = is_clipped || key < p->floor || key > p->ceiling;
    }
    const uint32_t alpha = as_byte(alpha_at(&array, y, x), 0);
    survey->alphas |= (alpha > 0 ? ALPHA_ABOVE_ZERO : 0) | (alpha < 255 ? ALPHA_BELOW_ONE : 0);
    survey->clipped_count += is_clipped;
}

// Geometry ----------------------------------------------------------------------------------------

// It is stored as this, then the vertices, and then three uint32_t for each triangle.
struct geometry_header {
    double origin[3]; // What has been taken from each position, so that a float can hold the rest.
    // The most of x, y and z, and then of their negatives, as ordered_bits gives them. They start
    // as 0, and stay so if no position is finite.
    uint32_t bounds[6];
    struct survey colours;
};

struct stored_vertex {
    float x, y, z;   // All NaN if any is not finite.
    uint32_t colour; // RGBA8. Its alpha is 0 if it was not given one.
};

#define NO_VERTEX UINT32_MAX
#define ORIGIN_CANDIDATES 1024

// These are given three dimensions, the middle one of size 1.
struct take_geometry_params {
    struct strided_array positions, colours, triangles;
    uint32_t vertex_count, triangle_count;
    struct scale scale;
    struct geometry_header *target; // It starts as zeros, but for its survey.
};

// As unsigned integers, these are in the floats' order.
ON_EITHER uint32_t ordered_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

ON_EITHER float from_ordered_bits(uint32_t bits)
{
    return float_of(bits >> 31 ? bits ^ 1u << 31 : ~bits);
}

// Only doubles have digits that an origin would save. It is a finite one, looked for all over,
// since a scan may begin with a whole sky of NaNs.
ON_EITHER void find_origin(const struct take_geometry_params *p, double origin[3])
{
    for (uint32_t i = 0;
         p->positions.type == ELEMENT_FLOAT64 && i < p->vertex_count && i < ORIGIN_CANDIDATES;
         i++) {
        const uint32_t candidate = (uint32_t)(i * 2654435761ull % p->vertex_count);
        for (int axis = 0; axis < 3; axis++)
            origin[axis] = double_of(bits_at(&p->positions, candidate, 0, axis));
        if (isfinite(origin[0] + origin[1] + origin[2]))
            return;
    }
    origin[0] = origin[1] = origin[2] = 0;
}

// It widens `bounds` to hold the vertex.
ON_EITHER void take_vertex(const struct take_geometry_params *p, uint32_t i, const double origin[3],
                           const struct scale *scale, uint32_t bounds[6])
{
    float at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (float)(element_at(&p->positions, i, 0, axis) - origin[axis]);
    struct stored_vertex vertex = {
        NAN, NAN, NAN, p->colours.data ? bytes_at(&p->colours, scale, i, 0) | OPAQUE : 0};
    if (isfinite(at[0]) && isfinite(at[1]) && isfinite(at[2])) {
        vertex.x = at[0], vertex.y = at[1], vertex.z = at[2];
        for (int side = 0; side < 6; side++) {
            const uint32_t reach = ordered_bits(side < 3 ? at[side] : -at[side - 3]);
            bounds[side] = reach > bounds[side] ? reach : bounds[side];
        }
    }
    ((struct stored_vertex *)(p->target + 1))[i] = vertex;
}

// A negative index has its top bit set, so it is out of range too.
ON_EITHER void take_triangle(const struct take_geometry_params *p, uint32_t i)
{
    uint32_t *indices = (uint32_t *)((struct stored_vertex *)(p->target + 1) + p->vertex_count);
    for (int corner = 0; corner < 3; corner++) {
        const uint64_t index = bits_at(&p->triangles, i, 0, corner);
        indices[3 * (size_t)i + (size_t)corner] = index < NO_VERTEX ? (uint32_t)index : NO_VERTEX;
    }
}
