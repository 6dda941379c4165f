// A path is one way to get a frame from the renderer, through the effects, to the screen.
#pragma once

#include "cli/options.h"
#include "core/frame.h"
#include "cuda/description.h"

// What a path works with. All of it outlives the path.
struct path_setup {
    struct frame_queue *queue; // For a path that renders with Vulkan,
    const struct gpu *gpu;
    struct gl_queue *gl_queue; // or with OpenGL.
    const struct effects *effects;
    struct exposure *exposure; // Where it waits between one path's release and the next prepare.
    uint32_t slot_count;
    bool timed;
};

// The first member of each path's own struct.
struct path {
    const struct path_type *type;
    struct path_setup setup;
    struct cuda_description cuda;
};

struct path_type {
    size_t struct_size;
    uint32_t least_lag; // Where there are the slots for it.

    // What is slow to make, and is kept while other paths run. Start gets a zeroed struct with
    // `struct path` filled in.
    enum status (*start)(struct path *path);
    void (*stop)(struct path *path);

    // What depends on the size and the effects. Release waits for the GPU. It is due after any
    // prepare, failed or not, and comes once more before stop.
    enum status (*prepare)(struct path *path, struct extent size);
    void (*release)(struct path *path);

    // Frames pass through these in order, and several may be between make and finish.
    // Renders and runs the effects.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
    // Presents. With --lag, later frames have been made by now.
    enum status (*show_frame)(struct path *path, const struct frame *frame);
    // Waits for the frame, after which its slot is free.
    enum status (*finish_frame)(struct path *path, const struct frame *frame,
                                struct frame_result *result);
};

// Only the last is in a build without CUDA.
extern const struct path_type vulkan_path, gl_path, inline_path, copy_path, cpu_path;

enum status path_open(enum path_id id, const struct path_setup *setup, struct path **out);
void path_close(struct path **path);
