// Vulkan's share of a frame: the render, and the present. A path records its hand-offs into those
// two, and runs its effects between them. Timestamps, the HUD, read-backs and presenting are here.
#pragma once

#include "gpu/vulkan/timer.h"
#include "stages/graphics.h"
#include "stages/present/presenter.h"

// vulkan_graphics.c sets it up.
struct vulkan_graphics {
    struct graphics base;
    struct gpu gpu;
    struct presenter *presenter; // NULL when headless.
    VkImage last_input;
    struct gpu_buffer read; // For reading a frame back. Kept, as it is slower to make than to use.
    size_t read_bytes;
    struct vulkan_timer timer;
    VkSemaphore finished; // A timeline of whole frames.
    VkCommandBuffer wake;
    struct vulkan_slot {
        VkCommandBuffer render, present, to_window;
        VkCommandBuffer open;     // Whichever is being recorded.
        struct gpu_buffer stamps; // With --verify.
    } slots[MAX_SLOTS];
};

// Draws the scene into a slot's images, all but the output. They are left in
// USE_STORAGE, and the path may add to *commands.
enum status vulkan_frame_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                const struct gpu_image *images, VkCommandBuffer *commands);
// vulkan_frame_render in two steps, for a path that has a shared buffer to acquire first.
enum status vulkan_frame_begin_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                      VkCommandBuffer *commands);
void vulkan_frame_draw(struct vulkan_graphics *vulkan, const struct frame *frame,
                       const struct gpu_image *images, VkBuffer geometry);

// `wait` may be NULL.
enum status vulkan_frame_submit_render(struct vulkan_graphics *vulkan, const struct frame *frame,
                                       const VkSemaphoreSubmitInfo *wait,
                                       const VkSemaphoreSubmitInfo *signal);
// Replaces vulkan_frame_submit_render, for a path that has recorded its effects after the render.
// Nothing else waits for the effects, so without lag, they share the present's command buffer.
enum status vulkan_frame_end_effects(struct vulkan_graphics *vulkan, const struct frame *frame);

enum status vulkan_frame_begin_present(struct vulkan_graphics *vulkan, const struct frame *frame,
                                       VkCommandBuffer *commands);
// Shows `image`, which is FORMAT_DISPLAY and in USE_STORAGE, and leaves it in no set layout.
// `wait` may be NULL.
enum status vulkan_frame_submit_present(struct vulkan_graphics *vulkan, const struct frame *frame,
                                        const struct gpu_image *image,
                                        const VkSemaphoreSubmitInfo *wait);

// Waits for a frame whose present was submitted.
enum status vulkan_frame_finish(struct vulkan_graphics *vulkan, const struct frame *frame,
                                struct frame_result *result);
