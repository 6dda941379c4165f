// CUDA events round a frame's kernels, in the current context.
//
// Events tell only the time between two of them, so the timer keeps a clock of its own: an anchor
// event, and how long after the first anchor it came. One reading, made while the GPU is idle, ties
// that clock to the host's. If CUDA and the graphics API share a GPU, their clocks cannot drift
// apart, so the timer then follows that API's clock link, and never waits for the GPU again.
#pragma once

#include "base/frame.h"
#include "gpu/clock_link.h"
#include "gpu/cuda/driver.h"

struct cuda_timer_params {
    enum timing timing;
    const struct clock_link *graphics_link; // NULL if graphics is on another GPU.
};

// Mark i comes before launch i.
enum {
    CUDA_MARK_START = 0,
    CUDA_MARK_END = PLAN_MAX_LAUNCHES,
    CUDA_MARK_PASS, // Before a pass, which ends at CUDA_MARK_START.
    CUDA_MARK_COUNT,
};

// A zeroed timer records nothing, and leaves a result as it is.
struct cuda_timer {
    struct cuda_timer_params params;
    CUevent marks[MAX_SLOTS][CUDA_MARK_COUNT]; // NULL where the timing does not call for one.

    CUstream idle_stream;
    CUevent anchor, probe;
    double anchor_us;
    struct clock_link link;

    bool follows_graphics;
    double to_graphics_us, to_graphics_error_us;
};

// No frame may be in flight.
enum status cuda_timer_create(struct cuda_timer *timer, struct cuda_timer_params params);
void cuda_timer_destroy(struct cuda_timer *timer);

enum status cuda_timer_mark(const struct cuda_timer *timer, uint32_t slot, int mark,
                            CUstream stream);

// Call this for each frame in order, once it has finished and the graphics API's timer is read.
enum status cuda_timer_read(struct cuda_timer *timer, const struct frame *frame,
                            const struct plan *plan, struct frame_result *result);
