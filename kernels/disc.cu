// Disc blur, as a lens out of focus gives: the mean of the pixels within a radius.
//
// A disc is 2R + 1 bars side by side, and they only grow from its rim to its centre. So each thread
// grows the bar in its own column, and at each height passes it through shared memory to the two
// discs that have a bar of that height there. A pixel takes 4R additions, not pi R^2, in one pass.
// Prefix sums would do as well, but they subtract, so a highlight's rounding would show in shadows.
//
//               |
//         | | | | | | |          a step: grow the bar to its height at this distance,
//       | | | | x | | | |        then add those at x - distance and x + distance
//         | | | | | | |
//               |
#include "develop.cuh"

constexpr int rows = DISC_ROWS_PER_THREAD;

// A sum for each of a thread's rows. Aligned, it crosses shared memory in three wide accesses.
struct __align__(16) Sums {
    float3 of_row[rows];
};

__device__ static float3 light_of(Packed pixel)
{
    return rgb(unpacked({sanitised_pair(pixel.x), sanitised_pair(pixel.y)}));
}

// The bars round a thread's rows. Their ends overlap, so growing all of them takes only two reads.
struct Bars {
    const kernel_image &source;
    int x, top;
    int reach = 0;
    Sums sums;
    float3 upper_ends[rows], lower_ends[rows];
    Packed next_above, next_below; // Read a step early, to hide the latency.

    __device__ Bars(const kernel_image &source, const Column<rows> &centre)
        : source(source), x(centre.x), top(centre.top)
    {
#pragma unroll
        for (int row = 0; row < rows; row++)
            sums.of_row[row] = upper_ends[row] = lower_ends[row] = centre.colours[row];
        read_ahead();
    }

    __device__ void read_ahead()
    {
        next_above = load_packed(source, x, top - reach - 1);
        next_below = load_packed(source, x, top + rows + reach);
    }

    __device__ void grow()
    {
#pragma unroll
        for (int i = 1; i < rows; i++) {
            upper_ends[rows - i] = upper_ends[rows - i - 1];
            lower_ends[i - 1] = lower_ends[i];
        }
        upper_ends[0] = light_of(next_above);
        lower_ends[rows - 1] = light_of(next_below);
        reach++;
        read_ahead();
#pragma unroll
        for (int row = 0; row < rows; row++)
            sums.of_row[row] = sums.of_row[row] + upper_ends[row] + lower_ends[row];
    }
};

__device__ static void add(Column<rows> &discs, Sums bars)
{
#pragma unroll
    for (int row = 0; row < rows; row++)
        discs.colours[row] = discs.colours[row] + bars.of_row[row];
}

extern "C" __global__ void __launch_bounds__(DISC_BLOCK_WIDTH, 3) disc(const blur_params p)
{
    __shared__ Sums shared_bars[DISC_BLOCK_WIDTH];
    const int own = threadIdx.x;
    const int radius = p.radius;
    const bool has_output = own >= radius && own < DISC_BLOCK_WIDTH - radius;
    take_turn();

    Column<rows> column;
    column.x = blockIdx.x * (DISC_BLOCK_WIDTH - 2 * radius) + own - radius;
    column.top = blockIdx.y * rows;
    column.read(p.source);
    Bars bars(p.source, column);
    column.apply([](float3) { return float3{}; });

    int distance = radius;
    const auto cannot_grow = [&] {
        return distance * distance + (bars.reach + 1) * (bars.reach + 1) > radius * radius;
    };
    const auto pass_bars_on = [&] {
        shared_bars[own] = bars.sums;
        __syncthreads();
#pragma unroll 1
        do {
            if (has_output) {
                add(column, shared_bars[own - distance]);
                add(column, shared_bars[own + distance]);
            }
            distance--;
        } while (cannot_grow());
        __syncthreads();
    };
    // Unrolled until the bars' ends are back in the same registers, so that none is moved.
    while (bars.reach < radius) {
#pragma unroll
        for (int turn = 0; turn < rows && bars.reach < radius; turn++) {
            if (cannot_grow())
                pass_bars_on();
            bars.grow();
        }
    }

    add(column, bars.sums);
    column.apply([&](float3 sum) { return sum * p.centre_weight; });
    if (has_output)
        store_or_develop(column, p);
}
