// Bilinear reads, clamped at the edges, at a position in texels: edges are at whole numbers.
// The position is `origin` and an offset. Where taps share an origin and have constant offsets,
// the compiler can see which texels they have in common.
//
// The texture unit does the reads wherever it can. In a Vulkan command buffer, it can only with the
// kernels of wide_handles.cu, which are built for one chip.
#pragma once

#include "pixel.cuh"

struct TextureSampler {
    const kernel_image &image;

    __device__ float3 operator()(int2 origin, float dx, float dy) const
    {
        return rgb(tex2D<float4>(image.handle, (origin.x + dx) / image.size.width,
                                 (origin.y + dy) / image.size.height));
    }
};

struct SurfaceSampler {
    const kernel_image &image;

    __device__ float3 operator()(int2 origin, float dx, float dy) const
    {
        // The texture unit's weights have 8 bits. Rounding alike makes both samplers agree.
        const int2 fixed = {int(rintf(dx * 256)) - 128, int(rintf(dy * 256)) - 128};
        const int2 first = {fixed.x >> 8, fixed.y >> 8};
        const float2 share = {(fixed.x & 255) / 256.f, (fixed.y & 255) / 256.f};

        const auto texel = [&](int i, int j) {
            return rgb(load(image, origin.x + (first.x + i), origin.y + (first.y + j)));
        };
        const auto row = [&](int j) { return texel(0, j) * (1 - share.x) + texel(1, j) * share.x; };
        return row(0) * (1 - share.y) + row(1) * share.y;
    }
};

// Makes two kernels of body<Sampler>(params): NAME, and NAME_on_surfaces for where there are no
// textures. A single kernel with a branch would always hold the registers that surfaces need.
#define SAMPLING_KERNELS(name, threads, params, body)                                        \
    extern "C" __global__ void __launch_bounds__(threads) name(const params p)               \
    {                                                                                        \
        take_turn();                                                                         \
        body<TextureSampler>(p);                                                             \
    }                                                                                        \
    extern "C" __global__ void __launch_bounds__(threads) name##_on_surfaces(const params p) \
    {                                                                                        \
        take_turn();                                                                         \
        body<SurfaceSampler>(p);                                                             \
    }
