#include "encoding.h"

#include <math.h>
#include <string.h>

#include "effects.h"

// Shifting a half's exponent and mantissa into a float's leaves only the exponent's bias to mend,
// which one multiplication does for normal and subnormal values alike.
#define MANTISSA_SHIFT 13
#define BIAS_RATIO 0x1p112f

#define HALF_SIGN 0x8000u
#define HALF_INFINITY 0x7c00u

float half_to_float(uint16_t half)
{
    const uint32_t magnitude = half & ~HALF_SIGN;
    float value;
    if (magnitude >= HALF_INFINITY) {
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    } else {
        const uint32_t bits = magnitude << MANTISSA_SHIFT;
        memcpy(&value, &bits, sizeof value);
        value *= BIAS_RATIO;
    }
    return half & HALF_SIGN ? -value : value;
}

uint16_t half_from_float(float value)
{
    if (isnan(value))
        return 0;
    const float scaled = fminf(fabsf(value), HALF_MAX) / BIAS_RATIO;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    const uint32_t rounded = (bits + (1u << (MANTISSA_SHIFT - 1))) >> MANTISSA_SHIFT;
    return (uint16_t)(rounded | (value < 0 ? HALF_SIGN : 0));
}

float srgb_encode(float light)
{
    return light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

float srgb_decode(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}
