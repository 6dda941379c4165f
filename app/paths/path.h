// A path is one way to get a frame from the renderer, through the effects, to the screen.
#pragma once

#include "gpu/cuda/description.h"
#include "gpu/memory/block.h"
#include "stages/graphics.h"

// The first member of each path's own struct.
struct path {
    // What the path is opened with. Everything in this group outlives the path.
    const struct path_type *type;
    const struct setup *setup;
    const struct settings *settings;
    struct vulkan_graphics *vulkan; // Set, along with `gpu`, if the path renders with Vulkan.
    const struct gpu *gpu;
    struct gl_graphics *gl;    // Set for OpenGL. Images with no window may have neither API.
    struct exposure *exposure; // Holds the exposure from one path's release to the next prepare.

    // Filled in by start.
    struct cuda_description cuda;
    struct cuda_stage *cuda_stage; // Set if the path has a CUDA stream.

    // Worked out from the settings, and valid from a prepare to its release.
    struct plan plan;
    uint32_t images; // The set that each slot has.
    uint32_t lag;
    // The type's make_frame, unless prepare has chosen a variant for these settings.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
};

struct path_type {
    size_t struct_size;
    bool has_kernels, has_stream; // Whether it runs CUDA kernels, and has a CUDA stream.
    uint32_t least_lag;           // Applies only if there are enough slots for that lag.

    // Start and stop handle what is slow to make, and is kept while other paths run. Start gets a
    // zeroed struct with `struct path` filled in.
    enum status (*start)(struct path *path);
    void (*stop)(struct path *path);

    // Prepare and release handle what depends on the settings. Release waits for the GPU. It must
    // follow every prepare, failed or not, and is called once more before stop.
    enum status (*prepare)(struct path *path);
    void (*release)(struct path *path);

    // A frame is made, shown and finished, in that order, and several may be under way at once.
    // make_frame renders and runs the effects.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
    // Presents. With --lag, later frames have been made by now.
    enum status (*show_frame)(struct path *path, const struct frame *frame);
    // Waits for the frame, after which its slot is free. The result comes in as unmeasured.
    enum status (*finish_frame)(struct path *path, const struct frame *frame,
                                struct frame_result *result);

    // Gives the last frame. This function is NULL if the graphics keeps that frame instead.
    enum status (*read_last)(struct path *path, struct block **pixels, size_t bytes);
};

// The usual finish_frame: it waits for graphics, and reads each API's times.
enum status path_finish_frame(struct path *path, const struct frame *frame,
                              struct frame_result *result);

// A build without CUDA has only cpu_path and shader_path.
extern const struct path_type vulkan_path, gl_path, inline_path, copy_path, cpu_path, shader_path;
// For an image, one of these two types stands in for the chosen path. Their prepare is called again
// with no release between, and keeps what still suits.
extern const struct path_type cuda_images_path, host_images_path;

enum graphics_api {
    API_VULKAN,
    API_OPENGL,
    API_COUNT,
};

static inline enum graphics_api api_of(enum path_id id)
{
    return id == PATH_GL ? API_OPENGL : API_VULKAN;
}

// Names the option of the first setting that settings->path cannot carry out, or gives NULL. The
// build must have that path.
const char *path_lacks(const struct settings *settings);

// The path type that these settings call for, or NULL if the build lacks it.
const struct path_type *path_type_for(const struct settings *settings);

// `base` has its type, setup, settings and exposure. `graphics` may be NULL.
enum status path_open(struct path base, struct graphics *graphics, struct path **out);
// Which GPU OpenGL's current context is on, for CUDA.
enum status gl_path_find_device(int *out);
enum status path_prepare(struct path *path);
enum status path_resume(struct path *path); // Call it after another engine has had the thread.
void path_release(struct path *path);
void path_close(struct path **path);
