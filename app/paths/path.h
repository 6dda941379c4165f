// A path is one way to get a frame from the renderer, through the effects, to the screen.
#pragma once

#include "base/frame.h"
#include "base/shape.h"
#include "commands/options/options.h"
#include "gpu/cuda/description.h"

// What a path works with. All of it outlives the path.
struct path_setup {
    struct frame_queue *queue; // For a path that renders with Vulkan,
    const struct gpu *gpu;
    struct gl_queue *gl_queue; // or with OpenGL.
    struct exposure *exposure; // Where it waits between one path's release and the next prepare.
    enum timing timing;
};

// The first member of each path's own struct.
struct path {
    const struct path_type *type;
    struct path_setup setup;
    struct path_shape shape;
    struct cuda_description cuda;
};

struct path_type {
    size_t struct_size;
    bool has_kernels, has_stream; // CUDA's.
    uint32_t least_lag;           // Where there are the slots for it.

    // What is slow to make, and is kept while other paths run. Start gets a zeroed struct with
    // `struct path` filled in.
    enum status (*start)(struct path *path);
    void (*stop)(struct path *path);

    // What depends on the shape. Release waits for the GPU. It is due after any
    // prepare, failed or not, and comes once more before stop.
    enum status (*prepare)(struct path *path);
    void (*release)(struct path *path);

    // Frames pass through these in order, and several may be between make and finish.
    // Renders and runs the effects.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
    // Presents. With --lag, later frames have been made by now.
    enum status (*show_frame)(struct path *path, const struct frame *frame);
    // Waits for the frame, after which its slot is free. The result comes in as unmeasured.
    enum status (*finish_frame)(struct path *path, const struct frame *frame,
                                struct frame_result *result);
};

// Only the last two are in a build without CUDA.
extern const struct path_type vulkan_path, gl_path, inline_path, copy_path, cpu_path, shader_path;

// The first of their options that the path has no means for, or NULL.
const char *path_lacks(const struct path_type *type, const struct effects *effects,
                       const struct sharing *sharing);

enum status path_open(enum path_id id, const struct path_setup *setup, struct path **out);
enum status path_prepare(struct path *path, struct extent size, const struct options *options);
void path_release(struct path *path);
void path_close(struct path **path);
