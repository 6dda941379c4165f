// When each frame is due, and the background work that runs for as long as frames are flowing.
#pragma once

#include "measure/deadline.h"
#include "stages/sharing/background.h"

// Zeroed, it is paused.
struct schedule {
    struct background *background;
    int background_device;
    bool is_running;
    double next_due_at; // On clock_us().

    atomic_ullong own_wave_count;
    const atomic_ullong *neighbours_wave_count; // For background_is_elsewhere.
    uint64_t waves_counted;
    double counted_at;
};

// Before each frame: starts the background after a pause, and says when the frame is due.
enum status schedule_next_beat(struct schedule *schedule, const struct sharing *sharing,
                               const struct cuda_description *gpu, struct frame_deadline *out);

// For the paced policy, once no frame is in flight.
void schedule_open_gap(struct schedule *schedule);

// As each frame finishes.
void schedule_count_waves(struct schedule *schedule, const struct sharing *sharing,
                          struct frame_deadline *deadline);

// Before anything changes: stops the background, and checks its results.
enum status schedule_pause(struct schedule *schedule);
void schedule_close(struct schedule *schedule);
