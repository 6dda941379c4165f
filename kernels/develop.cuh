// The steps from linear light to the display. They work on a thread's few pixels in registers, so
// whichever kernel is last can do them without another pass over the frame.
#pragma once

#include "sampler.cuh"
#include "tonemap.cuh"

// A thread's pixels, one under another and `Step` apart. A column may overhang the frame. With
// several pixels, a thread keeps that many reads in flight, and sets up once for all of them.
template <int Rows, int Step = 1> struct Column {
    int x, top;
    float3 colours[Rows];
    float alphas[Rows];

    __device__ void read(const kernel_image &surface)
    {
#pragma unroll
        for (int row = 0; row < Rows; row++) {
            const float4 pixel = load(surface, x, top + row * Step);
            colours[row] = sanitised(rgb(pixel));
            alphas[row] = pixel.w;
        }
    }

    template <typename Function> __device__ void apply(Function function)
    {
#pragma unroll
        for (int row = 0; row < Rows; row++)
            colours[row] = function(colours[row]);
    }
};

__device__ inline float3 srgb_encoded(float3 colour)
{
    return each(colour, [](float light) {
        return __saturatef(light <= 0.0031308f ? 12.92f * light
                                               : 1.055f * powf(light, 1 / 2.4f) - 0.055f);
    });
}

__device__ inline float3 srgb_decoded(float3 colour)
{
    return each(colour, [](float value) {
        return value <= 0.04045f ? value * (1 / 12.92f)
                                 : powf(value * (1 / 1.055f) + 0.055f / 1.055f, 2.4f);
    });
}

// `Parity` is 1 for an odd top row. As a constant, it shows the compiler which texels rows share.
template <typename Sampler, int Parity, int Rows>
__device__ void read_with_bloom(Column<Rows> &column, const develop_params &p)
{
    float3 glow[Rows] = {};
    if (p.bloom.handle) {
#pragma unroll
        for (int row = 0; row < Rows; row++)
            glow[row] = Sampler{p.bloom}({0, column.top >> 1}, (column.x + 0.5f) / 2,
                                         (Parity + row + 0.5f) / 2);
    }
    column.read(p.source);
#pragma unroll
    for (int row = 0; row < Rows; row++)
        column.colours[row] =
            column.colours[row] * (1 - p.bloom_strength) + glow[row] * p.bloom_strength;
}

// Exposure comes before bloom in the chain, but both are linear, so it can follow the mix. Bloom
// then does not depend on the meter, and no exposed copy of the frame is ever stored.
template <int Rows, int Step>
__device__ void expose(Column<Rows, Step> &column, const develop_params &p)
{
    const auto *metered = reinterpret_cast<const exposure *>(p.exposure);
    const float gain = exp2f(metered ? metered->stops : p.exposure_stops);
    column.apply([&](float3 colour) { return colour * gain; });
}

template <int Rows, int Step>
__device__ void expose_and_tone_map(Column<Rows, Step> &column, const develop_params &p)
{
    expose(column, p);

    // Every thread takes the same branch, and takes it once for all its pixels. A switch, or a
    // chain of tests for equality, becomes a jump table in constant memory, which the inline path
    // may not have.
    if (p.tonemap < TONEMAP_AGX)
        p.tonemap < TONEMAP_ACES ? column.apply(neutral) : column.apply(aces);
    else if (p.tonemap < TONEMAP_NONE)
        p.tonemap < TONEMAP_REINHARD ? column.apply(agx) : column.apply(reinhard);
}

// `value` is from 0 to 1. Adding 2^23 leaves the rounded integer in the float's low bits. A
// conversion instruction would queue for the same slow unit as the logarithms and exponentials.
__device__ inline uint32_t to_byte(float value)
{
    return __float_as_uint(value * 255 + 8388608.0f);
}

__device__ inline void write_pixel(const kernel_image &output, int x, int y, float3 encoded,
                                   float alpha)
{
    const uint32_t red_green = __byte_perm(to_byte(encoded.x), to_byte(encoded.y), 0x40);
    const uint32_t blue_alpha = __byte_perm(to_byte(encoded.z), to_byte(__saturatef(alpha)), 0x40);
    if (contains(output, x, y))
        surf2Dwrite(__byte_perm(red_green, blue_alpha, 0x5410), output.handle,
                    x * int(sizeof(uint32_t)), y);
}

// `grade` takes an sRGB-encoded colour, and returns one.
template <int Rows, int Step, typename Grade>
__device__ void develop_and_write(Column<Rows, Step> &column, const develop_params &p, Grade grade)
{
    if (column.x < p.split) {
        column.read(p.original);
        column.apply(srgb_encoded);
    } else {
        expose_and_tone_map(column, p);
        column.apply([&](float3 colour) { return grade(srgb_encoded(colour)); });
    }
#pragma unroll
    for (int row = 0; row < Rows; row++)
        write_pixel(p.output, column.x, column.top + row * Step, column.colours[row],
                    column.alphas[row]);
}

__device__ inline float3 ungraded(float3 colour)
{
    return colour;
}

// A blur's last step: stores the column, or with no target, develops it into the output.
template <int Rows, int Step>
__device__ void store_or_develop(Column<Rows, Step> &column, const blur_params &p)
{
    if (!p.target.handle)
        return develop_and_write(column, p.develop, ungraded);
#pragma unroll
    for (int row = 0; row < Rows; row++)
        store(p.target, column.x, column.top + row * Step,
              packed_light(column.colours[row], column.alphas[row]));
}
