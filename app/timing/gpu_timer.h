// Vulkan timestamps around a frame's two command buffers.
#pragma once

#include "core/frame.h"
#include "vulkan/gpu.h"

enum gpu_mark {
    MARK_RENDER_START,
    MARK_RENDER_END,
    MARK_PRESENT_START,
    MARK_PRESENT_END,
    MARK_COUNT,
};

// A zeroed timer records nothing and reads as unmeasured.
struct gpu_timer {
    const struct gpu *gpu;
    VkQueryPool pool;

    bool has_previous_end;
    uint64_t previous_end;

    // One instant on both clocks.
    bool can_calibrate;
    uint64_t calibration_ticks;
    double calibration_us;
};

// Leaves the timer zeroed if the queue has no timestamps.
enum status gpu_timer_create(struct gpu_timer *timer, const struct gpu *gpu);
void gpu_timer_destroy(struct gpu_timer *timer);

void gpu_timer_mark(const struct gpu_timer *timer, VkCommandBuffer commands, uint32_t slot,
                    enum gpu_mark mark);

// For each frame in order, once it has finished, so this never waits. Leaves `post` unmeasured.
enum status gpu_timer_read(struct gpu_timer *timer, uint32_t slot, struct stage_times *out);
