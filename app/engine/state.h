// What is behind engine.h, for the files that carry it out.
#pragma once

#include "engine/engine.h"
#include "engine/path_set.h"
#include "engine/schedule.h"

struct frame_ring {
    struct frame_in_flight {
        struct frame frame;
        struct frame_record record;
    } slots[MAX_SLOTS];
    uint64_t made, shown, finished; // Counts of frames; each trails the one before.
    bool has_paused;                // Since the last frame was made.
    bool has_changed;               // Also since the last frame was made.
    struct frame latest;
    struct frame_record last;
};

struct engine {
    struct engine_params params;
    struct path_set paths;
    struct frame_ring ring;
    struct schedule schedule;
};

static inline struct frame_in_flight *frames_slot_of(struct engine *engine, uint64_t number)
{
    return &engine->ring.slots[number % engine->paths.settings.in_flight];
}

// The ring's own steps, for the schedule.
enum status frames_free_slot(struct engine *engine);
enum status frames_make(struct engine *engine, struct frame_request request);
enum status frames_finish_next(struct engine *engine);
