// The kernels that run arrays.h and compose.h.
#include "arrays.h"
#include "compose.h"

// Comparing with *most first spares most warps from queueing for the atomic.
__device__ static void raise_to_warps_most(uint64_t *most, unsigned long long key)
{
    for (int apart = 16; apart > 0; apart /= 2)
        key = max(key, __shfl_xor_sync(0xffffffff, key, apart));
    if (threadIdx.x % 32 == 0 && key > *most)
        atomicMax((unsigned long long *)most, key);
}

// The grid has a row of blocks for each image. A row may be of any length, as threads stride by it.
extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) take_images(const take_images_params p)
{
    const uint32_t pixels = p.size.width * p.size.height;
    survey own = {}, *all = &p.surveys[blockIdx.y];
    for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels;
         i += gridDim.x * blockDim.x)
        take_pixel(&p, blockIdx.y, i, &own);

    raise_to_warps_most(&all->highest, own.highest);
    raise_to_warps_most(&all->lowest_inverted, own.lowest_inverted);
    for (int apart = 16; apart > 0; apart /= 2) {
        own.clipped_count += __shfl_xor_sync(0xffffffff, own.clipped_count, apart);
        own.alphas |= __shfl_xor_sync(0xffffffff, own.alphas, apart);
    }
    if (threadIdx.x % 32 == 0 && own.clipped_count > 0)
        atomicAdd(&all->clipped_count, own.clipped_count);
    if (threadIdx.x % 32 == 0 && own.alphas & ~all->alphas)
        atomicOr(&all->alphas, own.alphas);
}

extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) compose(const compose_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= p.frame.size.width || y >= p.frame.size.height)
        return;
    const unsigned long long bits = composed_pixel(&p, x, y);
    if (p.is_light)
        surf2Dwrite(bits, p.frame.handle, x * int(sizeof bits), y);
    else
        ((uint32_t *)p.rows)[size_t(y) * p.frame.size.width + x] = uint32_t(bits);
}

extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK) flatten(const flatten_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.composed.frame.size.width && y < p.composed.frame.size.height)
        flatten_pixel(&p, x, y);
}

// Launched as one block, and only if the shape needs an origin.
extern "C" __global__ void __launch_bounds__(SAMPLE_SIZE)
    sample_geometry(const take_geometry_params p)
{
    take_sample(&p, threadIdx.x);
    __syncthreads();
    offer_as_origin(&p, threadIdx.x);
}

// The grid may be of any size, as each thread strides by it through the vertices and the elements.
extern "C" __global__ void __launch_bounds__(ARRAY_BLOCK)
    take_geometry(const take_geometry_params p)
{
    const uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t threads = gridDim.x * blockDim.x;
    const scale colours = scale_in_use(p.scale, &p.target->colours);
    if (!needs_origin(&p) && first < SAMPLE_SIZE)
        take_sample_with_no_origin(&p, first);
    for (uint32_t i = first; i < p.vertex_count; i += threads)
        take_vertex(&p, i, &colours);
    for (uint32_t i = first; i < p.element_count; i += threads)
        take_element(&p, i);
}
