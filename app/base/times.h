// What the timers find out about a frame, in microseconds. NAN is a time that was not measured.
#pragma once

#include <math.h>

#include "plan.h"

enum timing {
    TIMING_OFF,
    TIMING_STAGES,
    TIMING_TIMELINE, // CUDA's work is placed on the host's clock too.
    TIMING_KERNELS,  // Each kernel is timed too, which slows the effects.
};

// Lengths, each from one GPU's clock.
struct stage_times {
    double since_previous; // From the previous frame's completion to this one's.
    double render, post, present;
    double render_to_present;
    double pass;
};

static inline double handoff_time(const struct stage_times *times)
{
    return times->render_to_present - times->post - fmax(times->pass, 0);
}

struct interval {
    double start, end;
};

// Instants, all on clock_us().
struct timeline {
    struct interval render, post, present;
    double released_at;    // With TIMING_KERNELS: the last thing before Vulkan signals its render.
    double handed_back_at; // The graphics API has the result.
    double error_us;       // The most that an instant can be off against one from another clock.

    int kernel_count; // With TIMING_KERNELS. Each starts where the one before it ends.
    struct {
        const char *name;
        double end;
    } kernels[PLAN_MAX_LAUNCHES];
};

#define UNMEASURED_STAGES ((struct stage_times){NAN, NAN, NAN, NAN, NAN, NAN})
#define UNMEASURED_TIMELINE \
    ((struct timeline){{NAN, NAN}, {NAN, NAN}, {NAN, NAN}, NAN, NAN, .error_us = 0})
