// How an array's numbers become colours.
#pragma once

#include "colormaps.h"

#define NOT_FINITE_COLOUR 0xff00ffu // Magenta, which none of the tables has.
#define OPAQUE 0xff000000u

struct scale {
    double low, high; // What is shown as 0 and as 1.
    double per_unit;  // 1 over their difference.
    enum colormap colormap;
    bool is_default, is_auto; // An automatic scale has no ends until scale_in_use gives them.
};

enum {
    ALPHA_ABOVE_ZERO = 1,
    ALPHA_BELOW_ONE = 2,
};

// What an image holds. It starts as zeros, and each field only grows, so threads can share one.
struct survey {
    uint64_t highest, lowest_inverted; // Keys of its finite colours. They stay 0 if it has none.
    uint32_t clipped_count;            // Of pixels.
    uint32_t alphas;                   // ALPHA_*.
};

// A number's key is an unsigned integer that sorts in the same order as the numbers do.
ON_EITHER uint64_t key_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | 1ull << 63;
}

ON_EITHER bool is_key_finite(uint64_t key)
{
    return key > key_of(-INFINITY) && key < key_of(INFINITY);
}

ON_EITHER double number_of_key(uint64_t key)
{
    return double_of(key >> 63 ? key ^ 1ull << 63 : ~key);
}

ON_EITHER struct scale scale_in_use(struct scale scale, const struct survey *survey)
{
    if (scale.is_auto) {
        scale.low = survey->highest ? number_of_key(~survey->lowest_inverted) : 0;
        scale.high = survey->highest ? number_of_key(survey->highest) : 0;
        if (scale.colormap == COLORMAP_COOLWARM) {
            scale.high = fmax(-scale.low, scale.high);
            scale.low = scale.high > 0 ? -scale.high : -1;
            scale.high = -scale.low;
        } else if (scale.high == scale.low) { // So that a mask of ones is not black.
            scale.low = fmin(scale.low, 0.0);
            scale.high = scale.low < 0 ? 0 : scale.high > 0 ? scale.high : 1;
        }
    }
    scale.per_unit = 1 / (scale.high - scale.low);
    return scale;
}

// The share may be above 1. fmaxf turns a NaN into 0.
ON_EITHER float share_of(const struct scale *scale, double number)
{
    return fmaxf((float)((number - scale->low) * scale->per_unit), 0);
}

ON_EITHER uint32_t as_byte(float share, int channel)
{
    return (uint32_t)rintf(fminf(share, 1) * 255) << 8 * channel;
}

ON_EITHER uint64_t as_half(float value, int channel)
{
    return (uint64_t)half_from_float(fminf(fmaxf(value, 0), HALF_MAX)) << 16 * channel;
}

// The scale's range does not apply to alpha.
ON_EITHER float alpha_at(const struct strided_array *array, int64_t i, int64_t j)
{
    if (array->channels < 4)
        return 1;
    const float alpha = (float)element_at(array, i, j, 3) / full_scale_of(array->type);
    return alpha > 0 ? fminf(alpha, 1) : 0; // fmaxf would keep a signalling NaN.
}

// Gives false if any of the colour's channels is not finite. One channel is grey.
ON_EITHER bool shares_at(const struct strided_array *array, const struct scale *scale, int64_t i,
                         int64_t j, float shares[3])
{
    bool is_finite = true;
    double number = 0;
    for (int c = 0; c < 3; c++) {
        if (c < array->channels)
            number = element_at(array, i, j, c);
        is_finite = is_finite && isfinite(number);
        shares[c] = share_of(scale, number);
    }
    return is_finite;
}

// RGBA8, in sRGB.
ON_EITHER uint32_t bytes_at(const struct strided_array *array, const struct scale *scale, int64_t i,
                            int64_t j)
{
    float shares[3];
    if (!shares_at(array, scale, i, j, shares))
        return NOT_FINITE_COLOUR | as_byte(alpha_at(array, i, j), 3);
    if (scale->colormap == COLORMAP_LABELS && array->element_bytes == 8 &&
        is_integer_type(array->type)) // A double cannot tell all 64-bit labels apart.
        return label_colour(bits_at(array, i, j, 0)) | OPAQUE;
    if (scale->colormap == COLORMAP_LABELS)
        return label_colour((uint64_t)llrint(fmin(fmax(element_at(array, i, j, 0), -9e18), 9e18))) |
               OPAQUE;
    if (scale->colormap != COLORMAP_GRAY)
        return mapped_colour(scale->colormap, shares[0]) | OPAQUE;
    return as_byte(shares[0], 0) | as_byte(shares[1], 1) | as_byte(shares[2], 2) |
           as_byte(alpha_at(array, i, j), 3);
}

// RGBA16F, in linear light.
ON_EITHER uint64_t halves_at(const struct strided_array *array, const struct scale *scale,
                             int64_t i, int64_t j)
{
    float shares[3];
    const bool is_finite = shares_at(array, scale, i, j, shares);
    uint64_t halves = as_half(alpha_at(array, i, j), 3);
    for (int c = 0; c < 3; c++)
        halves |= as_half(is_finite ? shares[c] : (float)(NOT_FINITE_COLOUR >> 8 * c & 1), c);
    return halves;
}
