// A path is one way to get a frame from the renderer, through the effects, to the screen.
#pragma once

#include "gpu/cuda/description.h"
#include "gpu/memory/block.h"
#include "stages/graphics.h"

// The first member of each path's own struct.
struct path {
    // What it is opened with. All of it outlives the path.
    const struct path_type *type;
    const struct setup *setup;
    const struct settings *settings;
    struct vulkan_graphics *vulkan; // For a path that renders with Vulkan,
    const struct gpu *gpu;
    struct gl_graphics *gl;    // or with OpenGL. Images with no window may have neither.
    struct exposure *exposure; // Where it waits between one path's release and the next prepare.

    // Filled in by start.
    struct cuda_description cuda;
    struct cuda_stage *cuda_stage; // If it has a stream.

    // What the settings come to, from a prepare to its release.
    struct plan plan;
    uint32_t images; // The set that each slot has.
    uint32_t lag;
    // The type's, unless its prepare has a variant for these settings.
    enum status (*make_frame)(struct path *path, const struct frame *frame);
};

struct path_type {
    size_t struct_size;
    bool has_kernels, has_stream; // CUDA's.
    uint32_t least_lag;           // Where there are the slots for it.

    // What is slow to make, and is kept while other paths run. Start gets a zeroed struct with
    // `struct path` filled in.
    enum status (*start)(struct path *path);
    void (*stop)(struct path *path);

    // What depends on the settings. Release waits for the GPU. It is due after any prepare, failed
    // or not, and comes once more before stop.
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

    // Gives the last frame. It is NULL where the graphics keeps that.
    enum status (*read_last)(struct path *path, struct block **pixels, size_t bytes);
};

// The usual finish_frame: it waits for graphics, and reads each API's times.
enum status path_finish_frame(struct path *path, const struct frame *frame,
                              struct frame_result *result);

// Only the last two are in a build without CUDA.
extern const struct path_type vulkan_path, gl_path, inline_path, copy_path, cpu_path, shader_path;
// In the place of any of those, for an image. Their prepare comes with no release between, and
// keeps what still suits.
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

// The option of the first setting that their path has no means for, or NULL. The build must have
// that path.
const char *path_lacks(const struct settings *settings);

// The one that these settings call for, or NULL if the build lacks it.
const struct path_type *path_type_for(const struct settings *settings);

// `base` has its type, setup, settings and exposure. `graphics` may be NULL.
enum status path_open(struct path base, struct graphics *graphics, struct path **out);
// Which GPU OpenGL's current context is on, for CUDA.
enum status gl_path_find_device(int *out);
enum status path_prepare(struct path *path);
enum status path_resume(struct path *path); // After another engine has had the thread.
void path_release(struct path *path);
void path_close(struct path **path);
