// How frames kept to --fps, and how much the background got done meanwhile.
#pragma once

#include <math.h>
#include <stdint.h>

// One frame's figures. The first group is zeros without --fps, and the second without --background.
struct frame_deadline {
    double due_at, period_us;
    uint64_t turns_lost; // Periods just before this one in which no frame was begun.

    uint64_t waves;  // The background's waves since the frame before finished.
    double waves_us; // The time since that frame finished.
};

// Totals over any number of frames. A zeroed struct is empty.
struct deadline_stats {
    uint64_t turns, turns_missed, waves;
    double waves_us;
};

static inline void deadline_stats_add(struct deadline_stats *sum,
                                      const struct frame_deadline *deadline, double latency_us)
{
    if (deadline->period_us > 0 && !isnan(latency_us)) {
        sum->turns += deadline->turns_lost + 1;
        sum->turns_missed += deadline->turns_lost + (latency_us > deadline->period_us);
    }
    sum->waves += deadline->waves;
    sum->waves_us += deadline->waves_us;
}

// Each of these two figures is NAN if it was not measured.

static inline double deadline_stats_missed_percent(const struct deadline_stats *sum)
{
    return sum->turns > 0 ? 100 * (double)sum->turns_missed / (double)sum->turns : NAN;
}

static inline double deadline_stats_waves_per_s(const struct deadline_stats *sum)
{
    return sum->waves_us > 0 ? 1e6 * (double)sum->waves / sum->waves_us : NAN;
}
