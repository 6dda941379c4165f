// A user's arrays, converted for a view. C and CUDA C++ both compile these functions, each of which
// does one element, so the host and the kernels of arrays.cu cannot disagree.
#pragma once

#include <math.h>
#include <string.h>

#include "params.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define ON_EITHER __device__ static inline
#define half_to_float(bits) __half2float(__ushort_as_half(bits))
#define half_from_float(value) __half_as_ushort(__float2half(value))
// Many threads set a mark to the same value. Looking first spares them from queueing to write it.
#define SET_MARK(mark, value) ((mark) == (value) ? (void)0 : (void)((mark) = (value)))
#else
#include "reference/encoding.h"
#define SET_MARK(mark, value)                              \
    (__atomic_load_n(&(mark), __ATOMIC_RELAXED) == (value) \
         ? (void)0                                         \
         : __atomic_store_n(&(mark), value, __ATOMIC_RELAXED))
#define ON_EITHER static inline
#endif

// In the order of baton_view_type.
enum element_type {
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT16,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT64,
    ELEMENT_UINT8,
    ELEMENT_BOOL,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64,
    ELEMENT_TYPE_COUNT,
};

struct strided_array {
    const char *data;
    int64_t strides[3]; // In bytes.
    enum element_type type;
    int element_bytes;
    int channels; // The size of its last dimension.
};

enum {
    ARRAY_BLOCK_WIDTH = 64,
    ARRAY_BLOCK_HEIGHT = 4,
    ARRAY_BLOCK = ARRAY_BLOCK_WIDTH * ARRAY_BLOCK_HEIGHT,
};

// Elements ----------------------------------------------------------------------------------------

ON_EITHER uint64_t bits_at(const struct strided_array *array, int64_t i, int64_t j, int64_t k)
{
    const char *at =
        array->data + i * array->strides[0] + j * array->strides[1] + k * array->strides[2];
    const int bytes = array->element_bytes;
    if (((uintptr_t)at & (uintptr_t)(bytes - 1)) == 0 && bytes > 1)
        return bytes == 4   ? *(const uint32_t *)at
               : bytes == 2 ? *(const uint16_t *)at
                            : *(const uint64_t *)at;
    uint64_t bits = 0;
    for (int byte = 0; byte < bytes; byte++)
        bits |= (uint64_t)(uint8_t)at[byte] << 8 * byte;
    return bits;
}

ON_EITHER float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ON_EITHER double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// A byte's 255 is 1.
ON_EITHER float value_at(const struct strided_array *array, int64_t i, int64_t j, int64_t k)
{
    const uint64_t bits = bits_at(array, i, j, k);
    switch (array->type) {
    case ELEMENT_FLOAT32:
        return float_of((uint32_t)bits);
    case ELEMENT_FLOAT16:
        return half_to_float((uint16_t)bits);
    case ELEMENT_BFLOAT16:
        return float_of((uint32_t)bits << 16);
    case ELEMENT_FLOAT64:
        return (float)double_of(bits);
    case ELEMENT_UINT8:
        return (float)bits / 255;
    default:
        return bits != 0 ? 1.0f : 0.0f;
    }
}

// One channel is grey, and with no alpha it is opaque.
ON_EITHER float channel_at(const struct strided_array *array, int64_t i, int64_t j, int channel)
{
    if (channel == 3 && array->channels < 4)
        return 1;
    return value_at(array, i, j, array->channels == 1 ? 0 : channel);
}

// fmaxf drops a NaN.
ON_EITHER uint32_t bytes_at(const struct strided_array *array, int64_t i, int64_t j)
{
    uint32_t bytes = 0;
    for (int c = 0; c < 4; c++)
        bytes |= (uint32_t)rintf(fminf(fmaxf(channel_at(array, i, j, c), 0), 1) * 255) << 8 * c;
    return bytes;
}

ON_EITHER uint64_t half_at(float value, int channel)
{
    return (uint64_t)half_from_float(fminf(fmaxf(value, 0), HALF_MAX)) << 16 * channel;
}

// Images ------------------------------------------------------------------------------------------

// Compact rows of RGBA8 in sRGB, or of linear RGBA16F.
struct stored_image {
    void *pixels;
    struct kernel_size size;
    bool is_light;
    bool has_transparency; // Otherwise its alpha is carried along, but hides nothing.
};

// Which kinds of alpha an image has. A mark is set by writing the image's serial number to it, so
// that it never needs clearing.
struct alpha_marks {
    uint64_t above_zero, below_one;
};

struct take_image_params {
    struct strided_array source;
    struct stored_image target;
    struct alpha_marks *marks; // NULL unless it has four channels.
    uint64_t serial;
};

ON_EITHER void take_pixel(const struct take_image_params *p, int x, int y)
{
    const size_t index = (size_t)y * (size_t)p->target.size.width + (size_t)x;
    float alpha = 0;
    if (p->target.is_light) {
        alpha = fminf(fmaxf(channel_at(&p->source, y, x, 3), 0), 1);
        uint64_t halves = half_at(alpha, 3);
        for (int c = 0; c < 3; c++)
            halves |= half_at(channel_at(&p->source, y, x, c), c);
        ((uint64_t *)p->target.pixels)[index] = halves;
    } else {
        const uint32_t bytes = ((uint32_t *)p->target.pixels)[index] = bytes_at(&p->source, y, x);
        alpha = bytes >> 24 == 255 ? 1 : (float)(bytes >> 24) / 255;
    }
    if (p->marks && alpha > 0)
        SET_MARK(p->marks->above_zero, p->serial);
    if (p->marks && alpha < 1)
        SET_MARK(p->marks->below_one, p->serial);
}

// Geometry ----------------------------------------------------------------------------------------

// It is stored as this, then the vertices, and then three uint32_t for each triangle.
struct geometry_header {
    double origin[3]; // What has been taken from each position, so that a float can hold the rest.
    // The most of x, y and z, and then of their negatives, as ordered_bits gives them. They start
    // as 0, and stay so if no position is finite.
    uint32_t bounds[6];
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
    struct geometry_header *target;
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
                           uint32_t bounds[6])
{
    float at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = p->positions.type == ELEMENT_FLOAT64
                       ? (float)(double_of(bits_at(&p->positions, i, 0, axis)) - origin[axis])
                       : value_at(&p->positions, i, 0, axis);
    struct stored_vertex vertex = {NAN, NAN, NAN,
                                   p->colours.data ? bytes_at(&p->colours, i, 0) | 0xffu << 24 : 0};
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
