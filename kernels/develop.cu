// From linear light to the display in one pass: bloom mix, exposure, tone mapping, sRGB encoding,
// and the LUT. The frame is read once and written once, which is the least that any effect can
// cost.
#include "develop.cuh"
#include "lut.cuh"

constexpr int rows = DEVELOP_ROWS_PER_THREAD;
constexpr int threads = DEVELOP_BLOCK_WIDTH * DEVELOP_BLOCK_HEIGHT;
static_assert(rows % 2 == 0, "a thread's first row starts a row of the bloom");

// finish(column) gets this thread's pixels, with the bloom mixed in.
template <typename Sampler, typename Finish>
__device__ static void with_own_column(const develop_params &p, Finish finish)
{
    Column<rows> column;
    column.x = blockIdx.x * DEVELOP_BLOCK_WIDTH + threadIdx.x;
    column.top = (blockIdx.y * DEVELOP_BLOCK_HEIGHT + threadIdx.y) * rows;
    if (!contains(p.output, column.x, column.top))
        return;
    read_with_bloom<Sampler, 0>(column, p);
    finish(column);
}

// Two kernels, so that a frame with no LUT does not hold the look-up's registers.

template <typename Sampler> __device__ static void without_lut(const develop_params &p)
{
    with_own_column<Sampler>(p,
                             [&](Column<rows> &column) { develop_and_write(column, p, ungraded); });
}

template <typename Sampler> __device__ static void with_lut(const develop_params &p)
{
    with_own_column<Sampler>(p, [&](Column<rows> &column) {
        develop_and_write(column, p, [&](float3 colour) { return looked_up(p, colour); });
    });
}

// A colour outside sRGB has a part below 0, which `sanitised` leaves out. fminf drops a NaN.
__device__ static float3 below_zero(float3 colour)
{
    return each(colour, [](float value) { return fmaxf(fminf(value, 0.0f), -HALF_MAX); });
}

// Develops only as far as the tone mapper, and writes RGBA16F.
template <typename Sampler> __device__ static void as_light(const develop_params &p)
{
    with_own_column<Sampler>(p, [&](Column<rows> &column) {
#pragma unroll
        for (int row = 0; row < rows; row++)
            column.colours[row] =
                column.colours[row] + below_zero(rgb(load(p.source, column.x, column.top + row))) *
                                          (1 - p.bloom_strength);
        expose(column, p);
        column.apply([](float3 colour) {
            return each(colour, [](float value) { return fmaxf(value, -HALF_MAX); });
        });
#pragma unroll
        for (int row = 0; row < rows; row++) {
            const int y = column.top + row;
            const float alpha = p.weights.handle ? load(p.weights, column.x, y).w : 1;
            store(p.output, column.x, y, packed_light(column.colours[row], alpha));
        }
    });
}

SAMPLING_KERNELS(develop, threads, develop_params, without_lut)
SAMPLING_KERNELS(grade, threads, develop_params, with_lut)
SAMPLING_KERNELS(keep_light, threads, develop_params, as_light)
