#include "fog.h"

__global__ void fog(cudaSurfaceObject_t colour, cudaSurfaceObject_t depth, struct settings settings)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= settings.size.width || y >= settings.size.height)
        return;

    bool is_far;
    if (settings.depth == VK_FORMAT_D16_UNORM) {
        const unsigned short value = surf2Dread<unsigned short>(depth, x * 2, y);
        surf2Dwrite((unsigned short)~value, depth, x * 2, y);
        is_far = value > 0x7fff;
    } else {
        const float value = surf2Dread<float>(depth, x * 4, y);
        surf2Dwrite(1 - value, depth, x * 4, y);
        is_far = value > 0.5f;
    }
    if (is_far)
        surf2Dwrite(fog_tint(settings.colour, surf2Dread<unsigned>(colour, x * 4, y)), colour,
                    x * 4, y);
}

bool launch_fog(CUsurfObject colour, CUsurfObject depth, struct settings settings)
{
    const dim3 grid((settings.size.width + 15) / 16, (settings.size.height + 15) / 16);
    fog<<<grid, dim3(16, 16)>>>(colour, depth, settings);
    return cudaGetLastError() == cudaSuccess;
}
