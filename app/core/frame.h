// What is asked of one frame, and what comes back. Nothing here depends on a graphics API.
#pragma once

#include "core/extent.h"
#include "scene/camera.h"

#define MAX_SLOTS 8

struct frame {
    uint64_t number; // From 0. It keeps rising through resizes.
    uint32_t slot;   // Whose images it uses; the slot's previous frame has finished.
    struct extent size;
    double seconds;     // Scene time,
    float step_seconds; // and how far it moved since the frame before.
    struct camera camera;
    bool save; // Read the whole picture back.
};

// What every timeline reaches for this frame. Timelines start at 0, so frame 0 cannot use that.
static inline uint64_t frame_value(const struct frame *frame)
{
    return frame->number + 1;
}

// --verify writes the frame's stamp into the alpha of five pixels, and looks for it in the result.
// It is never 0 or 255, which an untouched image would hold.
#define STAMP_COUNT 5

static inline uint8_t frame_stamp(const struct frame *frame)
{
    return (uint8_t)(1 + frame->number % 251);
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

// In microseconds. NAN is a time that was not measured.
struct stage_times {
    double since_previous; // From the previous frame's completion to this one's.
    double render, post, present;
    double render_to_present;
    double completed_at; // On clock_us().
};

struct frame_result {
    struct stage_times times;
    uint8_t stamps[STAMP_COUNT]; // With --verify.
    const uint8_t *pixels;       // RGBA8 if the frame is saved, until its slot is used again.
};
