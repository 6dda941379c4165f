// --verify writes the frame's stamp into the alpha of five pixels, and looks for it in the result.
#pragma once

#include "base/extent.h"

#define STAMP_COUNT 5

// Never 0 or 255, which an untouched image would hold. As the high byte of a half float, it makes
// an ordinary number, which passes through a shader unchanged.
static inline uint8_t stamp_of(uint64_t frame_number)
{
    return (uint8_t)(4 + frame_number % 113);
}

struct stamp_position {
    int32_t x, y;
};

static inline struct stamp_position stamp_position(struct extent size, int index)
{
    const int32_t right = (int32_t)size.width - 1;
    const int32_t bottom = (int32_t)size.height - 1;
    const struct stamp_position positions[STAMP_COUNT] = {
        {0, 0}, {right, 0}, {0, bottom}, {right, bottom}, {(right + 1) / 2, (bottom + 1) / 2},
    };
    return positions[index];
}
