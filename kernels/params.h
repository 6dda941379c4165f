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

// user.cuh. That file can include nothing, so it has its own copy of user_params and of the block's
// size.

enum {
    USER_BLOCK_WIDTH = 32,
    USER_BLOCK_HEIGHT = 8,
};

// All the images are surfaces. The last four have no handle unless the kernel reads them.
struct user_params {
    struct kernel_image source, target, previous, depth, normal, motion;
    struct effect_values values;
};

// rows.cu

enum {
    ROWS_BLOCK_WIDTH = 64,
    ROWS_BLOCK_HEIGHT = 4,
    ROWS_PER_THREAD = 4,
};

struct rows_params {
    struct kernel_image image; // Surface.
    kernel_handle rows;
};

// alpha.cu

enum {
    ALPHA_BLOCK_WIDTH = 32,
    ALPHA_BLOCK_HEIGHT = 8,
};

struct alpha_params {
    struct kernel_image image, weights, target; // Surfaces. Only premultiply has a target.
    bool is_premultiplied;                      // For take_weights: every pixel then weighs 1.
};

// exposure.cu

struct meter_histogram {
    uint32_t bins[METER_BINS];
    uint32_t blocks_done;
};

struct meter_params {
    struct kernel_image input;   // Surface.
    struct kernel_image weights; // Surface, or none if the frame is opaque.
    kernel_handle histogram;     // struct meter_histogram: all zeros before and after.
    kernel_handle exposure;      // struct exposure.
    float step_seconds;
    bool is_independent; // The meter need not wait for the launch before it.
};

// bloom.cu

enum {
    // Lanes at each side of a warp that give no texel. The filter needs one; two keep the rest
    // aligned for store_two_rows.
    BLOOM_STRIP_MARGIN = 2,
    BLOOM_STRIP_WIDTH = 32 - 2 * BLOOM_STRIP_MARGIN,
    BLOOM_STRIP_HEIGHT = 4, // Even.
    BLOOM_STRIPS_PER_BLOCK = 4,

    BLOOM_TAIL_LEVELS = 3,
    BLOOM_TAIL_TILE = 3,          // A block's share of the last level, in texels a side.
    BLOOM_TAIL_THREADS = 24 * 24, // One for each texel that a block needs of the first level.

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

// develop.cu and sharpen.cu

enum {
    DEVELOP_BLOCK_WIDTH = 64,
    DEVELOP_BLOCK_HEIGHT = 4,
    DEVELOP_ROWS_PER_THREAD = 4,

    // A block sharpens what it has developed, less a pixel all round.
    SHARPEN_TILE_WIDTH = DEVELOP_BLOCK_WIDTH - 2,
    SHARPEN_TILE_HEIGHT = DEVELOP_BLOCK_HEIGHT * DEVELOP_ROWS_PER_THREAD - 2,
};

struct kernel_table {
    kernel_handle entries; // As in struct lut_table, or none.
    int32_t size;
    float low[3], scale[3]; // (input - low) * scale runs from 0 to 1.
};

struct develop_params {
    struct kernel_image source;   // Surface: the frame, after the user's kernel and the blur.
    struct kernel_image original; // Surface: before them, for the left of the split.
    struct kernel_image output;   // Surface.
    struct kernel_image bloom;    // Texture, or none.
    struct kernel_image weights;  // Surface, or none if the frame is opaque.
    kernel_handle exposure;       // struct exposure, or none for `exposure_stops`.
    float exposure_stops;
    float bloom_strength;
    enum tonemap tonemap;
    int32_t split;
    struct kernel_table curves, cube;
    float sharpness;
};

// separable.cu and disc.cu

enum {
    BLUR_TILE = 8,
    BLUR_WARPS = 4, // In a block.

    BLUR_SMALL_RADIUS = 16, // Up to this radius, a warp does both axes of a strip two tiles wide.
    BLUR_STRIPS = 1536,     // About what a large GPU runs at once. More would add more margins.

    BLUR_STRETCH = 128, // For larger radii, a block does this length of one axis, in 16 KB.

    DISC_BLOCK_WIDTH = 288, // Includes a margin of one radius at each side, with no output.
    DISC_ROWS_PER_THREAD = 4,
};

struct blur_params {
    struct kernel_image source; // Surface.
    struct kernel_image target; // Surface; or none, to develop the result at once.
    int32_t radius;
    float centre_weight; // A tap at distance d weighs this times 2^(-falloff * d^2).
    float falloff;
    int32_t strip_height;          // For blur_both_ways: an even number of tiles.
    struct develop_params develop; // With no source, bloom or table.
};

// baselines.cu

enum {
    BASELINE_BLOCK_WIDTH = 64,
    BASELINE_BLOCK_HEIGHT = 4,
    FLOOR_ROWS_PER_THREAD = 4,
};

struct floor_params {
    struct kernel_image input, output; // Surfaces.
};

struct synthetic_load_params {
    struct kernel_image input, depth, normal, motion; // Surfaces.
    uint32_t steps;
};

enum {
    WAVE_BLOCK = 256,
    WAVE_PARTS = 4, // A thread writes its state after each part.
};

struct wave_params {
    kernel_handle states; // A uint32_t for each thread.
    uint32_t multiplier;  // Not a constant, or the compiler would take many steps at once.
    uint32_t steps;       // In each part.
};

union kernel_params {
    struct user_params user;
    struct rows_params rows;
    struct alpha_params alpha;
    struct blur_params blur;
    struct meter_params meter;
    struct bloom_step_params bloom_step;
    struct bloom_tail_params bloom_tail;
    struct bloom_gather_params bloom_gather;
    struct develop_params develop;
    struct floor_params floor;
    struct synthetic_load_params synthetic_load;
};
