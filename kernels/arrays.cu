// The kernels that run arrays.h and compose.h.
#include "compose.h"

extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) take_image(const take_image_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.target.size.width && y < p.target.size.height)
        take_pixel(&p, x, y);
}

extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) compose(const compose_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= p.frame.size.width || y >= p.frame.size.height)
        return;
    const unsigned long long bits = composed_pixel(&p, x, y);
    if (p.source.is_light)
        surf2Dwrite(bits, p.frame.handle, x * int(sizeof bits), y);
    else
        ((uint32_t *)p.rows)[size_t(y) * p.frame.size.width + x] = uint32_t(bits);
}

extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) flatten(const flatten_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.frame.size.width && y < p.frame.size.height)
        flatten_pixel(&p, x, y);
}

// The grid may be of any size: each thread takes every so many. The header starts as zeros.
extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK)
    take_geometry(const take_geometry_params p)
{
    const uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t threads = gridDim.x * blockDim.x;
    double origin[3];
    uint32_t bounds[6] = {};
    find_origin(&p, origin);
    for (uint32_t i = first; i < p.vertex_count; i += threads)
        take_vertex(&p, i, origin, bounds);
    for (uint32_t i = first; i < p.triangle_count; i += threads)
        take_triangle(&p, i);

    for (int axis = 0; axis < 3 && first == 0; axis++)
        p.target->origin[axis] = origin[axis];
#pragma unroll
    for (int side = 0; side < 6; side++) {
        for (int apart = 16; apart > 0; apart /= 2)
            bounds[side] = max(bounds[side], __shfl_xor_sync(0xffffffff, bounds[side], apart));
        if (threadIdx.x % 32 == 0 && bounds[side] > p.target->bounds[side])
            atomicMax(&p.target->bounds[side], bounds[side]);
    }
}
