// What the effects do: the settings and constants that the kernels and their C reference share.
// docs/effects.md has the formulas.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tonemap {
    TONEMAP_NEUTRAL,
    TONEMAP_ACES,
    TONEMAP_AGX,
    TONEMAP_REINHARD,
    TONEMAP_NONE,
};

enum blur {
    BLUR_NONE,
    BLUR_BOX,
    BLUR_GAUSS,
    BLUR_DISC,
};

#define BLUR_MAX_RADIUS 64

struct fatbin {
    const void *code; // A fatbin or a cubin.
    size_t bytes;
};

// A user's kernel, compiled. Zeroed, there is none.
struct user_kernel {
    const char *file;
    uint32_t version;            // From 1. It rises each time the file is compiled.
    const struct fatbin *builds; // One for each kind of GPU in the machine.
    int build_count;
    uint32_t aux_images; // The auxiliary images that it reads, with a bit for each.
    bool reads_previous;
};

// Whatever the effects point to must outlive every plan made from them.
struct effects {
    struct user_kernel kernel;
    const struct lut *lut; // Or NULL.
    enum blur blur;
    int32_t blur_radius;
    bool auto_exposure, sharpens;
    float exposure_stops; // When it is not automatic.
    float bloom;          // From 0, which is off, to 1.
    enum tonemap tonemap;
    float sharpness;     // From 0, which is the gentlest, to 1.
    uint32_t load_steps; // For the benchmark's heavy frame: see baselines.cu. 0 is none.

    // The fields below follow from the scene and the output, so effects_equal ignores them.
    bool is_over_black;    // The output has no alpha, so a picture is laid over black first.
    bool has_transparency; // The frame has transparency when it reaches the effects.
    bool is_premultiplied; // Its colours are light to be kept whatever their alpha.
    bool keeps_light;      // The input image is overwritten with the frame before tone mapping.
};

// Whether the effects must weigh by alpha. They need not if each pixel depends only on itself.
static inline bool effects_weigh_alpha(const struct effects *effects)
{
    return effects->has_transparency &&
           (effects->kernel.version > 0 || effects->blur != BLUR_NONE || effects->auto_exposure ||
            effects->bloom > 0 || effects->sharpens || effects->keeps_light);
}

static inline bool effects_equal(const struct effects *a, const struct effects *b)
{
    return a->kernel.version == b->kernel.version && a->blur == b->blur &&
           (a->blur == BLUR_NONE || a->blur_radius == b->blur_radius) &&
           a->auto_exposure == b->auto_exposure && a->exposure_stops == b->exposure_stops &&
           a->bloom == b->bloom && a->tonemap == b->tonemap && a->lut == b->lut &&
           a->sharpens == b->sharpens && (!a->sharpens || a->sharpness == b->sharpness) &&
           a->load_steps == b->load_steps;
}

// What may change with every frame, with no new plan.
struct effect_values {
    float step_seconds; // How far scene time has moved since the frame before.
    int32_t split;      // Columns to the left of this get no effects, for comparison.
    // Only a user's kernel reads the fields below.
    float seconds;  // Scene time.
    float mouse[2]; // In pixels.
    uint32_t mouse_is_down;
    uint32_t has_previous; // The plan has run before.
};

// The auto exposure's state, which passes from one frame to the next. It starts as zeros.
struct exposure {
    float stops;
    uint32_t started;
};

#define HALF_MAX 65504.0f

// --verify puts a stamp in the place of some pixels' alpha. Where alpha is weighed, such a pixel
// must keep its weight, so its half float is this bit, 7 bits of stamp and 8 of weight.
#define STAMPED_ALPHA_BIT 0x8000

#define BLOOM_LEVELS 6

#define SHARPEN_DARKEST 1e-5f // Contrast is measured against this much green, at the least.

// Exposure is metered on a grid of at most this many pixels a side, whatever the frame's size.
#define METER_GRID 256
#define METER_BINS 192             // They span every luminance that half floats can give.
#define METER_LOWEST_STOP (-30.0f) // The first bin's log2 luminance.
#define METER_STOPS_PER_BIN 0.25f
#define METER_SAMPLE_WEIGHT 256   // An opaque sample's weight, split between two bins.
#define METER_TRIM 0.1f           // The part of the histogram left out at each end.
#define METER_DEPTH_STOPS 10      // Nothing counts as darker than this below the highlights.
#define METER_MIDDLE_GREY 0.18f   // What the mean luminance is exposed to.
#define METER_RATE_TO_BRIGHT 3.0f // Per second, when the scene has brightened.
#define METER_RATE_TO_DARK 1.0f   // Per second, when the scene has darkened.
