// Bloom, after Jorge Jimenez (SIGGRAPH 2014): halve the frame six times with a 13-tap filter, then
// add the levels back up with a tent filter.
//
// Large levels cost bandwidth and small ones cost launches, so each direction has a kernel of each
// kind:
//
//     bloom_down    frame -> 1, 1 -> 2, 2 -> 3    a launch a level
//     bloom_tail    3 -> 4, 5 and 6               one launch, through shared memory
//     bloom_gather  6, 5, 4 and 3 -> 2            one launch, through shared memory
//     bloom_up      2 -> 1
//
// Level 1 ends as the mean of all six, which develop.cu samples.
#include "sampler.cuh"

// Sampling has already mixed a NaN or an infinity with its neighbours, so the whole tap is dropped.
__device__ static float3 if_finite(float3 tap)
{
    return each(tap, [](float value) { return value < INFINITY ? fmaxf(value, 0.0f) : 0.0f; });
}

// The 13 taps are two filters: [1 2 1] x [1 2 1] / 32 over taps at the centres of the target's
// texels, and [1 1] x [1 1] / 8 over taps at their corners. Neighbours share both kinds, so a texel
// has only two taps of its own. A warp takes a strip, a column to a lane, filters down in registers
// and across with shuffles: 3 fetches a texel instead of 13, with no shared memory or barrier.
template <typename Sampler> __device__ static void down(const bloom_step_params &p)
{
    const Sampler sample{p.source};
    constexpr int rows = BLOOM_STRIP_HEIGHT;
    const int lane = threadIdx.x;
    const int x = blockIdx.x * BLOOM_STRIP_WIDTH + lane - BLOOM_STRIP_MARGIN;
    // From the bottom up, since the rows that were written last are still in L2.
    const int top = ((gridDim.y - 1 - blockIdx.y) * BLOOM_STRIPS_PER_BLOCK + threadIdx.y) * rows;

    // Every fetch is issued before any is used, so that their latencies overlap.
    float3 centres[rows + 2];
    float3 corners[rows + 1];
#pragma unroll
    for (int row = 0; row < rows + 2; row++) {
        centres[row] = if_finite(sample({2 * x, 2 * top}, 1, 2 * row - 1));
        if (row <= rows)
            corners[row] = if_finite(sample({2 * x, 2 * top}, 0, 2 * row));
    }

    Packed results[rows];
#pragma unroll
    for (int row = 0; row < rows; row++) {
        const float3 centre = (centres[row] + centres[row + 1] * 2 + centres[row + 2]) * (1 / 32.f);
        const float3 corner = (corners[row] + corners[row + 1]) * (1 / 8.f);
        const float3 left = each(centre, [](float v) { return __shfl_up_sync(whole_warp, v, 1); });
        const float3 right =
            each(centre + corner, [](float v) { return __shfl_down_sync(whole_warp, v, 1); });
        results[row] = packed_light(left + centre * 2 + corner + right);
    }
#pragma unroll
    for (int row = 0; row < rows; row += 2)
        store_two_rows(p.target, x, top + row, results[row], results[row + 1], BLOOM_STRIP_MARGIN);
}

SAMPLING_KERNELS(bloom_down, 32 * BLOOM_STRIPS_PER_BLOCK, bloom_step_params, down)

// A square of one level in shared memory. The square may overhang the level. A cell beyond the edge
// holds the nearest texel, so filters read across edges without clamping.
template <int Size> struct Tile {
    float3 cells[Size * Size];
    static constexpr int size = Size;

    __device__ float3 at(int2 origin, int x, int y) const
    {
        return cells[(y - origin.y) * Size + (x - origin.x)];
    }
};

// Calls visit(cell, texel) for this thread's share of a tile's cells.
template <int Size, typename Visit>
__device__ static void for_each_cell(const kernel_image &level, int2 origin, Visit visit)
{
    for (int cell = threadIdx.x; cell < Size * Size; cell += blockDim.x)
        visit(cell, clamp_to(level, origin.x + cell % Size, origin.y + cell / Size));
}

template <typename Sampler> __device__ static float3 down_from_image(Sampler sample, int2 texel)
{
    const auto tap = [&](int dx, int dy) {
        return sample({2 * texel.x + 1, 2 * texel.y + 1}, dx, dy);
    };
    return (tap(0, 0) + tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1)) * (1 / 8.f) +
           (tap(-2, 0) + tap(2, 0) + tap(0, -2) + tap(0, 2)) * (1 / 16.f) +
           (tap(-2, -2) + tap(2, -2) + tap(-2, 2) + tap(2, 2)) * (1 / 32.f);
}

