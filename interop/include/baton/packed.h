// Packed texels, for kernels. CUDA sees each texel of these formats as one 32-bit integer:
//
//     float4 colour = baton_unpack_b10g11r11(surf2Dread<unsigned>(surface, x * 4, y));
//     surf2Dwrite(baton_pack_b10g11r11(colour), surface, x * 4, y);
//
// x is red, and w is alpha. Packing clamps to the format's range and rounds to the nearest value,
// and a NaN becomes 0. The functions run on the host too, and need nothing from the library.

#ifndef BATON_PACKED_H
#define BATON_PACKED_H

#ifndef __CUDACC_RTC__
#include <math.h>
#include <vector_types.h>
#endif

#ifdef __CUDACC__
#define BATON_PACKED_FUNCTION static inline __host__ __device__
#else
#define BATON_PACKED_FUNCTION static inline
#endif

// One channel ------------------------------------------------------------------------------------

// A float with no sign: 5 bits of exponent, above `bits` of mantissa.
BATON_PACKED_FUNCTION float baton_unpack_small_float(unsigned value, int bits)
{
    const int exponent = (int)(value >> bits & 31);
    const unsigned mantissa = value & ((1u << bits) - 1);
    if (exponent == 31)
        return mantissa ? nanf("") : ldexpf(1, 128);
    return exponent ? ldexpf((float)(mantissa | 1u << bits), exponent - 15 - bits)
                    : ldexpf((float)mantissa, -14 - bits);
}

BATON_PACKED_FUNCTION unsigned baton_pack_small_float(float value, int bits)
{
    const float clamped = fminf(fmaxf(value, 0), baton_unpack_small_float((31u << bits) - 1, bits));
    int exponent = 0;
    frexpf(fmaxf(clamped, ldexpf(1, -14)), &exponent);
    // The mantissa's leading 1 adds the rest of the exponent, as does rounding up to a power of 2.
    return ((unsigned)(exponent + 13) << bits) +
           (unsigned)rintf(ldexpf(clamped, bits + 1 - exponent));
}

BATON_PACKED_FUNCTION unsigned baton_pack_unorm(float value, float largest)
{
    return (unsigned)rintf(fminf(fmaxf(value, 0), 1) * largest);
}

// VK_FORMAT_B10G11R11_UFLOAT_PACK32 --------------------------------------------------------------

BATON_PACKED_FUNCTION float4 baton_unpack_b10g11r11(unsigned texel)
{
    const float4 colour = {baton_unpack_small_float(texel, 6),
                           baton_unpack_small_float(texel >> 11, 6),
                           baton_unpack_small_float(texel >> 22, 5), 1};
    return colour;
}

BATON_PACKED_FUNCTION unsigned baton_pack_b10g11r11(float4 colour)
{
    return baton_pack_small_float(colour.x, 6) | baton_pack_small_float(colour.y, 6) << 11 |
           baton_pack_small_float(colour.z, 5) << 22;
}

// VK_FORMAT_A2B10G10R10_UNORM_PACK32. With A2R10G10B10, x is blue --------------------------------

BATON_PACKED_FUNCTION float4 baton_unpack_a2b10g10r10(unsigned texel)
{
    const float4 colour = {(float)(texel & 1023) / 1023, (float)(texel >> 10 & 1023) / 1023,
                           (float)(texel >> 20 & 1023) / 1023, (float)(texel >> 30) / 3};
    return colour;
}

BATON_PACKED_FUNCTION unsigned baton_pack_a2b10g10r10(float4 colour)
{
    return baton_pack_unorm(colour.x, 1023) | baton_pack_unorm(colour.y, 1023) << 10 |
           baton_pack_unorm(colour.z, 1023) << 20 | baton_pack_unorm(colour.w, 3) << 30;
}

#endif
