// The streams that a policy gives a path. `none` and `paced` have one ordinary stream.
#pragma once

#include "base/sharing.h"
#include "gpu/cuda/description.h"
#include "gpu/cuda/driver.h"

struct lanes {
    const struct lanes_type *type;
    CUcontext context; // The path's.
    CUstream stream;   // For the hand-offs.

    // The same two, unless the policy sets SMs aside.
    CUcontext effects_context;
    CUstream effects_stream;
    uint32_t effects_sms;
    struct background_lane background;

    struct green *green;
};

struct lanes_type {
    enum status (*open)(struct lanes *lanes, CUdevice device, const struct sharing *sharing);
    // These may be NULL.
    void (*close)(struct lanes *lanes);
    enum status (*enter)(const struct lanes *lanes);
    enum status (*leave)(const struct lanes *lanes);
};

extern const struct lanes_type priority_lanes, green_lanes;

// In the current context, which is `context`. Closing is due even if it fails.
enum status lanes_open(struct lanes *lanes, baton_context *context, const struct sharing *sharing);
void lanes_close(struct lanes *lanes);

// Round a frame's effects: what is queued on effects_stream between the two is ordered as if it
// were on `stream`.
enum status lanes_enter(const struct lanes *lanes);
enum status lanes_leave(const struct lanes *lanes);
