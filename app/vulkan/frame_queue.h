// A frame's two Vulkan submits: the render, and the present. A path puts its hand-offs in them and
// its effects between them; timestamps, read-backs and the presenter's needs are dealt with here.
#pragma once

#include "core/frame.h"
#include "present/presenter.h"
#include "timing/gpu_timer.h"
#include "vulkan/readback.h"

struct frame_queue_params {
    const struct gpu *gpu;
    struct presenter *presenter;
    bool timed;
    bool verify;
};

struct frame_queue {
    struct frame_queue_params params;
    struct gpu_timer timer;
    VkSemaphore finished; // A timeline of whole frames.
    struct {
        VkCommandBuffer render, present;
        struct readback readback;
    } slots[MAX_SLOTS];
};

enum status frame_queue_create(struct frame_queue *queue, const struct frame_queue_params *params);
void frame_queue_destroy(struct frame_queue *queue);

enum status frame_queue_begin_render(struct frame_queue *queue, const struct frame *frame,
                                     VkCommandBuffer *out);
enum status frame_queue_submit_render(struct frame_queue *queue, const struct frame *frame,
                                      const VkSemaphoreSubmitInfo *signal);

enum status frame_queue_begin_present(struct frame_queue *queue, const struct frame *frame,
                                      VkCommandBuffer *out);
// Shows `image`, which is FORMAT_DISPLAY and in USE_STORAGE, and leaves it in no set layout. `wait`
// may be NULL.
enum status frame_queue_submit_present(struct frame_queue *queue, const struct frame *frame,
                                       const struct gpu_image *image,
                                       const VkSemaphoreSubmitInfo *wait);

// Waits for a frame whose present was submitted.
enum status frame_queue_finish(struct frame_queue *queue, const struct frame *frame,
                               struct frame_result *result);