// The same 13 taps, written out as the 6x6 texels that they cover.
template <int Size>
__device__ static float3 down_from_tile(const Tile<Size> &source, int2 origin, int2 texel)
{
    constexpr float wide[6] = {1, 1, 2, 2, 1, 1};
    constexpr float narrow[6] = {0, 2, 2, 2, 2, 0};
    float3 sum = {};
#pragma unroll
    for (int j = 0; j < 6; j++) {
#pragma unroll
        for (int i = 0; i < 6; i++)
            sum = sum + source.at(origin, 2 * texel.x - 2 + i, 2 * texel.y - 2 + j) *
                            ((wide[i] * wide[j] + narrow[i] * narrow[j]) / 128);
    }
    return sum;
}

// Writes out a tile, less the margin that belongs to neighbouring blocks.
template <int Size>
__device__ static void store_interior(const kernel_image &level, const Tile<Size> &tile,
                                      int2 origin, int margin)
{
    const int side = Size - 2 * margin;
    const int x = origin.x + margin + threadIdx.x % side;
    const int y = origin.y + margin + threadIdx.x / side;
    if (int(threadIdx.x) < side * side)
        store(level, x, y, packed_light(tile.at(origin, x, y)));
}

// A block recomputes the margins it shares with its neighbours instead of waiting for them. On
// levels this small, four times the arithmetic is cheaper than two more launches.
template <typename Sampler> __device__ static void tail(const bloom_tail_params &p)
{
    __shared__ Tile<BLOOM_TAIL_TILE> tile6;
    __shared__ Tile<2 * tile6.size + 4> tile5;
    __shared__ Tile<2 * tile5.size + 4> tile4;
    static_assert(tile4.size * tile4.size == BLOOM_TAIL_THREADS,
                  "a thread for each cell of the largest tile");
    const auto &[level4, level5, level6] = p.levels;
    const int2 origin6 = {int(blockIdx.x) * tile6.size, int(blockIdx.y) * tile6.size};
    const int2 origin5 = {2 * origin6.x - 2, 2 * origin6.y - 2};
    const int2 origin4 = {2 * origin5.x - 2, 2 * origin5.y - 2};

    for_each_cell<tile4.size>(level4, origin4, [&](int cell, int2 texel) {
        tile4.cells[cell] = down_from_image(Sampler{p.source}, texel);
    });
    __syncthreads();
    for_each_cell<tile5.size>(level5, origin5, [&](int cell, int2 texel) {
        tile5.cells[cell] = down_from_tile(tile4, origin4, texel);
    });
    __syncthreads();
    for_each_cell<tile6.size>(level6, origin6, [&](int cell, int2 texel) {
        tile6.cells[cell] = down_from_tile(tile5, origin5, texel);
    });
    __syncthreads();

    store_interior(level4, tile4, origin4, 6);
    store_interior(level5, tile5, origin5, 2);
    store_interior(level6, tile6, origin6, 0);
}

SAMPLING_KERNELS(bloom_tail, BLOOM_TAIL_THREADS, bloom_tail_params, tail)

// A tent of nine bilinear taps covers 4x4 texels of the smaller level. Along each axis they weigh
// 1 5 7 3 for an even texel, and the reverse for an odd one.
template <int Size>
__device__ static float3 up_from_tile(const Tile<Size> &source, int2 origin, int2 texel)
{
    constexpr float weights[4] = {1 / 16.f, 5 / 16.f, 7 / 16.f, 3 / 16.f};
    const int2 step = {texel.x & 1 ? -1 : 1, texel.y & 1 ? -1 : 1};
    float3 sum = {};
#pragma unroll
    for (int j = 0; j < 4; j++) {
        float3 across = {};
#pragma unroll
        for (int i = 0; i < 4; i++)
            across = across + source.at(origin, (texel.x >> 1) + (i - 2) * step.x,
                                        (texel.y >> 1) + (j - 2) * step.y) *
                                  weights[i];
        sum = sum + across * weights[j];
    }
    return sum;
}

// The origin of the tile that the tent filter needs from the next smaller level.
__device__ static int2 smaller_origin(int2 origin)
{
    return {(origin.x >> 1) - 2, (origin.y >> 1) - 2};
}

template <int Size>
__device__ static void load_tile(Tile<Size> &tile, const kernel_image &level, int2 origin)
{
    for_each_cell<Size>(level, origin, [&](int cell, int2 texel) {
        tile.cells[cell] = rgb(load(level, texel.x, texel.y));
    });
}

