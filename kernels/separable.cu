// The box and the Gaussian, which are each a filter across and then one down. A warp does both in
// its registers if the radius is small, so the frame is read once and written once. A wide margin
// would cost more than that saves, so a large radius takes a launch for each axis.
#include "bands.cuh"
#include "develop.cuh"

constexpr int threads = 32 * BLUR_WARPS;

// Those beyond the radius count for nothing, so they are not read.
__device__ static bool is_needed(const blur_params &p, int tile, int tile_count)
{
    return max(-1 - tile, tile - tile_count) * side < p.radius;
}

// Its lines are rows, or else columns.
template <bool IsAcross> __device__ static Tile read_tile(const blur_params &p, int start, int line)
{
    const auto read = [&](int along) {
        return IsAcross ? load_packed(p.source, along, line) : load_packed(p.source, line, along);
    };
    return tile_of(read(start + place_of(0)), read(start + place_of(1)));
}

// Results in this order have, on the other axis, the places that read_tile gives.
__device__ static int interleaved(int i)
{
    return i / 2 + i % 2 * 4;
}

// Gives finish(column, pixel) this lane's two columns of results, with a row from each tile.
template <int Rows, int Reach, typename Finish>
__device__ static void filter_into_columns(const blur_params &p, const Band<Reach> &band,
                                           const Tile *tiles, int left, int top, Finish finish)
{
    Sums sums[Rows / 2];
    __syncwarp(); // The split may have parted the lanes.
#pragma unroll
    for (int i = 0; i < Rows / 2; i++)
        sums[i] = band(&tiles[2 * i]);
#pragma unroll
    for (int pixel = 0; pixel < 2; pixel++) {
        Column<Rows, side> column = {left + place_of(pixel), top + own_line()};
#pragma unroll
        for (int row = 0; row < Rows; row++)
            column.colours[row] = sums[row / 2].at(row % 2, pixel) * p.centre_weight;
        finish(column, pixel);
    }
}

extern "C" __global__ void __launch_bounds__(threads) blur_both_ways(const blur_params p)
{
    constexpr int reach = BLUR_SMALL_RADIUS / side, rows = BLUR_PATCH_HEIGHT / side;
    const int left = (blockIdx.x * BLUR_WARPS + threadIdx.y) * 2 * side;
    const int top = blockIdx.y * BLUR_PATCH_HEIGHT;
    const int pair = 2 * place_of(0);
    const Band<reach> across(p, place_of(0), place_of(1), interleaved(own_line()));
    const Band<reach> down(p, pair, pair + 1, own_line());
    take_turn();

    Tile strips[2][rows + 2 * reach] = {};
#pragma unroll
    for (int row = -reach; row < rows + reach; row++) {
        Tile tiles[across.tile_count] = {};
#pragma unroll
        for (int i = -reach; i < 2 + reach; i++) {
            if (is_needed(p, row, rows) && is_needed(p, i, 2))
                tiles[reach + i] =
                    read_tile<true>(p, left + i * side, top + row * side + own_line());
        }
        const Sums sums = across(tiles);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            Tile &tile = strips[i][reach + row] = tiles[reach + i]; // Its alpha stays.
#pragma unroll
            for (int c = 0; c < 3; c++) {
                const float *sum = &sums.channels[c][2 * i];
                tile.channels[c] =
                    finite_pair(packed({sum[0] * p.centre_weight, sum[1] * p.centre_weight}).x);
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 2; i++)
        filter_into_columns<rows>(
            p, down, strips[i], left + i * side, top, [&](auto &column, int pixel) {
#pragma unroll
                for (int row = 0; row < rows; row++)
                    column.alphas[row] = alpha_of(strips[i][reach + row], pixel);
                store_or_develop(column, p);
            });
}

// A warp takes a stretch of eight lines.
template <bool IsAcross> __device__ static void blur_one_way(const blur_params &p)
{
    constexpr int reach = BLUR_MAX_RADIUS / side, length = BLUR_STRETCH / side, part = 4;
    const int start = (IsAcross ? blockIdx.x : blockIdx.y) * BLUR_STRETCH;
    const int first_line = ((IsAcross ? blockIdx.y : blockIdx.x) * BLUR_WARPS + threadIdx.y) * side;
    const Band<reach> band(p, place_of(0), place_of(1), own_line());
    take_turn();

    Tile tiles[length + 2 * reach] = {};
#pragma unroll
    for (int i = -reach; i < length + reach; i++) {
        if (is_needed(p, i, length))
            tiles[reach + i] =
                read_tile<IsAcross>(p, start + i * side, first_line + interleaved(own_line()));
    }

    // Across, a column is really a row.
    const auto finish = [&](Column<part, side> &run, int) {
#pragma unroll
        for (int i = 0; i < part; i++) {
            const int along = run.top + i * side;
            const int2 at = IsAcross ? int2{along, run.x} : int2{run.x, along};
            run.alphas[i] = load(p.source, at.x, at.y).w;
            if (IsAcross)
                store(p.target, at.x, at.y, packed_light(run.colours[i], run.alphas[i]));
        }
        if (!IsAcross)
            store_or_develop(run, p);
    };
#pragma unroll
    for (int i = 0; i < length; i += part)
        filter_into_columns<part>(p, band, &tiles[i], first_line, start + i * side, finish);
}

extern "C" __global__ void __launch_bounds__(threads) blur_across(const blur_params p)
{
    blur_one_way<true>(p);
}

extern "C" __global__ void __launch_bounds__(threads) blur_down(const blur_params p)
{
    blur_one_way<false>(p);
}
