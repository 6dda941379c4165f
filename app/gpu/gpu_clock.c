#include "gpu/gpu_clock.h"

// Negative if `to` is the earlier.
static double span_us(const struct gpu_clock *clock, uint64_t from, uint64_t to)
{
    const uint64_t mask = UINT64_MAX >> (64 - clock->bits);
    const uint64_t forward = (to - from) & mask;
    const double ticks = forward <= mask / 2 ? (double)forward : -(double)((from - to) & mask);
    return ticks * clock->tick_ns / 1e3;
}

// The counter as microseconds that do not wrap.
static double device_us(const struct gpu_clock *clock, uint64_t ticks)
{
    return clock->link.latest.device_us + span_us(clock, clock->link_ticks, ticks);
}

static enum status calibrate(struct gpu_clock *clock, gpu_clock_reader read, const void *source)
{
    struct clock_reading best = {0};
    uint64_t best_ticks = 0;
    for (int i = 0; i < CLOCK_READING_TRIES; i++) {
        struct clock_reading reading = {0};
        uint64_t ticks = 0;
        TRY(read(source, &ticks, &reading));
        if (i == 0 || reading.error_us < best.error_us) {
            best = reading;
            best_ticks = ticks;
        }
    }
    best.device_us = clock_link_is_set(&clock->link) ? device_us(clock, best_ticks) : 0;
    clock_link_renew(&clock->link, best);
    clock->link_ticks = best_ticks;
    return STATUS_OK;
}

static enum gpu_mark handed_back(const struct gpu_marks *marks)
{
    return marks->is_written[MARK_HANDED_BACK] ? MARK_HANDED_BACK : MARK_PRESENT_START;
}

static struct stage_times stages_of(const struct gpu_clock *clock, const struct gpu_marks *marks)
{
    const uint64_t *at = marks->ticks;
    struct stage_times times = UNMEASURED_STAGES;
    if (marks->is_written[MARK_RENDER_END]) { // An image has no render.
        times.render = span_us(clock, at[MARK_RENDER_START], at[MARK_RENDER_END]);
        times.render_to_present = span_us(clock, at[MARK_RENDER_END], at[handed_back(marks)]);
    }
    times.present = span_us(clock, at[MARK_PRESENT_START], at[MARK_PRESENT_END]);
    if (marks->is_written[MARK_EFFECTS_END])
        times.post = span_us(clock, at[MARK_RENDER_END], at[MARK_EFFECTS_END]);
    if (clock->has_previous_end)
        times.since_previous = span_us(clock, clock->previous_end, at[MARK_PRESENT_END]);
    return times;
}

static struct timeline timeline_of(const struct gpu_clock *clock, const struct gpu_marks *marks)
{
    double at[MARK_COUNT];
    for (int mark = 0; mark < MARK_COUNT; mark++)
        at[mark] = marks->is_written[mark]
                       ? clock_link_to_host(&clock->link, device_us(clock, marks->ticks[mark]))
                       : NAN;

    struct timeline timeline = {
        .render = {at[MARK_RENDER_START], at[MARK_RENDER_END]},
        .post = {at[MARK_RENDER_END], at[MARK_EFFECTS_END]},
        .present = {at[MARK_PRESENT_START], at[MARK_PRESENT_END]},
        .released_at = at[MARK_RELEASED],
        .handed_back_at = at[handed_back(marks)],
        .kernel_count = marks->kernel_count,
    };
    for (int i = 0; i < marks->kernel_count; i++) {
        timeline.kernels[i].name = marks->kernels[i];
        timeline.kernels[i].end = at[MARK_FIRST_KERNEL + i];
    }
    const enum gpu_mark first =
        marks->is_written[MARK_RENDER_START] ? MARK_RENDER_START : MARK_PRESENT_START;
    if (clock_link_is_set(&clock->link))
        timeline.error_us = clock_link_error(&clock->link, device_us(clock, marks->ticks[first]));
    return timeline;
}

enum status gpu_clock_convert(struct gpu_clock *clock, const struct gpu_marks *marks,
                              gpu_clock_reader read, const void *source,
                              struct frame_result *result)
{
    if (read && clock_link_is_stale(&clock->link))
        TRY(calibrate(clock, read, source));
    result->times = stages_of(clock, marks);
    result->timeline = timeline_of(clock, marks);
    clock->previous_end = marks->ticks[MARK_PRESENT_END];
    clock->has_previous_end = true;
    // Renew last, so that the next frame starts where this one ended, however long it took.
    return read && clock_link_is_due(&clock->link) ? calibrate(clock, read, source) : STATUS_OK;
}
