// Auto exposure: a histogram of log luminance with its tails trimmed, whose mean is exposed to
// middle grey. The method is Alex Tardif's and Bruno Opsenica's; the trim and rates are Bevy's.
//
// It is one launch. Each block bins a row of the grid in shared memory and adds that to the global
// histogram; whichever block finishes last reads the histogram, clears it for the next frame, and
// moves the exposure. The CPU never sees the value.
#include "pixel.cuh"

constexpr int bins_per_lane = METER_BINS / 32;
static_assert(METER_BINS % 32 == 0 && METER_BINS <= METER_GRID, "warps and blocks share them out");

// The pixel in the middle of a cell, when `pixels` are divided among `cells`.
__device__ static int cell_centre(int cell, int cells, int pixels)
{
    return (2 * cell + 1) * pixels / (2 * cells);
}

// Sharing a sample between two bins keeps a flat picture from jumping at a bin's edge. Whole
// weights make the sum the same in whatever order the atomics land.
__device__ static void add_sample(uint32_t *bins, float3 colour, float coverage)
{
    const float luminance = dot(colour, {0.2126f, 0.7152f, 0.0722f});
    if (luminance == 0)
        return;
    const float position = (log2f(luminance) - METER_LOWEST_STOP) / METER_STOPS_PER_BIN;
    const int bin = min(max(int(position), 0), METER_BINS - 2);
    const uint32_t weight = __float2uint_rn(coverage * METER_SAMPLE_WEIGHT);
    const uint32_t upper_weight = __float2uint_rn(__saturatef(position - bin) * weight);
    atomicAdd(&bins[bin], weight - upper_weight);
    atomicAdd(&bins[bin + 1], upper_weight);
}

// The sum over this lane and those below it.
__device__ static float warp_running_sum(float value)
{
    for (int distance = 1; distance < 32; distance *= 2) {
        const float below = __shfl_up_sync(whole_warp, value, distance);
        if (int(threadIdx.x) >= distance)
            value += below;
    }
    return value;
}

__device__ static float warp_sum(float value)
{
    return __shfl_sync(whole_warp, warp_running_sum(value), 31);
}

// One warp runs this. The counts stay within 2^24, so floats hold them.
__device__ static float take_target_stops(meter_histogram *histogram)
{
    const int first_bin = bins_per_lane * threadIdx.x;
    float counts[bins_per_lane];
    float own = 0;
#pragma unroll
    for (int i = 0; i < bins_per_lane; i++) {
        counts[i] = atomicExch(&histogram->bins[first_bin + i], 0);
        own += counts[i];
    }
    const float end = warp_running_sum(own);
    const float total = __shfl_sync(whole_warp, end, 31);
    if (total == 0)
        return 0;

    // The mean bin of the samples from share `low` to share `high`, in order from dark to bright.
    const auto mean_between = [&](float low, float high, float lowest_bin) {
        float start = end - own;
        float moment = 0;
#pragma unroll
        for (int i = 0; i < bins_per_lane; start += counts[i++]) {
            const float kept = fminf(start + counts[i], high * total) - fmaxf(start, low * total);
            moment += fmaxf(kept, 0.0f) * fmaxf(first_bin + i, lowest_bin);
        }
        return warp_sum(moment) / ((high - low) * total);
    };
    const float highlights = mean_between(1 - 2 * METER_TRIM, 1 - METER_TRIM, 0);
    const float mean_bin = mean_between(METER_TRIM, 1 - METER_TRIM,
                                        highlights - METER_DEPTH_STOPS / METER_STOPS_PER_BIN);
    return log2f(METER_MIDDLE_GREY) - (METER_LOWEST_STOP + mean_bin * METER_STOPS_PER_BIN);
}

__device__ static exposure adapted(exposure now, float target, float step_seconds)
{
    if (!now.started)
        return {target, 1};
    const float rate = target < now.stops ? METER_RATE_TO_BRIGHT : METER_RATE_TO_DARK;
    return {now.stops + (target - now.stops) * (1 - expf(-rate * step_seconds)), 1};
}

extern "C" __global__ void __launch_bounds__(METER_GRID) meter(const meter_params p)
{
    __shared__ uint32_t bins[METER_BINS];
    __shared__ bool is_last_block;
    auto *histogram = reinterpret_cast<meter_histogram *>(p.histogram);
    const int thread = threadIdx.x;

    if (p.is_independent)
        let_next_launch_start();
    else
        take_turn();

    if (thread < METER_BINS)
        bins[thread] = 0;
    __syncthreads();

    const int columns = min(p.input.size.width, METER_GRID);
    if (thread < columns) {
        const int x = cell_centre(thread, columns, p.input.size.width);
        const int y = cell_centre(blockIdx.x, gridDim.x, p.input.size.height);
        add_sample(bins, sanitised(rgb(load(p.input, x, y))), weight_at(p.weights, x, y));
    }
    __syncthreads();

    if (thread < METER_BINS && bins[thread] != 0) {
        atomicAdd(&histogram->bins[thread], bins[thread]);
        __threadfence(); // The counts must land before this block is counted as done.
    }
    __syncthreads();

    if (thread == 0) // atomicInc wraps to zero, ready for the next frame.
        is_last_block = atomicInc(&histogram->blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();

    if (is_last_block && thread < 32) {
        __threadfence();
        const float target = take_target_stops(histogram);
        auto *state = reinterpret_cast<exposure *>(p.exposure);
        if (thread == 0)
            *state = adapted(*state, target, p.step_seconds);
        // The next launch waits only for the meter, so the meter must outlast the launch before it.
        wait_for_previous_launch();
    }
}
