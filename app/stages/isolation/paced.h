// The paced policy: background work goes only into the gaps between frames.
//
// While CUDA has anything pending, graphics waits out CUDA's time slice, and no priority or
// partition shortens that. So the GPU must be idle when a frame is due. After each frame, the
// frames' thread opens a gap that lasts until the next is nearly due, and the background's thread
// issues only waves that will be over by then. Under every other policy, the gap never ends.
#pragma once

#include <semaphore.h>
#include <stdatomic.h>

#include "base/status.h"

// The gap ends this long before the frame is due, and graphics is then woken with a lone barrier.
// The GPU's switch from CUDA, some 170 us on an H100, is over by the time that the frame needs it.
#define PACED_LEAD_US 220

struct gap {
    _Atomic double ends_at; // On clock_us().
    sem_t has_changed;
};

// A new gap is closed.
enum status gap_create(struct gap *gap);
void gap_destroy(struct gap *gap);

// gap_open_until also wakes the thread that is in gap_await_change.
void gap_open_until(struct gap *gap, double ends_at);
void gap_await_change(struct gap *gap);

// Whether this much work, starting now, would be over before the gap ends.
bool gap_has_room(const struct gap *gap, double microseconds);
