// A filter along a line, as a product of matrices, for the tensor cores.
//
// Sixteen results are a band of weights times the pixels round them. One instruction takes eight of
// those pixels in each of eight lines, for the whole warp. Unlike a running sum, this never
// subtracts, so a very bright pixel leaves no rounding error in the dark pixels after it.
//
//     [w w w w w . . .]   [a]
//     [. w w w w w . .] x [b]
//     [. . w w w w w .]   ...
//
// The instruction fixes which lane holds what. A lane gives two pixels of one line, and gets one
// place in each of two lines. The output is thus laid out as input for a filter on the other axis.
#pragma once

#include "pixel.cuh"

constexpr int side = BLUR_TILE;

// 8 x 8 pixels, of which a lane has two. A word is one channel of both, as halves.
struct __align__(16) Tile {
    uint32_t channels[4];
};

// Two tiles, one after the other along the line.
struct Sums {
    float channels[3][4];

    __device__ float3 at(int tile, int pixel) const
    {
        const int i = 2 * tile + pixel;
        return {channels[0][i], channels[1][i], channels[2][i]};
    }

    // Makes a tile that is ready to be filtered along the other axis. Its alpha is `result`'s.
    __device__ Tile as_tile(int tile, float scale, Tile result) const
    {
#pragma unroll
        for (int c = 0; c < 3; c++) {
            const float *pair = &channels[c][2 * tile];
            result.channels[c] = finite_pair(packed({pair[0] * scale, pair[1] * scale}).x);
        }
        return result;
    }
};

// Where a lane's two pixels are along the line, and which line is the lane's own.
__device__ inline int place_of(int pixel)
{
    return threadIdx.x % 4 + 4 * pixel;
}

__device__ inline int own_line()
{
    return threadIdx.x / 4;
}

// Lines that are given in this order come out at the places that place_of gives.
__device__ inline int interleaved(int line)
{
    return line / 2 + line % 2 * 4;
}

// One channel of a tile, with its axes swapped as a filter swaps them.
__device__ inline uint32_t transposed(uint32_t channel)
{
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(channel));
    // movmatrix leaves the lines interleaved, so the shuffle puts them in order.
    return __shfl_sync(whole_warp, channel,
                       (own_line() % 4 * 2 + own_line() / 4) * 4 + place_of(0));
}

__device__ inline Tile tile_of(Packed first, Packed second)
{
    return {sanitised_pair(__byte_perm(first.x, second.x, 0x5410)),
            sanitised_pair(__byte_perm(first.x, second.x, 0x7632)),
            sanitised_pair(__byte_perm(first.y, second.y, 0x5410)),
            __byte_perm(first.y, second.y, 0x7632)};
}

__device__ inline float alpha_of(const Tile &tile, int pixel)
{
    const float4 both = unpacked({tile.channels[3], 0});
    return pixel == 0 ? both.x : both.y;
}

// For radii of up to `Reach` tiles.
template <int Reach> struct Band {
    static constexpr int tile_count = 2 * Reach + 2;
    uint32_t weights[tile_count + 1]; // The second tile of results has the first's, a tile later.

    // The lane holds the weights of the pixels at `first` and `second`, for the result at `result`.
    __device__ Band(const blur_params &p, int first, int second, int result)
    {
        const auto weight = [&](int distance) {
            return abs(distance) <= p.radius ? exp2f(-p.falloff * (distance * distance)) : 0;
        };
#pragma unroll
        for (int i = 0; i <= tile_count; i++) {
            const int start = (i - 1 - Reach) * side - result;
            weights[i] = packed({weight(start + first), weight(start + second)}).x;
        }
    }

    // Filters the middle two of tiles(0) to tiles(tile_count - 1). The sums are not yet divided by
    // the sum of the weights.
    template <typename Tiles> __device__ Sums operator()(Tiles tiles) const
    {
        Sums sums = {};
#pragma unroll
        for (int i = 0; i < tile_count; i++) {
            const Tile tile = tiles(i);
#pragma unroll
            for (int channel = 0; channel < 3; channel++) {
                float *sum = sums.channels[channel];
                asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                             "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                             : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                             : "r"(weights[i + 1]), "r"(weights[i]), "r"(tile.channels[channel]));
            }
        }
        return sums;
    }
};
