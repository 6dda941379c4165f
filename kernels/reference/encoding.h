// How pixels are stored: half precision for linear light, and sRGB for 8 bits.
#pragma once

#include <stdint.h>

float half_to_float(uint16_t half);

// Rounds to nearest. What is too large saturates, and a NaN becomes 0.
uint16_t half_from_float(float value);

float srgb_encode(float light);
float srgb_decode(float encoded);
