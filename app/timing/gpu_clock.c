#include "timing/gpu_clock.h"

#include "core/clock.h"

#define CALIBRATION_LIFE_US 1e6 // The two clocks drift apart.

bool gpu_clock_needs_calibration(const struct gpu_clock *clock)
{
    return clock->calibration_us == 0 || clock_us() - clock->calibration_us > CALIBRATION_LIFE_US;
}

// Negative if `to` is the earlier.
static double span_us(const struct gpu_clock *clock, uint64_t from, uint64_t to)
{
    const uint64_t mask = UINT64_MAX >> (64 - clock->bits);
    const uint64_t forward = (to - from) & mask;
    const double ticks = forward <= mask / 2 ? (double)forward : -(double)((from - to) & mask);
    return ticks * clock->tick_ns / 1e3;
}

struct stage_times gpu_clock_stages(struct gpu_clock *clock, const struct gpu_marks *marks)
{
    const uint64_t *at = marks->ticks;
    const enum gpu_mark handed_back =
        marks->is_written[MARK_HANDED_BACK] ? MARK_HANDED_BACK : MARK_PRESENT_START;

    struct stage_times times = UNMEASURED_STAGES;
    times.render = span_us(clock, at[MARK_RENDER_START], at[MARK_RENDER_END]);
    times.render_to_present = span_us(clock, at[MARK_RENDER_END], at[handed_back]);
    times.present = span_us(clock, at[MARK_PRESENT_START], at[MARK_PRESENT_END]);
    if (marks->is_written[MARK_EFFECTS_END])
        times.post = span_us(clock, at[MARK_RENDER_END], at[MARK_EFFECTS_END]);
    if (clock->has_previous_end)
        times.since_previous = span_us(clock, clock->previous_end, at[MARK_PRESENT_END]);
    if (clock->calibration_us > 0)
        times.completed_at =
            clock->calibration_us + span_us(clock, clock->calibration_ticks, at[MARK_PRESENT_END]);

    clock->previous_end = at[MARK_PRESENT_END];
    clock->has_previous_end = true;
    return times;
}
