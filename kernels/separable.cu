// The box and the Gaussian, which are each a filter across and then one down. A warp does both in
// its registers if the radius is small, so the frame is read once and written once. A wide margin
// would cost more than that saves, so a large radius takes a launch for each axis.
#include "bands.cuh"
#include "develop.cuh"

// A lane's two pixels of a tile. All reads are issued before any is used, so that their latencies
// overlap.
struct Pair {
    Packed first, second;
};

// A line is a row if IsAcross, and otherwise a column. The results are the `count` tiles from
// `start`. A tile that is beyond the radius from all of them has no weight, so it is not read.
template <bool IsAcross>
__device__ static Pair read_pair(const blur_params &p, int start, int tile, int count, int line)
{
    const auto read = [&](int pixel) {
        const int along = start + tile * side + place_of(pixel);
        return IsAcross ? load_packed(p.source, along, line) : load_packed(p.source, line, along);
    };
    return max(-1 - tile, tile - count) * side < p.radius ? Pair{read(0), read(1)} : Pair{};
}

// Gives finish(column) this lane's two columns of results, with a row from each of two tiles. The
// tiles' alphas must be laid out as the results are.
template <int Reach, typename Tiles, typename Finish>
__device__ static void filter_into_columns(const blur_params &p, const Band<Reach> &band,
                                           Tiles tiles, int left, int top, Finish finish)
{
    const Sums sums = band(tiles);
#pragma unroll
    for (int pixel = 0; pixel < 2; pixel++) {
        Column<2, side> column = {left + place_of(pixel), top};
#pragma unroll
        for (int row = 0; row < 2; row++) {
            column.colours[row] = sums.at(row, pixel) * p.centre_weight;
            column.alphas[row] = alpha_of(tiles(Reach + row), pixel);
        }
        finish(column);
    }
    __syncwarp(); // The split may have parted the lanes.
}

// A warp walks down a strip two tiles wide, and keeps the last rows that it has filtered across.
extern "C" __global__ void __launch_bounds__(32 * BLUR_WARPS) blur_both_ways(const blur_params p)
{
    constexpr int reach = BLUR_SMALL_RADIUS / side, count = Band<reach>::tile_count;
    const int left = (blockIdx.x * BLUR_WARPS + threadIdx.y) * 2 * side;
    const int top = blockIdx.y * p.strip_height;
    const Band<reach> across(p, place_of(0), place_of(1), interleaved(own_line()));
    const Band<reach> down(p, 2 * place_of(0), 2 * place_of(0) + 1, own_line());
    take_turn();

    Tile kept[2][count] = {};
    for (int step = -reach; step < p.strip_height / side + reach; step += 2) {
        const int y = top + step * side + own_line();
        Pair pairs[2][count];
#pragma unroll
        for (int i = 0; i < 2 * count; i++)
            pairs[i / count][i % count] =
                read_pair<true>(p, left, i % count - reach, 2, y + i / count * side);

#pragma unroll
        for (int row = 0; row < 2; row++) {
            Tile tiles[count];
#pragma unroll
            for (int i = 0; i < count; i++)
                tiles[i] = tile_of(pairs[row][i].first, pairs[row][i].second);
            const Sums sums = across([&](int i) { return tiles[i]; });
#pragma unroll
            for (int tile = 0; tile < 2; tile++) {
#pragma unroll
                for (int i = 0; i + 1 < count; i++)
                    kept[tile][i] = kept[tile][i + 1];
                kept[tile][count - 1] = sums.as_tile(tile, p.centre_weight, tiles[reach + tile]);
            }
        }

        if (step < reach)
            continue;
#pragma unroll
        for (int tile = 0; tile < 2; tile++)
            filter_into_columns(
                p, down, [&](int i) { return kept[tile][i]; }, left + tile * side, y - reach * side,
                [&](Column<2, side> &column) { store_or_develop(column, p); });
    }
}

// A block takes a stretch of eight lines. Its warps share out the reading, and then the results.
template <bool IsAcross> __device__ static void blur_one_way(const blur_params &p)
{
    constexpr int reach = BLUR_MAX_RADIUS / side, length = BLUR_STRETCH / side;
    constexpr int count = length + 2 * reach, share = count / BLUR_WARPS;
    __shared__ Tile tiles[count][32];
    const int start = (IsAcross ? blockIdx.x : blockIdx.y) * BLUR_STRETCH;
    const int first_line = (IsAcross ? blockIdx.y : blockIdx.x) * side;
    const int line = first_line + interleaved(own_line());
    take_turn();

    Pair pairs[share];
#pragma unroll
    for (int i = 0; i < share; i++)
        pairs[i] =
            read_pair<IsAcross>(p, start, i * BLUR_WARPS + threadIdx.y - reach, length, line);
    const Band<reach> band(p, place_of(0), place_of(1), own_line());
#pragma unroll
    for (int i = 0; i < share; i++) {
        Tile tile = tile_of(pairs[i].first, pairs[i].second);
        tile.channels[3] = transposed(tile.channels[3]);
        tiles[i * BLUR_WARPS + threadIdx.y][threadIdx.x] = tile;
    }
    __syncthreads();

    const auto finish = [&](Column<2, side> &run) {
        if constexpr (IsAcross) { // The column is really a row.
            store(p.target, run.top, run.x, packed_light(run.colours[0], run.alphas[0]));
            store(p.target, run.top + side, run.x, packed_light(run.colours[1], run.alphas[1]));
        } else {
            store_or_develop(run, p);
        }
    };
    for (int first = 2 * threadIdx.y; first < length; first += 2 * BLUR_WARPS)
        filter_into_columns(
            p, band, [&](int i) { return tiles[first + i][threadIdx.x]; }, first_line,
            start + first * side + own_line(), finish);
}

extern "C" __global__ void __launch_bounds__(32 * BLUR_WARPS) blur_across(const blur_params p)
{
    blur_one_way<true>(p);
}

extern "C" __global__ void __launch_bounds__(32 * BLUR_WARPS) blur_down(const blur_params p)
{
    blur_one_way<false>(p);
}
