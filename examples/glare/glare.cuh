// Lens glare: every bright pixel is spread over a star a thousand pixels wide. That is a
// convolution, which cuFFT turns into one multiplication a pixel.
#pragma once

#include <baton/view.h>
#include <cuda_fp16.h>
#include <cufft.h>

#define TRY(call)                 \
    if (const int error = (call)) \
    return error

constexpr int reach = 512; // The star's radius. The planes have this margin, so none wraps round.
constexpr float threshold = 1.5f; // Only light above this glares.

// Eight rays and a halo. Red, with its longer waves, is bent further than blue.
__host__ __device__ inline float star(float x, float y, int channel)
{
    const float radius = hypotf(x, y), bent = radius * (0.85f + 0.15f * channel);
    const float off_ray = radius * sinf(4 * atan2f(y, x) + 1) / 4;
    const float rays = expf(-off_ray * off_ray / 3) * (1.3f + 0.35f * cosf(bent / 14)) / (8 + bent);
    const float fade = fmaxf(1 - radius / reach, 0);
    return (0.008f * rays + 0.6f / powf(60 + bent * bent, 1.5f)) * fade * fade;
}

// A thread for each value of three planes, which are red, green and blue.
template <typename Function> __global__ void for_each(int2 size, Function function)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, channel = blockIdx.z;
    if (x < size.x)
        function(x, y, channel, (size_t(channel) * size.y + y) * size.x + x);
}

struct Glare {
    int2 size = {}, spectrum_size = {};
    float *planes = nullptr;
    cufftComplex *spectrum = nullptr, *star_spectrum = nullptr;
    cufftHandle forward = -1, back = -1; // No plan, which is safe to destroy.

    template <typename Function>
    static int launch(int2 over, cudaStream_t stream, Function function)
    {
        for_each<<<dim3(over.x / 256 + 1, over.y, 3), 256, 0, stream>>>(over, function);
        return cudaGetLastError();
    }

    void release()
    {
        cudaFree(planes), cudaFree(spectrum), cudaFree(star_spectrum);
        cufftDestroy(forward), cufftDestroy(back);
        *this = {};
    }

    int resize(int2 padded, cudaStream_t stream)
    {
        release();
        spectrum_size = {padded.x / 2 + 1, padded.y};
        const size_t bytes = 3 * sizeof *spectrum * spectrum_size.x * padded.y;
        int sides[] = {padded.y, padded.x};
        TRY(cudaMalloc(&planes, bytes) || cudaMalloc(&spectrum, bytes) ||
            cudaMalloc(&star_spectrum, bytes));
        TRY(cufftPlanMany(&forward, 2, sides, nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, 3));
        TRY(cufftPlanMany(&back, 2, sides, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, 3));
        // The star is centred on the origin, and divided by the size, since cuFFT does not
        // normalise.
        TRY(launch(padded, stream, [=, planes = planes] __device__(int x, int y, int c, size_t i) {
            planes[i] = star(x < reach ? x : x - padded.x, y < reach ? y : y - padded.y, c) /
                        (padded.x * padded.y);
        }));
        size = padded;
        return cufftSetStream(forward, stream) || cufftExecR2C(forward, planes, star_spectrum);
    }

    int add_to(half *rgba, int width, int height, cudaStream_t stream)
    {
        const auto pad = [](int side) { return (max(side, reach) + reach + 255) / 256 * 256; };
        if (size.x != pad(width) || size.y != pad(height))
            TRY(resize({pad(width), pad(height)}, stream));
        const Glare g = *this;

        TRY(launch(size, stream, [=] __device__(int x, int y, int c, size_t i) {
            const float light = x < width && y < height ? float(rgba[4 * (y * width + x) + c]) : 0;
            g.planes[i] = fmaxf(light - threshold, 0);
        }));
        TRY(cufftSetStream(forward, stream) || cufftExecR2C(forward, planes, spectrum));
        TRY(launch(spectrum_size, stream, [=] __device__(int, int, int, size_t i) {
            g.spectrum[i] = cuCmulf(g.spectrum[i], g.star_spectrum[i]);
        }));
        TRY(cufftSetStream(back, stream) || cufftExecC2R(back, spectrum, planes));
        return launch(size, stream, [=] __device__(int x, int y, int c, size_t i) {
            if (x < width && y < height)
                rgba[4 * (y * width + x) + c] += __float2half(g.planes[i]);
        });
    }
};
