// Tone mappers: linear light in, linear light for the display out. The caller clamps to [0, 1].
#pragma once

#include "pixel.cuh"

struct Matrix {
    float3 rows[3];

    __device__ float3 operator*(float3 colour) const
    {
        return {dot(rows[0], colour), dot(rows[1], colour), dot(rows[2], colour)};
    }
};

// Khronos PBR Neutral: colours are kept as they are until they near white.
__device__ inline float3 neutral(float3 colour)
{
    const float lowest = fminf(colour.x, fminf(colour.y, colour.z));
    colour = colour + grey(lowest <= 0.08f ? (6.25f * lowest - 1) * lowest : -0.04f);
    const float peak = fmaxf(colour.x, fmaxf(colour.y, colour.z));
    if (peak <= 0.76f)
        return colour;
    const float new_peak = 1 - 0.0576f / (peak - 0.52f);
    const float saturation = 1 / (0.15f * (peak - new_peak) + 1);
    return colour * (saturation * new_peak / peak) + grey(new_peak * (1 - saturation));
}

// Stephen Hill's fit of the ACES reference and output transforms.
__device__ inline float3 aces(float3 colour)
{
    constexpr Matrix to_aces = {{{0.59719f, 0.35458f, 0.04823f},
                                 {0.07600f, 0.90834f, 0.01566f},
                                 {0.02840f, 0.13383f, 0.83777f}}};
    constexpr Matrix to_display = {{{1.60475f, -0.53108f, -0.07367f},
                                    {-0.10208f, 1.10813f, -0.00605f},
                                    {-0.00327f, -0.07276f, 1.07602f}}};
    return to_display * each(to_aces * colour, [](float v) {
               return (v * (v + 0.0245786f) - 0.000090537f) /
                      (v * (0.983729f * v + 0.432951f) + 0.238081f);
           });
}

// Troy Sobotka's AgX, in Benjamin Wrensch's polynomial form.
__device__ inline float3 agx(float3 colour)
{
    constexpr Matrix inset = {{{0.842479f, 0.078434f, 0.079224f},
                               {0.042328f, 0.878469f, 0.079166f},
                               {0.042376f, 0.078434f, 0.879143f}}};
    constexpr Matrix outset = {{{1.1968791f, -0.0980213f, -0.0990301f},
                                {-0.0528965f, 1.1519027f, -0.0989610f},
                                {-0.0529721f, -0.0980439f, 1.1510737f}}};
    const float3 curved = each(inset * colour, [](float v) {
        const float t = __saturatef((log2f(fmaxf(v, 1e-10f)) + 12.47393f) * (1 / 16.5f));
        const float high_terms = ((15.5f * t - 40.14f) * t + 31.96f) * t - 6.868f;
        return ((high_terms * t + 0.4298f) * t + 0.1191f) * t - 0.00232f;
    });
    // The curve dips below zero at black.
    return each(outset * curved, [](float v) { return powf(fmaxf(v, 0.0f), 2.2f); });
}

__device__ inline float3 reinhard(float3 colour)
{
    return each(colour, [](float v) { return v / (1 + v); });
}
