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
#else
#include "reference/encoding.h"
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
    FIT_MOST_TAPS = 16, // A side. Shrinking by more than this skips some of the pixels.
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
};

struct take_image_params {
    struct strided_array source;
    struct stored_image target;
};

ON_EITHER void take_pixel(const struct take_image_params *p, int x, int y)
{
    const size_t index = (size_t)y * (size_t)p->target.size.width + (size_t)x;
    if (!p->target.is_light) {
        ((uint32_t *)p->target.pixels)[index] = bytes_at(&p->source, y, x);
        return;
    }
    uint64_t halves = 0;
    for (int c = 0; c < 4; c++)
        halves |= half_at(channel_at(&p->source, y, x, c), c);
    ((uint64_t *)p->target.pixels)[index] = halves;
}

struct fit_image_params {
    struct stored_image source;
    struct kernel_image target;        // Surface.
    struct kernel_size origin, extent; // The image's place in it.
};

ON_EITHER void add_light(const struct stored_image *image, int x, int y, float sum[4])
{
    const size_t index = (size_t)y * (size_t)image->size.width + (size_t)x;
    if (image->is_light) {
        const uint64_t halves = ((const uint64_t *)image->pixels)[index];
        for (int c = 0; c < 4; c++)
            sum[c] += half_to_float((uint16_t)(halves >> 16 * c));
        return;
    }
    const uint32_t bytes = ((const uint32_t *)image->pixels)[index];
    for (int c = 0; c < 4; c++) {
        const float value = (float)(bytes >> 8 * c & 255) / 255;
        sum[c] += c == 3              ? value
                  : value <= 0.04045f ? value / 12.92f
                                      : powf((value + 0.055f) / 1.055f, 2.4f);
    }
}

struct taps {
    int first, end, step;
};

// Those of the source's pixels that one of the target's covers, or if it is enlarged, the nearest.
ON_EITHER struct taps taps_under(int position, int target_size, int source_size)
{
    const bool is_enlarged = source_size < target_size;
    struct taps taps;
    taps.first = (2 * position + is_enlarged) * source_size / (2 * target_size);
    taps.end = is_enlarged ? taps.first + 1 : (position + 1) * source_size / target_size;
    taps.step = (taps.end - taps.first + FIT_MOST_TAPS - 1) / FIT_MOST_TAPS;
    return taps;
}

// Gives four halves. Round the image are black bars.
ON_EITHER uint64_t fitted_pixel(const struct fit_image_params *p, int x, int y)
{
    x -= p->origin.width;
    y -= p->origin.height;
    if (x < 0 || y < 0 || x >= p->extent.width || y >= p->extent.height)
        return half_at(1, 3);
    const struct taps across = taps_under(x, p->extent.width, p->source.size.width);
    const struct taps down = taps_under(y, p->extent.height, p->source.size.height);
    float sum[4] = {0, 0, 0, 0};
    float count = 0;
    for (int row = down.first; row < down.end; row += down.step) {
        for (int column = across.first; column < across.end; column += across.step, count++)
            add_light(&p->source, column, row, sum);
    }
    uint64_t halves = 0;
    for (int c = 0; c < 4; c++)
        halves |= half_at(sum[c] / count, c);
    return halves;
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
