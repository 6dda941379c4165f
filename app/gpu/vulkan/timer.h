// Vulkan timestamps between a frame's stages.
#pragma once

#include "gpu/gpu_clock.h"
#include "gpu/vulkan/gpu.h"

// A zeroed timer records nothing, and leaves a result as it is.
struct vulkan_timer {
    const struct gpu *gpu;
    VkQueryPool pool;
    bool can_calibrate;
    bool times_kernels;
    struct gpu_clock clock;
    struct gpu_marks slots[MAX_SLOTS];
};

// Leaves the timer zeroed if the queue has no timestamps.
enum status vulkan_timer_create(struct vulkan_timer *timer, const struct gpu *gpu,
                                enum timing timing);
void vulkan_timer_destroy(struct vulkan_timer *timer);

void vulkan_timer_mark(struct vulkan_timer *timer, VkCommandBuffer commands, uint32_t slot,
                       enum gpu_mark mark);

// Call this after each launch that is recorded into `commands`. `name` is kept, and not copied.
void vulkan_timer_mark_kernel(struct vulkan_timer *timer, VkCommandBuffer commands, uint32_t slot,
                              const char *name);

// Call this for each frame in order, once the frame has finished, so that it never waits.
enum status vulkan_timer_read(struct vulkan_timer *timer, uint32_t slot,
                              struct frame_result *result);
