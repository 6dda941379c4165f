// From linear light to the display in one pass: bloom mix, exposure, tone mapping, sRGB encoding.
// The frame is read once and written once, which is the least that any effect can cost.
//
// Exposure comes before bloom in the chain, but both are linear, so it is applied after the mix.
// Bloom then does not depend on the meter, and no exposed copy of the frame is ever stored.
#include "sampler.cuh"
#include "tonemap.cuh"

constexpr int rows = DEVELOP_ROWS_PER_THREAD;
static_assert(rows % 2 == 0, "a thread's first row starts a row of the bloom");

// Adding 2^23 leaves the rounded integer in the float's low bits. A conversion instruction would
// queue for the same slow unit as the logarithms and exponentials.
__device__ static uint32_t to_byte(float value)
{
    return __float_as_uint(__saturatef(value) * 255 + 8388608.0f);
}

__device__ static uint32_t to_srgb_byte(float light)
{
    return to_byte(light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f);
}

__device__ static uint32_t encode(float3 colour, float alpha)
{
    const uint32_t red_green = __byte_perm(to_srgb_byte(colour.x), to_srgb_byte(colour.y), 0x40);
    const uint32_t blue_alpha = __byte_perm(to_srgb_byte(colour.z), to_byte(alpha), 0x40);
    return __byte_perm(red_green, blue_alpha, 0x5410);
}

template <typename Mapper> __device__ static void map_all(float3 (&colours)[rows], Mapper mapper)
{
#pragma unroll
    for (float3 &colour : colours)
        colour = mapper(colour);
}

// Every thread takes the same branch, and takes it once for all its pixels. A switch, or a chain
// of tests for equality, becomes a jump table in constant memory, which the inline path may not
// have.
__device__ static void tone_map(float3 (&colours)[rows], tonemap choice)
{
    if (choice < TONEMAP_AGX)
        choice < TONEMAP_ACES ? map_all(colours, neutral) : map_all(colours, aces);
    else if (choice < TONEMAP_NONE)
        choice < TONEMAP_REINHARD ? map_all(colours, agx) : map_all(colours, reinhard);
}

// A thread takes several rows, to keep that many reads in flight and to share its set-up.
template <typename Sampler> __device__ static void develop_rows(const develop_params &p)
{
    const int x = blockIdx.x * DEVELOP_BLOCK_WIDTH + threadIdx.x;
    const int top = (blockIdx.y * DEVELOP_BLOCK_HEIGHT + threadIdx.y) * rows;
    if (!contains(p.output, x, top))
        return;

    float4 pixels[rows];
    float3 glow[rows] = {};
#pragma unroll
    for (int row = 0; row < rows; row++)
        pixels[row] = load(p.input, x, min(top + row, p.input.size.height - 1));
    if (p.bloom.handle) {
#pragma unroll
        for (int row = 0; row < rows; row++)
            glow[row] = Sampler{p.bloom}({0, top / 2}, (x + 0.5f) / 2, (row + 0.5f) / 2);
    }

    const auto *metered = reinterpret_cast<const exposure *>(p.exposure);
    const float stops = metered ? metered->stops : p.exposure_stops;
    const bool has_effects = x >= p.split;
    const float gain = exp2f(has_effects ? stops : 0);
    const float bloom = has_effects ? p.bloom_strength : 0;
    float3 colours[rows];
#pragma unroll
    for (int row = 0; row < rows; row++)
        colours[row] =
            sanitised(rgb(pixels[row])) * (gain * (1 - bloom)) + glow[row] * (gain * bloom);

    if (has_effects)
        tone_map(colours, p.tonemap);

#pragma unroll
    for (int row = 0; row < rows; row++) {
        if (top + row < p.output.size.height)
            surf2Dwrite(encode(colours[row], pixels[row].w), p.output.handle,
                        x * int(sizeof(uint32_t)), top + row);
    }
}

SAMPLING_KERNELS(develop, (DEVELOP_BLOCK_WIDTH * DEVELOP_BLOCK_HEIGHT), develop_params,
                 develop_rows)
