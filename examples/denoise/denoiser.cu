#include "denoiser.h"

constexpr int reach = 2;

// Neighbours count only as far as they are on the same surface.
__device__ static float likeness(const denoiser &d, int a, int b)
{
    const float4 m = d.normal[a];
    const float4 n = d.normal[b];
    return __saturatef(m.x * n.x + m.y * n.y + m.z * n.z) *
           __saturatef(1 - fabsf(d.depth[a] - d.depth[b]));
}

__global__ void denoise(const denoiser d)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= d.width || y >= d.height)
        return;

    const int own = y * d.width + x;
    float4 sum = {}; // With the weights in w.
    for (int row = max(y - reach, 0); row <= min(y + reach, d.height - 1); row++) {
        for (int column = max(x - reach, 0); column <= min(x + reach, d.width - 1); column++) {
            const float weight = likeness(d, own, row * d.width + column);
            const float4 c = d.colour[row * d.width + column];
            sum = {sum.x + weight * c.x, sum.y + weight * c.y, sum.z + weight * c.z,
                   sum.w + weight};
        }
    }

    const float4 old = d.frames_in_history > 0 ? d.history[own] : float4{};
    const auto blend = [&](float past, float total) {
        return past + (total / sum.w - past) / (d.frames_in_history + 1);
    };
    d.history[own] = {blend(old.x, sum.x), blend(old.y, sum.y), blend(old.z, sum.z), 1};
}

cudaError_t load_denoiser()
{
    cudaFuncAttributes unused;
    return cudaFuncGetAttributes(&unused, denoise); // Asking about a kernel loads it.
}

cudaError_t launch_denoiser(denoiser *denoiser, cudaStream_t stream)
{
    const dim3 block(16, 16);
    const dim3 grid((denoiser->width + 15) / 16, (denoiser->height + 15) / 16);
    denoise<<<grid, block, 0, stream>>>(*denoiser);
    denoiser->frames_in_history++;
    return cudaGetLastError();
}
