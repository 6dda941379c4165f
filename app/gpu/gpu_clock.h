// From a frame's GPU timestamps to its times, for either graphics API.
#pragma once

#include "base/frame.h"
#include "gpu/clock_link.h"

enum gpu_mark {
    MARK_RENDER_START,
    MARK_RENDER_END,
    MARK_RELEASED,    // Only with TIMING_KERNELS.
    MARK_EFFECTS_END, // Only where the effects run on the graphics queue.
    MARK_HANDED_BACK, // Only in a window. The HUD and the wait for vsync follow, in no stage.
    MARK_PRESENT_START,
    MARK_PRESENT_END,
    MARK_FIRST_KERNEL, // The end of each kernel, with TIMING_KERNELS on the inline path.
    MARK_COUNT = MARK_FIRST_KERNEL + PLAN_MAX_LAUNCHES,
};

struct gpu_marks {
    bool is_written[MARK_COUNT];
    uint64_t ticks[MARK_COUNT];
    const char *kernels[PLAN_MAX_LAUNCHES];
    int kernel_count;
};

struct gpu_clock {
    double tick_ns;
    uint32_t bits; // The counter's width, beyond which it wraps.

    bool has_previous_end;
    uint64_t previous_end;

    struct clock_link link;
    uint64_t link_ticks; // The counter at the link's latest reading.
};

// Reads the counter, and fills in the host's part of `reading`.
typedef enum status (*gpu_clock_reader)(const void *source, uint64_t *ticks,
                                        struct clock_reading *reading);

// Call this for each frame in order. It fills in the result's times and timeline. With a NULL
// `read`, the timeline is unmeasured.
enum status gpu_clock_convert(struct gpu_clock *clock, const struct gpu_marks *marks,
                              gpu_clock_reader read, const void *source,
                              struct frame_result *result);
