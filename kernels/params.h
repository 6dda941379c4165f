// Each kernel's one argument. C and CUDA C++ both read this file, so a launch cannot disagree with
// its kernel.
#pragma once

#include "effects.h"

// A texture object, a surface object or a device address. 0 is none.
typedef unsigned long long kernel_handle;

struct kernel_size {
    int width, height;
};

struct kernel_image {
    kernel_handle handle;
    struct kernel_size size;
};

// exposure.cu

struct meter_histogram {
    uint32_t bins[METER_BINS];
    uint32_t blocks_done;
};

struct meter_params {
    struct kernel_image input; // Surface.
    kernel_handle histogram;   // struct meter_histogram: zeros, and left so.
    kernel_handle exposure;    // struct exposure.
    float step_seconds;
};

// bloom.cu

enum {
    BLOOM_STRIP_WIDTH = 30, // A warp's lanes, less one at each side for the filter's reach.
    BLOOM_STRIP_HEIGHT = 4,
    BLOOM_STRIPS_PER_BLOCK = 4,

    BLOOM_TAIL_LEVELS = 3,
    BLOOM_TAIL_TILE = 3,          // A block's share of the last level, in texels a side.
    BLOOM_TAIL_THREADS = 24 * 24, // A thread for each texel that it needs of the first.

    BLOOM_GATHER_LEVELS = BLOOM_LEVELS - 1,
    BLOOM_GATHER_TILE = 32,
    BLOOM_GATHER_THREADS = 256,

    BLOOM_UP_BLOCK_WIDTH = 32,
    BLOOM_UP_BLOCK_HEIGHT = 4,
    BLOOM_UP_ROWS_PER_THREAD = 8, // Even.
};

struct bloom_step_params {
    struct kernel_image source; // Texture.
    struct kernel_image target; // Surface.
};

struct bloom_tail_params {
    struct kernel_image source;                    // Texture.
    struct kernel_image levels[BLOOM_TAIL_LEVELS]; // Surfaces, largest first.
};

struct bloom_gather_params {
    struct kernel_image levels[BLOOM_GATHER_LEVELS]; // Surfaces, largest first.
};

// develop.cu

enum {
    DEVELOP_BLOCK_WIDTH = 64,
    DEVELOP_BLOCK_HEIGHT = 4,
    DEVELOP_ROWS_PER_THREAD = 4,
};

struct develop_params {
    struct kernel_image input;  // Surface.
    struct kernel_image output; // Surface.
    struct kernel_image bloom;  // Texture, or none.
    kernel_handle exposure;     // struct exposure, or none for `exposure_stops`.
    float exposure_stops;
    float bloom_strength;
    enum tonemap tonemap;
    int32_t split;
};

// yardsticks.cu

enum {
    YARDSTICK_BLOCK_WIDTH = 64,
    YARDSTICK_BLOCK_HEIGHT = 4,
    FLOOR_ROWS_PER_THREAD = 4,
};

struct floor_params {
    struct kernel_image input, output; // Surfaces.
};

struct ballast_params {
    struct kernel_image guides[GUIDE_COUNT], input; // Surfaces.
    uint32_t steps;
};

union kernel_params {
    struct meter_params meter;
    struct bloom_step_params bloom_step;
    struct bloom_tail_params bloom_tail;
    struct bloom_gather_params bloom_gather;
    struct develop_params develop;
    struct floor_params floor;
    struct ballast_params ballast;
};
