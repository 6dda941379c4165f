// The latest frames' times, and each path's figures from when it last ran.
#pragma once

#include "base/frame.h"
#include "measure/frame_record.h"

#define HISTORY_FRAMES 2048
#define SUMMARY_SPAN_US 2e6

// In the order that a frame passes through them; the hand-off is on both sides of the effects.
enum stage {
    STAGE_RENDER,
    STAGE_PASS, // The table has this column only when there is a pass.
    STAGE_EFFECTS,
    STAGE_HANDOFF,
    STAGE_PRESENT,
    STAGE_COUNT,
};

// Microseconds, or NAN.
struct sample {
    float frame;
    float stages[STAGE_COUNT];
};

struct figures {
    bool is_measured;
    struct settings conditions;
    double frames_per_second;
    double p50, p99;            // Of the frame time.
    double stages[STAGE_COUNT]; // Means.
};

struct history {
    struct sample ring[HISTORY_FRAMES];
    uint64_t count; // Since the last restart.
    enum path_id path;
    struct settings conditions;
    uint32_t skipped;
    struct deadline_stats deadlines;
    struct figures figures[PATH_COUNT];
};

void history_add(struct history *history, enum path_id path, const struct stage_times *times);

// Like history_add, but also restarts the history at a frame that follows a stall.
void history_add_frame(struct history *history, const struct frame_record *record);

// Brings the running path's figures up to date: they cover its last two seconds.
void history_summarise(struct history *history);

// For a switch or a stall, after which frames say nothing about those before.
void history_restart(struct history *history);

// Also restarts the history if the conditions or their path have changed.
void history_set_conditions(struct history *history, struct settings conditions);

// Whether the path has figures from conditions like the present ones.
bool history_is_current(const struct history *history, enum path_id path);

// The latest sample has an age of 0. Gives NULL for one that is too old to be kept.
const struct sample *history_sample(const struct history *history, uint64_t age);
