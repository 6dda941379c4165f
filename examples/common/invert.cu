#include "invert.h"

extern "C" __global__ void invert(cudaSurfaceObject_t image)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT)
        return;
    const int offset = x * sizeof(uint32_t); // A surface's x counts bytes.
    surf2Dwrite(~surf2Dread<uint32_t>(image, offset, y), image, offset, y);
}

cudaError_t load_invert()
{
    cudaFuncAttributes unused;
    return cudaFuncGetAttributes(&unused, invert); // Asking about a kernel loads it.
}

cudaError_t launch_invert(cudaSurfaceObject_t image, cudaStream_t stream)
{
    const dim3 block(16, 16);
    const dim3 grid((WIDTH + 15) / 16, (HEIGHT + 15) / 16);
    invert<<<grid, block, 0, stream>>>(image);
    return cudaGetLastError();
}
