// Contrast-adaptive sharpening, after AMD's FidelityFX CAS: a pixel is pushed away from its four
// neighbours, by less the nearer they already are to black or white.
//
// It needs its neighbours developed, so a block develops a tile into shared memory and sharpens
// that. Developing the rim twice is 18% more arithmetic; a pass of its own would be 133% more
// memory traffic, and would sharpen the rounding in between.
#include "develop.cuh"
#include "lut.cuh"

constexpr int rows = DEVELOP_ROWS_PER_THREAD;
constexpr int tile_width = SHARPEN_TILE_WIDTH + 2;
constexpr int tile_height = SHARPEN_TILE_HEIGHT + 2;
static_assert(SHARPEN_TILE_HEIGHT % 2 == 0 && rows % 2 == 0, "a thread's first row is an odd one");

// Green stands for brightness, so that one weight serves all three channels.
__device__ static float3 sharpened(float3 centre, const float3 (&around)[4], float sharpness)
{
    const auto &[up, down, left, right] = around;
    const float low = fminf(fminf(fminf(up.y, down.y), fminf(left.y, right.y)), centre.y);
    const float high = fmaxf(fmaxf(fmaxf(up.y, down.y), fmaxf(left.y, right.y)), centre.y);
    const float room = fminf(low, 1 - high) / fmaxf(high, SHARPEN_DARKEST);
    const float weight = -sqrtf(room) / (8 - 3 * sharpness);
    return (centre + (up + down + left + right) * weight) * (1 / (1 + 4 * weight));
}

// A neighbour that is more transparent than the centre differs from it by that much less.
__device__ static float3 weighed(float3 neighbour, float weight, float3 centre, float centre_weight)
{
    const float share = weight < centre_weight ? weight / centre_weight : 1;
    return neighbour * share + centre * (1 - share);
}

// Develops the column to linear light, from 0 to 1.
__device__ static void develop(Column<rows> &column, const develop_params &p)
{
    if (column.x < p.split) {
        column.read(p.original);
    } else {
        expose_and_tone_map(column, p);
        if (p.curves.entries || p.cube.entries)
            column.apply(
                [&](float3 light) { return srgb_decoded(looked_up(p, srgb_encoded(light))); });
    }
    column.apply(saturated);
}

template <typename Sampler> __device__ static void sharpen_tile(const develop_params &p)
{
    __shared__ float3 tile[tile_height][tile_width];
    const int i = threadIdx.x;
    const int first_j = threadIdx.y * rows;
    Column<rows> column;
    column.x = blockIdx.x * SHARPEN_TILE_WIDTH + i - 1;
    column.top = blockIdx.y * SHARPEN_TILE_HEIGHT + first_j - 1;

    read_with_bloom<Sampler, 1>(column, p);
    develop(column, p);
#pragma unroll
    for (int row = 0; row < rows; row++)
        tile[first_j + row][i] = column.colours[row];
    __syncthreads();

    if (i == 0 || i == tile_width - 1)
        return;
    // At the frame's edge, a pixel is its own neighbour.
    const int left = column.x > 0 ? i - 1 : i;
    const int right = column.x + 1 < p.output.size.width ? i + 1 : i;
#pragma unroll
    for (int row = 0; row < rows; row++) {
        const int j = first_j + row;
        const int y = column.top + row;
        if (j == 0 || j == tile_height - 1)
            continue;
        const int up = y > 0 ? j - 1 : j;
        const int down = y + 1 < p.output.size.height ? j + 1 : j;
        float3 colour = column.colours[row];
        float3 around[] = {tile[up][i], tile[down][i], tile[j][left], tile[j][right]};
        if (p.weights.handle) {
            const int2 steps[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
#pragma unroll
            for (int n = 0; n < 4; n++)
                around[n] =
                    weighed(around[n], weight_at(p.weights, column.x + steps[n].x, y + steps[n].y),
                            colour, weight_at(p.weights, column.x, y));
        }
        if (column.x >= p.split)
            colour = sharpened(colour, around, p.sharpness);
        write_pixel(p.output, column.x, y, srgb_encoded(colour), column.alphas[row]);
    }
}

SAMPLING_KERNELS(sharpen, (DEVELOP_BLOCK_WIDTH * DEVELOP_BLOCK_HEIGHT), develop_params,
                 sharpen_tile)
