// --fps and --background: when each frame is due, and the work that runs for as long as frames are
// flowing. With neither, the schedule never runs.
#pragma once

#include "base/limiter.h"
#include "engine/engine.h"
#include "stages/isolation/background.h"

// Zeroed, it is paused.
struct schedule {
    bool is_running;
    bool has_turn; // The next frame has waited for it already.
    struct frame_deadline turn;
    struct limiter limiter;

    struct background *background;
    int background_device;
    atomic_ullong own_wave_count;
    uint64_t waves_counted;
    double counted_at;
};

// Makes a frame once it is due. The first after a pause starts the background.
enum status schedule_make_frame(struct engine *engine, struct frame_request request);

// As each frame finishes: how it shared the GPU.
void schedule_add_to_record(struct engine *engine, struct frame_record *record);

// Before anything changes: stops the background, and checks its results.
enum status schedule_pause(struct schedule *schedule);
void schedule_close(struct schedule *schedule);
