// The job of the smallest examples: CUDA inverts an RGBA8 test pattern.
#pragma once

#include <stdint.h>

#include "check.h"

// Not round numbers, so that a wrong pitch or a padded row would show.
enum {
    WIDTH = 515,
    HEIGHT = 201,
    IMAGE_BYTES = WIDTH * HEIGHT * 4,
};

// Call this before queueing a wait. Otherwise the first launch loads the kernel, and that may block
// until the wait is over.
C_LINKAGE cudaError_t load_invert(void);
C_LINKAGE cudaError_t launch_invert(cudaSurfaceObject_t image, cudaStream_t stream);

static inline uint8_t pattern_byte(int index, int frame)
{
    return (uint8_t)(index % 251 + frame);
}

static inline void write_pattern(uint8_t *pixels, int frame)
{
    for (int i = 0; i < IMAGE_BYTES; i++)
        pixels[i] = pattern_byte(i, frame);
}

static inline void check_inverted(const uint8_t *pixels, int frame)
{
    for (int i = 0; i < IMAGE_BYTES; i++) {
        if (pixels[i] != 255 - pattern_byte(i, frame))
            STOP(1, "byte %d of frame %d is wrong", i, frame);
    }
}
