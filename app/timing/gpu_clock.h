// From a frame's GPU timestamps to its stage times, for either graphics API.
#pragma once

#include <math.h>

#include "core/frame.h"

enum gpu_mark {
    MARK_RENDER_START,
    MARK_RENDER_END,
    MARK_EFFECTS_END, // Only where the effects run on the graphics queue.
    MARK_HANDED_BACK, // Only in a window. The HUD and the wait for vsync follow, in no stage.
    MARK_PRESENT_START,
    MARK_PRESENT_END,
    MARK_COUNT,
};

struct gpu_marks {
    bool is_written[MARK_COUNT];
    uint64_t ticks[MARK_COUNT];
};

struct gpu_clock {
    double tick_ns;
    uint32_t bits; // The counter wraps beyond these.

    bool has_previous_end;
    uint64_t previous_end;

    // One instant on this clock and on clock_us(), or zeros.
    uint64_t calibration_ticks;
    double calibration_us;
};

bool gpu_clock_needs_calibration(const struct gpu_clock *clock);

// For each frame in order.
struct stage_times gpu_clock_stages(struct gpu_clock *clock, const struct gpu_marks *marks);

#define UNMEASURED_STAGES ((struct stage_times){NAN, NAN, NAN, NAN, NAN, NAN})
