// What a --kernel file is compiled with. It follows user_maths.cuh, and can include nothing.
//
// The file defines one function, which gives a pixel's colour in linear light:
//
//     __device__ float3 shade(float2 position, Image input, float time)
//
// `position` is the pixel's centre: (0.5, 0.5) at the top left. `time` is the scene's, in seconds.
#pragma once

// Puts a comment in the compiler's output, which survives only if the code round it is used. The
// host learns from those comments which inputs to make.
#define BATON_READS(input) asm volatile("// baton reads " #input)

namespace baton
{

// fmaxf drops a NaN, so every value comes out as light that half precision can hold.
__device__ inline float sanitised(float value)
{
    return fminf(fmaxf(value, 0.0f), 65504.0f);
}

__device__ inline float from_half(unsigned short bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

__device__ inline unsigned short to_half(float value)
{
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(sanitised(value)));
    return bits;
}

// Laid out as struct kernel_image, in params.h. A read beyond an edge gives the nearest pixel.
struct Surface {
    cudaSurfaceObject_t surface;
    int width, height;

    template <typename Texel> __device__ Texel read(int x, int y) const
    {
        return surf2Dread<Texel>(surface, min(max(x, 0), width - 1) * int(sizeof(Texel)),
                                 min(max(y, 0), height - 1));
    }

    __device__ float3 light(int x, int y) const
    {
        const ushort4 bits = read<ushort4>(x, y);
        return {sanitised(from_half(bits.x)), sanitised(from_half(bits.y)),
                sanitised(from_half(bits.z))};
    }

    __device__ float3 bilinear(float2 position) const
    {
        const float x = fminf(fmaxf(position.x - 0.5f, 0.0f), width - 1);
        const float y = fminf(fmaxf(position.y - 0.5f, 0.0f), height - 1);
        const int left = int(x), top = int(y);
        return mix(mix(light(left, top), light(left + 1, top), x - left),
                   mix(light(left, top + 1), light(left + 1, top + 1), x - left), y - top);
    }
};

// The kernel's last result. Before there is one, it is black.
struct Previous {
    Surface image;
    bool exists;

    __device__ float3 at(int x, int y) const
    {
        BATON_READS(previous);
        return exists ? image.light(x, y) : float3{};
    }

    __device__ float3 sample(float2 position) const
    {
        BATON_READS(previous);
        return exists ? image.bilinear(position) : float3{};
    }
};

} // namespace baton

// The frame as it was rendered.
struct Image : baton::Surface {
    baton::Previous previous;
    baton::Surface depths, normals, motions;
    float2 mouse;
    bool mouse_is_down;

    __device__ float2 size() const
    {
        return {float(width), float(height)};
    }

    __device__ float3 at(int x, int y) const
    {
        return light(x, y);
    }

    // At a position in pixels.
    __device__ float3 sample(float2 position) const
    {
        return bilinear(position);
    }

    __device__ float depth(int x, int y) const
    {
        BATON_READS(depth);
        return depths.read<float>(x, y);
    }

    __device__ float3 normal(int x, int y) const
    {
        BATON_READS(normal);
        const ushort4 bits = normals.read<ushort4>(x, y);
        return {baton::from_half(bits.x), baton::from_half(bits.y), baton::from_half(bits.z)};
    }

    __device__ float2 motion(int x, int y) const
    {
        BATON_READS(motion);
        const ushort2 bits = motions.read<ushort2>(x, y);
        return {baton::from_half(bits.x), baton::from_half(bits.y)};
    }
};

__device__ float3 shade(float2 position, Image input, float time);

namespace baton
{

struct Params { // As struct user_params, in params.h.
    Surface source, target, previous, depth, normal, motion;
    float step_seconds;
    int split;
    float seconds, mouse[2];
    uint32_t mouse_is_down, has_previous;
};

extern "C" __global__ void __launch_bounds__(256) user_kernel(const Params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= p.source.width || y >= p.source.height)
        return;
    const Image input = {p.source,
                         {p.previous, p.has_previous != 0},
                         p.depth,
                         p.normal,
                         p.motion,
                         {p.mouse[0], p.mouse[1]},
                         p.mouse_is_down != 0};
    const unsigned short alpha = p.source.read<ushort4>(x, y).w;
    const float3 colour = shade({x + 0.5f, y + 0.5f}, input, p.seconds);
    surf2Dwrite(ushort4{to_half(colour.x), to_half(colour.y), to_half(colour.z), alpha},
                p.target.surface, x * 8, y);
}

extern "C" __global__ void __launch_bounds__(256) keep_result(const Params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.source.width && y < p.source.height)
        surf2Dwrite(p.source.read<uint2>(x, y), p.target.surface, x * 8, y);
}

} // namespace baton
