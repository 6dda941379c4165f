// The green policy: green contexts divide the SMs, some for the frames and the rest for the
// background. The effects then take the same time whatever else runs, though longer than on the
// whole GPU. Both parts belong to one context, whose time slice graphics still waits for.
//
// A green context's stream refuses to wait for an external semaphore, so hand-offs stay on an
// ordinary stream. An event could carry the wait across, but one that is queued before the render
// has run holds graphics off for a time slice. The host waits instead.
#pragma once

#include "gpu/cuda/description.h"
#include "gpu/cuda/driver.h"

// A zeroed struct has no green contexts.
struct green {
    CUcontext context; // The frames' part of the GPU,
    CUstream stream;   // and their effects' stream there.
    CUevent effects_done;
    uint32_t sms;
    struct background_stream background;
    struct green_driver *driver;
};

// Leaves the frames' context current. Call green_close even if this fails.
enum status green_open(struct green *green, CUdevice device, uint32_t sms);
void green_close(struct green *green);

// Call these before and after a frame's effects. What is queued on the green stream between the two
// is ordered as if it were on `stream`, which belongs to `context`.
enum status green_enter(const struct green *green, CUstream stream);
enum status green_leave(const struct green *green, CUcontext context, CUstream stream);
