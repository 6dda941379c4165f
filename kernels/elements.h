// The elements of a user's array. C and CUDA C++ both compile this, and the headers that are built
// on it, so the host and the kernels of arrays.cu cannot disagree.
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
    ELEMENT_INT8,
    ELEMENT_INT16,
    ELEMENT_UINT16,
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

// `at` must be aligned to `bytes`.
ON_EITHER void store_bits(char *at, int bytes, uint64_t bits)
{
    if (bytes == 4)
        *(uint32_t *)at = (uint32_t)bits;
    else if (bytes == 2)
        *(uint16_t *)at = (uint16_t)bits;
    else if (bytes == 8)
        *(uint64_t *)at = bits;
    else
        *(uint8_t *)at = (uint8_t)bits;
}

ON_EITHER double number_of(enum element_type type, uint64_t bits)
{
    switch (type) {
    case ELEMENT_FLOAT32:
        return float_of((uint32_t)bits);
    case ELEMENT_FLOAT16:
        return half_to_float((uint16_t)bits);
    case ELEMENT_BFLOAT16:
        return float_of((uint32_t)bits << 16);
    case ELEMENT_FLOAT64:
        return double_of(bits);
    case ELEMENT_BOOL:
        return bits != 0;
    case ELEMENT_INT8:
        return (int8_t)bits;
    case ELEMENT_INT16:
        return (int16_t)bits;
    case ELEMENT_INT32:
        return (int32_t)bits;
    case ELEMENT_INT64:
        return (double)(int64_t)bits;
    default:
        return (double)bits;
    }
}

ON_EITHER double element_at(const struct strided_array *array, int64_t i, int64_t j, int64_t k)
{
    return number_of(array->type, bits_at(array, i, j, k));
}

ON_EITHER bool is_integer_type(enum element_type type)
{
    return type > ELEMENT_FLOAT64 && type != ELEMENT_BOOL;
}

// What is white, or opaque, unless a range says otherwise.
ON_EITHER float full_scale_of(enum element_type type)
{
    return type == ELEMENT_UINT16 ? 65535.0f : is_integer_type(type) ? 255.0f : 1.0f;
}
