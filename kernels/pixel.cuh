// Colour arithmetic, and reading and writing RGBA16F images.
#pragma once

#include <cuda_fp16.h>

#include "overlap.cuh"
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

__device__ inline float4 with_alpha(float3 colour, float alpha)
{
    return {colour.x, colour.y, colour.z, alpha};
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

__device__ inline float3 saturated(float3 colour)
{
    return each(colour, [](float value) { return __saturatef(value); });
}

__device__ inline bool contains(const kernel_image &image, int x, int y)
{
    return x < image.size.width && y < image.size.height;
}

__device__ inline int2 clamp_to(const kernel_image &image, int x, int y)
{
    return {min(max(x, 0), image.size.width - 1), min(max(y, 0), image.size.height - 1)};
}

// A pixel as it is stored: four halves.
using Packed = uint2;

__device__ inline Packed packed(float4 pixel)
{
    const auto pair = [](float low, float high) {
        const half2 both = __floats2half2_rn(low, high);
        return reinterpret_cast<const uint32_t &>(both);
    };
    return {pair(pixel.x, pixel.y), pair(pixel.z, pixel.w)};
}

__device__ inline float4 unpacked(Packed pixel)
{
    const float2 red_green = __half22float2(reinterpret_cast<const half2 &>(pixel.x));
    const float2 blue_alpha = __half22float2(reinterpret_cast<const half2 &>(pixel.y));
    return {red_green.x, red_green.y, blue_alpha.x, blue_alpha.y};
}

// Clamps two halves to HALF_MAX by comparing their bits, so neither may be negative or a NaN.
__device__ inline uint32_t finite_pair(uint32_t halves)
{
    return __vminu2(halves, 0x7bff7bff);
}

// `sanitised`, for two halves at once.
__device__ inline uint32_t sanitised_pair(uint32_t halves)
{
    return finite_pair(halves &
                       __hgt2_mask(reinterpret_cast<const half2 &>(halves), half2{0.f, 0.f}));
}

// A read beyond an edge gives the nearest pixel.
__device__ inline Packed load_packed(const kernel_image &surface, int x, int y)
{
    const int2 at = clamp_to(surface, x, y);
    return surf2Dread<Packed>(surface.handle, at.x * int(sizeof(Packed)), at.y);
}

__device__ inline float4 load(const kernel_image &surface, int x, int y)
{
    return unpacked(load_packed(surface, x, y));
}

// Reads the weights that alpha.cu made. A frame that has none is opaque.
__device__ inline float weight_at(const kernel_image &weights, int x, int y)
{
    return weights.handle ? load(weights, x, y).x : 1;
}

// Rounding may have taken a mean of finite light just past what half precision holds.
__device__ inline Packed packed_light(float3 colour, float alpha = 0)
{
    return packed(
        with_alpha(each(colour, [](float value) { return fminf(value, HALF_MAX); }), alpha));
}

// A store past the right or bottom edge does nothing.
__device__ inline void store(const kernel_image &surface, int x, int y, Packed pixel)
{
    if (contains(surface, x, y))
        surf2Dwrite(pixel, surface.handle, x * int(sizeof pixel), y);
}

// A 32-byte sector of an image holds 2x2 pixels, so a warp that stores a row sends twice the
// sectors, half empty. Here, pairs of lanes swap their lower pixels, and each store is of whole
// squares.
//
// The whole warp must call this function, with a column to a lane, from an even x and y. `margin`
// lanes at each side have nothing to store.
__device__ inline void store_two_rows(const kernel_image &surface, int x, int y, Packed upper,
                                      Packed lower, int margin = 0)
{
    const int lane = threadIdx.x % 32;
    const Packed swapped = {__shfl_xor_sync(whole_warp, lower.x, 2),
                            __shfl_xor_sync(whole_warp, lower.y, 2)};
#pragma unroll
    for (int pair = 0; pair <= 2; pair += 2) {
        const bool is_own = (lane & 2) == pair;
        const int owner = is_own ? lane : lane ^ 2;
        if (owner >= margin && owner < 32 - margin)
            store(surface, x + owner - lane, is_own ? y : y + 1, is_own ? upper : swapped);
    }
}
