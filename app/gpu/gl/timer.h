// OpenGL timestamps between a frame's stages.
#pragma once

#include "gpu/gl/context.h"
#include "gpu/gpu_clock.h"

// A zeroed timer records nothing, and leaves a result as it is.
struct gl_timer {
    GLuint queries[MAX_SLOTS][MARK_FIRST_KERNEL];
    struct gpu_clock clock;
    struct gpu_marks slots[MAX_SLOTS];
};

// Leaves the timer zeroed if the context has no timestamps.
void gl_timer_create(struct gl_timer *timer);
void gl_timer_destroy(struct gl_timer *timer);

void gl_timer_mark(struct gl_timer *timer, uint32_t slot, enum gpu_mark mark);

// Call this for each frame in order, once the frame has finished, so that it never waits.
enum status gl_timer_read(struct gl_timer *timer, uint32_t slot, struct frame_result *result);
