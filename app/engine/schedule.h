// --fps and --background: when each frame is due, and the work that runs for as long as frames are
// flowing. With neither, the schedule never runs.
#pragma once

#include "base/limiter.h"
#include "engine/engine.h"
#include "stages/isolation/background.h"

// Zeroed, it is paused.
struct schedule {
    bool is_running;
    bool has_turn; // The next frame has already waited for its turn.
    struct frame_deadline turn;
    struct limiter limiter;

    struct background *background;
    int background_device;
    atomic_ullong own_wave_count;
    uint64_t waves_counted;
    double counted_at;
};

// Makes a frame once it is due. The first frame after a pause starts the background work.
enum status schedule_make_frame(struct engine *engine, struct frame_request request);

// Call as each frame finishes, to record how the frame shared the GPU.
void schedule_add_to_record(struct engine *engine, struct frame_record *record);

// Call before anything changes. Stops the background work, and checks its results.
enum status schedule_pause(struct schedule *schedule);
void schedule_close(struct schedule *schedule);
