// What is asked of one frame, and what comes back. Nothing here depends on a graphics API.
#pragma once

#include "base/camera.h"
#include "base/extent.h"
#include "base/geometry.h"
#include "base/look.h"
#include "base/overlay.h"
#include "base/pass.h"
#include "base/stamp.h"
#include "base/times.h"
#include "plan.h"

#define MAX_SLOTS 8

#define LINEAR_PIXEL_BYTES 8  // What is rendered: RGBA16F.
#define DISPLAY_PIXEL_BYTES 4 // What is shown: RGBA8.

// A slot's images, numbered as the plan numbers them.
enum {
    OUTPUT = PLAN_OUTPUT,
    INPUT = PLAN_INPUT,
    DEPTH = PLAN_DEPTH,
    NORMAL = PLAN_NORMAL,
    MOTION = PLAN_MOTION,
    MAX_SLOT_IMAGES = PLAN_MAX_IMAGES,
};

static inline const char *slot_image_name(uint32_t image)
{
    return (const char *[]){"output", "input", "depth", "normal", "motion"}[image];
}

// Runs a statement with `image` as each member of a set, which has a bit for each.
#define FOR_EACH_IMAGE(image, set)                                 \
    for (uint32_t image = 0; (image) < MAX_SLOT_IMAGES; (image)++) \
        if ((set) >> (image) & 1)

#define INPUTS_OF(set) ((set) & ~(1u << OUTPUT))

struct frame {
    uint64_t number; // From 0. It keeps rising through resizes and switches.
    double seconds;  // Scene time.
    uint32_t slot;   // Whose images it uses; the slot's previous frame has finished.
    struct extent size;
    uint32_t images; // The set of images that its slot has.
    struct camera camera;
    double previous_seconds; // The previous frame's time and camera, for motion.
    struct camera previous_camera;
    struct pass pass;
    struct geometry geometry;
    const struct image_set *shown;
    struct look look;
    struct effect_values values;
    bool is_shown_late; // Other frames may be made before it is shown.
    const struct overlay *overlay;
    bool is_kept; // It is to be read once it has finished.
};

// The value that every timeline reaches for this frame. Timelines start at 0, so values start at 1.
static inline uint64_t frame_value(const struct frame *frame)
{
    return frame->number + 1;
}

struct frame_result {
    struct stage_times times;
    struct timeline timeline;
    double overlay_cpu_us;       // The part of showing the frame that went on the HUD.
    uint8_t stamps[STAMP_COUNT]; // With --verify.
};

// `stamped` is the pixels that were read back, as RGBA8, or NULL without --verify.
static inline void frame_result_set_stamps(struct frame_result *result, const uint8_t *stamped)
{
    const int alpha = 3;
    for (int i = 0; stamped && i < STAMP_COUNT; i++)
        result->stamps[i] = stamped[i * DISPLAY_PIXEL_BYTES + alpha];
}
