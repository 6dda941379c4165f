// Vulkan's share of a frame: the render, and the present. A path puts its hand-offs in them and its
// effects between them; timestamps, the HUD, read-backs and the presenter are dealt with here.
#pragma once

#include "base/frame.h"
#include "gpu/vulkan/readback.h"
#include "gpu/vulkan/timer.h"
#include "stages/present/presenter.h"
#include "stages/render/overlay_pass.h"
#include "stages/render/renderer.h"

struct frame_queue_params {
    const struct gpu *gpu;
    struct renderer *renderer;
    struct presenter *presenter;
    enum timing timing;
    bool verify;
};

struct frame_queue {
    struct frame_queue_params params;
    struct vulkan_timer timer;
    struct overlay_pass overlay;
    VkSemaphore finished; // A timeline of whole frames.
    VkCommandBuffer wake;
    struct frame_queue_slot {
        VkCommandBuffer render, present, to_window;
        VkCommandBuffer open; // Whichever is being recorded.
        VkImage input;
        struct readback readback;
        double overlay_cpu_us;
    } slots[MAX_SLOTS];
};

enum status frame_queue_create(struct frame_queue *queue, const struct frame_queue_params *params);
void frame_queue_destroy(struct frame_queue *queue);

// Submits a barrier and nothing else.
enum status frame_queue_wake(struct frame_queue *queue);

// Draws the scene into a slot's input, and any auxiliary images that follow it. They are left in
// USE_STORAGE, and the path may add to *commands.
enum status frame_queue_render(struct frame_queue *queue, const struct frame *frame,
                               const struct gpu_image *inputs, VkCommandBuffer *commands);
enum status frame_queue_submit_render(struct frame_queue *queue, const struct frame *frame,
                                      const VkSemaphoreSubmitInfo *signal);
// In place of the above, for a path that has recorded its effects after the render. Nothing else
// waits for them, so unless there is lag, they go out with the present as one command buffer.
enum status frame_queue_end_effects(struct frame_queue *queue, const struct frame *frame);

enum status frame_queue_begin_present(struct frame_queue *queue, const struct frame *frame,
                                      VkCommandBuffer *commands);
// Shows `image`, which is FORMAT_DISPLAY and in USE_STORAGE, and leaves it in no set layout. The
// same goes for the input, if the frame reads its light. `wait` may be NULL.
enum status frame_queue_submit_present(struct frame_queue *queue, const struct frame *frame,
                                       const struct gpu_image *image,
                                       const VkSemaphoreSubmitInfo *wait);

// Waits for a frame whose present was submitted.
enum status frame_queue_finish(struct frame_queue *queue, const struct frame *frame,
                               struct frame_result *result);
