#include "wave.h"

__global__ void wave(float2 *vertices, float time)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= COLUMNS)
        return;
    const float x = 2.0f * column / (COLUMNS - 1) - 1;
    vertices[2 * column] = {x, -1};
    vertices[2 * column + 1] = {x, wave_at(x, time)};
}

cudaError_t launch_wave(float2 *vertices, float time, cudaStream_t stream)
{
    wave<<<(COLUMNS + 255) / 256, 256, 0, stream>>>(vertices, time);
    return cudaGetLastError();
}
