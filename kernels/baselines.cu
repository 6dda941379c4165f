// What the benchmark measures against: the least that an effect can cost, and loads of any size.
#include "pixel.cuh"

constexpr int threads = BASELINE_BLOCK_WIDTH * BASELINE_BLOCK_HEIGHT;

// One read and one write of the frame, with several reads in flight and next to no arithmetic.
extern "C" __global__ void __launch_bounds__(threads) memory_floor(const floor_params p)
{
    constexpr int rows = FLOOR_ROWS_PER_THREAD;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows;
    if (!contains(p.output, x, top))
        return;

    uint2 pixels[rows];
#pragma unroll
    for (int row = 0; row < rows; row++)
        pixels[row] = surf2Dread<uint2>(p.input.handle, x * int(sizeof(uint2)),
                                        min(top + row, p.input.size.height - 1));
#pragma unroll
    for (int row = 0; row < rows; row++) {
        const uint32_t high_bytes = __byte_perm(pixels[row].x, pixels[row].y, 0x7531);
        if (top + row < p.output.size.height)
            surf2Dwrite(high_bytes, p.output.handle, x * int(sizeof(uint32_t)), top + row);
    }
}

// Arithmetic for its own sake. It counts steps and does not watch a clock, which would run on while
// the GPU served another context.
//
// The kernel blacks out a pixel whose depth, normal and motion make no sense, so the picture is
// unchanged only if those three images arrived.
extern "C" __global__ void __launch_bounds__(threads) synthetic_load(const synthetic_load_params p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (!contains(p.input, x, y))
        return;

    const int offset = x * int(sizeof(uint2));
    const float depth = surf2Dread<float>(p.depth.handle, x * int(sizeof(float)), y);
    const float3 normal = rgb(load(p.normal, x, y));
    const float4 motion =
        unpacked({surf2Dread<uint32_t>(p.motion.handle, x * int(sizeof(half2)), y), 0});
    const bool makes_sense = depth > 0 && fabsf(dot(normal, normal) - !isinf(depth)) < 0.01f &&
                             isfinite(motion.x + motion.y);
    const uint2 pixel = makes_sense ? surf2Dread<uint2>(p.input.handle, offset, y) : uint2{};

    float work = x;
#pragma unroll 16
    for (uint32_t step = 0; step < p.steps; step++)
        work = work * 0.75f + 1;
    if (work >= 0) // Always, but the compiler must do the work to find out.
        surf2Dwrite(pixel, p.input.handle, offset, y);
}

// Work that competes with the frames. Each thread advances its own random number generator, so the
// host can work out what every state should be after any number of waves.
extern "C" __global__ void __launch_bounds__(WAVE_BLOCK) wave(const wave_params p)
{
    volatile uint32_t *state =
        reinterpret_cast<uint32_t *>(p.states) + blockIdx.x * WAVE_BLOCK + threadIdx.x;
    uint32_t value = *state;
    for (int part = 0; part < WAVE_PARTS; part++) {
#pragma unroll 16
        for (uint32_t step = 0; step < p.steps; step++)
            value = value * p.multiplier + 1;
        *state = value;
    }
}
