// Bilinear reads, clamped at the edges, at a position in texels: edges are at whole numbers.
//
// The texture unit does them wherever it can. In a Vulkan command buffer it cannot: from Hopper on,
// nvcc's code ignores the sampler in a texture's handle, and gets nearest texels that wrap around.
#pragma once

#include "pixel.cuh"

struct TextureSampler {
    const kernel_image &image;

    __device__ float3 operator()(float x, float y) const
    {
        return rgb(tex2D<float4>(image.handle, x / image.size.width, y / image.size.height));
    }
};

struct SurfaceSampler {
    const kernel_image &image;

    __device__ float3 operator()(float x, float y) const
    {
        // The texture unit's weights have 8 bits. Rounding alike keeps the two in step.
        const int fixed_x = __float2int_rn(x * 256) - 128;
        const int fixed_y = __float2int_rn(y * 256) - 128;
        return mix(fixed_x >> 8, fixed_y >> 8, (fixed_x & 255) / 256.f, (fixed_y & 255) / 256.f);
    }

    // On a corner, the weights are known when compiling.
    __device__ float3 operator()(int x, int y) const
    {
        return mix(x - 1, y - 1, 0.5f, 0.5f);
    }

    __device__ float3 mix(int left, int top, float right_share, float lower_share) const
    {
        const int2 from = clamp_to(image, left, top);
        const int2 to = clamp_to(image, left + 1, top + 1);
        const auto row = [&](int y) {
            return rgb(load(image, from.x, y)) * (1 - right_share) +
                   rgb(load(image, to.x, y)) * right_share;
        };
        return row(from.y) * (1 - lower_share) + row(to.y) * lower_share;
    }
};

// Makes two kernels of body<Sampler>(params): NAME, and NAME_on_surfaces for where there are no
// textures. One kernel that branched would hold the second's registers all the time.
#define SAMPLING_KERNELS(name, threads, params, body)                                        \
    extern "C" __global__ void __launch_bounds__(threads) name(const params p)               \
    {                                                                                        \
        body<TextureSampler>(p);                                                             \
    }                                                                                        \
    extern "C" __global__ void __launch_bounds__(threads) name##_on_surfaces(const params p) \
    {                                                                                        \
        body<SurfaceSampler>(p);                                                             \
    }
