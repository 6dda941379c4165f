// What the two ways of composing an image share: the way to the window. A frame is composed, and
// shown, before the next begins, so there are no slots.
#pragma once

#include "paths/path.h"
#include "scene/images.h"
#include "stages/gl_frame.h"
#include "stages/vulkan_frame.h"

// The first member of struct cuda_images and of struct host_images.
struct images_path {
    struct path base;
    struct block *frame; // RGBA8, exactly as it is read.
    struct tile tiles[MOST_IMAGES];
    struct compose_params layout; // The last frame's.
    struct interval composed;     // On clock_us().
    struct settings effects_for;  // What the effects are prepared for, or zeroed if nothing.

    // For a window, in whichever API it has.
    struct extent window_size;
    struct gpu_image vulkan;
    struct gl_image gl;
    struct gpu_buffer staging; // Vulkan's, for a frame that comes through the host.
};

static inline bool images_have_window(const struct path *base)
{
    return (base->vulkan && base->vulkan->base.window) || (base->gl && base->gl->base.window);
}

// Sets base->cuda.device, or fails if the path's CUDA cannot be had. It makes no context.
enum status images_find_gpu(struct path *base);

// Whether the settings call for other effects than are prepared.
bool images_need_effects(const struct images_path *path);

enum status images_fit_window(struct images_path *path);
void images_release(struct images_path *path);

// Sets path->tiles and path->layout. `tiles` is the tiles' address in the composer's memory.
void images_lay_out(struct images_path *path, const struct frame *frame, const struct tile *tiles);

// Both functions show a flattened frame. With no `pixels`, Vulkan's image must hold the frame
// already, and OpenGL takes the frame from the buffer that is bound for unpacking.
enum status images_present_with_vulkan(struct images_path *path, const struct frame *frame,
                                       VkBuffer pixels);
enum status images_present_with_gl(struct images_path *path, const struct frame *frame,
                                   const void *pixels);

enum status images_finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result);