template <int Size, int SmallerSize>
__device__ static void add_smaller(Tile<Size> &tile, const kernel_image &level, int2 origin,
                                   const Tile<SmallerSize> &smaller)
{
    for_each_cell<Size>(level, origin, [&](int cell, int2 texel) {
        tile.cells[cell] = tile.cells[cell] + up_from_tile(smaller, smaller_origin(origin), texel);
    });
    __syncthreads();
}

// Adds levels 3 to 6 to level 2, in place. The sum is stored divided by the number of levels, so
// that it cannot overflow half precision.
extern "C" __global__ void __launch_bounds__(BLOOM_GATHER_THREADS)
    bloom_gather(const bloom_gather_params p)
{
    take_turn();
    constexpr int side = BLOOM_GATHER_TILE;
    __shared__ Tile<side / 2 + 4> tile3;
    __shared__ Tile<tile3.size / 2 + 4> tile4;
    __shared__ Tile<tile4.size / 2 + 5> tile5; // One more, as tile4 starts on an odd texel.
    __shared__ Tile<tile5.size / 2 + 4> tile6;
    const auto &[level2, level3, level4, level5, level6] = p.levels;
    const int2 origin2 = {int(blockIdx.x) * side, int(blockIdx.y) * side};
    const int2 origin3 = smaller_origin(origin2);
    const int2 origin4 = smaller_origin(origin3);
    const int2 origin5 = smaller_origin(origin4);

    constexpr int rows = side * side / BLOOM_GATHER_THREADS;
    const int x = origin2.x + threadIdx.x % side;
    const int top = origin2.y + threadIdx.x / side * rows;
    Packed own[rows];
#pragma unroll
    for (int row = 0; row < rows; row++)
        own[row] = load_packed(level2, x, top + row);
    load_tile(tile6, level6, smaller_origin(origin5));
    load_tile(tile5, level5, origin5);
    load_tile(tile4, level4, origin4);
    load_tile(tile3, level3, origin3);
    __syncthreads();

    add_smaller(tile5, level5, origin5, tile6);
    add_smaller(tile4, level4, origin4, tile5);
    add_smaller(tile3, level3, origin3, tile4);

    // Rows one under another share most of their texels, which the compiler reads once.
    Packed sums[rows];
#pragma unroll
    for (int row = 0; row < rows; row++) {
        const float3 tent = up_from_tile(tile3, origin3, {x, top + row});
        sums[row] = packed_light((rgb(unpacked(own[row])) + tent) * (1.f / BLOOM_LEVELS));
    }
#pragma unroll
    for (int row = 0; row < rows; row += 2)
        store_two_rows(level2, x, top + row, sums[row], sums[row + 1]);
}

// Adds level 2 to level 1, in place. The texture unit does much of the tent. Across, a tap placed
// between two texels in the ratio of their weights reads both: 1 with 5, and 7 with 3. Down, the
// weights 1 5 7 3 become 1 4 3 on taps at the edges between rows, which a thread's rows share.
template <typename Sampler> __device__ static void up(const bloom_step_params &p)
{
    const Sampler sample{p.source};
    constexpr int rows = BLOOM_UP_ROWS_PER_THREAD;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows;

    const int2 origin = {x / 2, top / 2};
    const float side = x & 1 ? 1 : -1;
    float3 edges[rows / 2 + 3];
#pragma unroll
    for (int i = 0; i < rows / 2 + 3; i++)
        edges[i] = sample(origin, 0.5f + side * (7 / 6.f), i - 1) * (6 / 16.f) +
                   sample(origin, 0.5f - side * (3 / 10.f), i - 1) * (10 / 16.f);

    float3 own[rows];
#pragma unroll
    for (int row = 0; row < rows; row++)
        own[row] = rgb(load(p.target, x, top + row));

#pragma unroll
    for (int row = 0; row < rows; row += 2) {
        const float3 *e = &edges[row / 2];
        const auto sum = [](float3 own, float3 tent) {
            return packed_light(own * (1.f / BLOOM_LEVELS) + tent * (1 / 8.f));
        };
        store_two_rows(p.target, x, top + row, sum(own[row], e[0] + e[1] * 4 + e[2] * 3),
                       sum(own[row + 1], e[1] * 3 + e[2] * 4 + e[3]));
    }
}

SAMPLING_KERNELS(bloom_up, (BLOOM_UP_BLOCK_WIDTH * BLOOM_UP_BLOCK_HEIGHT), bloom_step_params, up)
