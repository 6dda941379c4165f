#include "engine/hud/history.h"

#include <math.h>
#include <stdlib.h>

// After a restart, the first frame's time holds the stall, and the second may be unusually short.
#define FRAMES_TO_SETTLE 2

void history_add(struct history *history, enum path_id path, const struct stage_times *times)
{
    if (history->skipped < FRAMES_TO_SETTLE) {
        history->skipped++;
        return;
    }
    history->path = path;
    history->ring[history->count++ % HISTORY_FRAMES] = (struct sample){
        .frame = (float)times->since_previous,
        .stages[STAGE_RENDER] = (float)times->render,
        .stages[STAGE_PASS] = (float)fmax(times->pass, 0),
        .stages[STAGE_EFFECTS] = (float)times->post,
        .stages[STAGE_HANDOFF] = (float)handoff_time(times),
        .stages[STAGE_PRESENT] = (float)times->present,
    };
}

void history_add_frame(struct history *history, const struct frame_record *record)
{
    if (record->is_off_pace)
        history_restart(history);
    history_add(history, record->settings.path, &record->times);
    frame_record_count(record, &history->deadlines);
}

const struct sample *history_sample(const struct history *history, uint64_t age)
{
    if (age >= history->count || age >= HISTORY_FRAMES)
        return NULL;
    return &history->ring[(history->count - 1 - age) % HISTORY_FRAMES];
}

static int by_size(const void *a, const void *b)
{
    const float first = *(const float *)a;
    const float second = *(const float *)b;
    return (first > second) - (first < second);
}

// By nearest rank.
static float percentile(const float *sorted, size_t count, size_t percent)
{
    return sorted[(count * percent + 99) / 100 - 1];
}

void history_summarise(struct history *history)
{
    float frames[HISTORY_FRAMES];
    struct figures figures = {.is_measured = true, .conditions = history->conditions};
    size_t count = 0;
    double span = 0;
    for (; span < SUMMARY_SPAN_US; count++) {
        const struct sample *sample = history_sample(history, count);
        if (!sample || isnan(sample->frame))
            break;
        frames[count] = sample->frame;
        span += sample->frame;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            figures.stages[stage] += sample->stages[stage];
    }
    if (count == 0)
        return;

    qsort(frames, count, sizeof *frames, by_size);
    figures.frames_per_second = (double)count * 1e6 / span;
    figures.p50 = percentile(frames, count, 50);
    figures.p99 = percentile(frames, count, 99);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        figures.stages[stage] /= (double)count;
    history->figures[history->path] = figures;
}

void history_restart(struct history *history)
{
    history_summarise(history);
    history->count = 0;
    history->skipped = 0;
    history->deadlines = (struct deadline_stats){0};
}

void history_set_conditions(struct history *history, struct settings conditions)
{
    if (conditions.path != history->conditions.path ||
        !settings_are_comparable(&conditions, &history->conditions))
        history_restart(history);
    history->conditions = conditions;
}

bool history_is_current(const struct history *history, enum path_id path)
{
    const struct figures *figures = &history->figures[path];
    return figures->is_measured &&
           settings_are_comparable(&figures->conditions, &history->conditions);
}
