// Colour arithmetic, and reading and writing RGBA16F images.
#pragma once

#include <cuda_fp16.h>

#include "params.h"

constexpr unsigned whole_warp = 0xffffffff;

__device__ inline float3 operator+(float3 a, float3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

__device__ inline float3 operator*(float3 a, float scale)
{
    return {a.x * scale, a.y * scale, a.z * scale};
}

__device__ inline float3 grey(float value)
{
    return {value, value, value};
}

__device__ inline float3 rgb(float4 pixel)
{
    return {pixel.x, pixel.y, pixel.z};
}

__device__ inline float dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename Function> __device__ float3 each(float3 colour, Function function)
{
    return {function(colour.x), function(colour.y), function(colour.z)};
}

// fmaxf drops a NaN, so every value comes out as light that half precision can hold.
__device__ inline float3 sanitised(float3 colour)
{
    return each(colour, [](float value) { return fminf(fmaxf(value, 0.0f), HALF_MAX); });
}

__device__ inline bool contains(const kernel_image &image, int x, int y)
{
    return x < image.size.width && y < image.size.height;
}

__device__ inline int2 clamp_to(const kernel_image &image, int x, int y)
{
    return {min(max(x, 0), image.size.width - 1), min(max(y, 0), image.size.height - 1)};
}

__device__ inline float4 load(const kernel_image &surface, int x, int y)
{
    const ushort4 bits = surf2Dread<ushort4>(surface.handle, x * int(sizeof(ushort4)), y);
    const auto widen = [](unsigned short half) { return __half2float(__ushort_as_half(half)); };
    return {widen(bits.x), widen(bits.y), widen(bits.z), widen(bits.w)};
}

__device__ inline void store(const kernel_image &surface, int x, int y, float3 colour)
{
    const auto narrow = [](float value) {
        return __half_as_ushort(__float2half_rn(fminf(value, HALF_MAX)));
    };
    const ushort4 bits = {narrow(colour.x), narrow(colour.y), narrow(colour.z), 0};
    surf2Dwrite(bits, surface.handle, x * int(sizeof(ushort4)), y);
}
