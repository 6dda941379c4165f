// A path is one way to get a frame from the renderer, through the effects, to the presenter.
#pragma once

#include "core/frame.h"
#include "effects.h"
#include "render/renderer.h"
#include "vulkan/frame_queue.h"

// What a path works with. All of it outlives the path.
struct path_setup {
    const struct gpu *gpu;
    struct renderer *renderer;
    struct frame_queue *queue;
    const struct effects *effects;
    uint32_t slot_count;
    bool timed;
};

// The first member of each path's own struct.
struct path {
    const struct path_type *type;
    struct path_setup setup;
    int cuda_driver_version; // As cuDriverGetVersion gives it, or 0 if it uses no CUDA.
};

// Frames pass through make, show and finish in order. Several may be between make and finish, but
// none during a resize.
struct path_type {
    const char *name;
    size_t struct_size;

    // Gets a zeroed struct with `struct path` filled in. Stop is due even if it fails, and must
    // leave no work on the GPU.
    enum status (*start)(struct path *path);
    void (*stop)(struct path *path);

    // Also called before the first frame.
    enum status (*resize)(struct path *path, struct extent size);

    // Renders and runs the effects.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
    // Presents. With --lag, later frames have been made by now.
    enum status (*show_frame)(struct path *path, const struct frame *frame);
    // Waits for the frame, after which its slot is free.
    enum status (*finish_frame)(struct path *path, const struct frame *frame,
                                struct frame_result *result);
};

extern const struct path_type vulkan_path; // Only in a build with CUDA.
extern const struct path_type cpu_path;

// Whether CUDA sees this GPU. Only in a build with CUDA.
bool vulkan_path_suits(const uint8_t uuid[VK_UUID_SIZE]);
