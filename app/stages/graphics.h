// One graphics API, set up: its device or context, its renderer, and its way to the screen. Paths
// come and go on top of it.
#pragma once

#include "gpu/description.h"
#include "gpu/window/display.h"
#include "stages/render/overlay_pass.h"
#include "stages/render/renderer.h"

// The first member of each API's own struct.
struct graphics {
    // The caller of graphics_open sets this first group. What it points to outlives the graphics.
    const struct graphics_type *type;
    const struct setup *setup;
    const struct settings *settings;
    struct display *display;        // NULL when headless.
    const char *device;             // The setup's, or the same GPU by its UUID.
    cuda_index_function cuda_index; // NULL if CUDA has no say in which GPU is best.

    // Filled in by start.
    struct gpu_description description;
    struct window *window; // NULL when headless.
    const struct gpu *gpu; // NULL with OpenGL.

    struct shader copier;
    struct resource screen; // For read_last.
    struct overlay_pass overlay;
    double overlay_cpu_us[MAX_SLOTS];

    struct renderer renderer;
    struct settings scene;     // The settings that the renderer is ready for.
    struct extent screen_size; // The size that the way to the screen is ready for.
    bool screen_has_vsync;
    bool is_prepared; // Clear it when the other API takes the screen.
};

// No frame is in flight during start, stop and resize.
struct graphics_type {
    size_t struct_size;

    // `stop` is called even if `start` fails.
    enum status (*start)(struct graphics *graphics);
    void (*stop)(struct graphics *graphics);

    // Fits the window's presenter to the settings' size and vsync. It may be NULL.
    enum status (*resize)(struct graphics *graphics);

    // Reads `screen`, or the last input image if effects.keeps_light is set. No frame is in flight.
    // Headless, each frame is copied to `screen`, so that it costs what a window's would. A
    // window's frames are copied there too, before the HUD, if they are to be kept.
    enum status (*read_last)(struct graphics *graphics, void *pixels, size_t bytes);

    // Submits a trifle of work just ahead of a frame, so that the GPU switches to this API.
    enum status (*wake)(struct graphics *graphics);
};

extern const struct graphics_type vulkan_graphics, gl_graphics;

enum status graphics_open(struct graphics base, struct graphics **out);
void graphics_close(struct graphics **graphics);
// For each API's stop, once its GPU is idle: destroys what this struct holds.
void graphics_release(struct graphics *graphics);

// Both take a finished frame in USE_STORAGE, and leave it so. graphics_keep copies it to `screen`.
void graphics_keep(const struct graphics *graphics, VkCommandBuffer commands,
                   const struct frame *frame, struct resource image);
// For a window: keeps the frame if that is wanted, and then lays the HUD on it.
enum status graphics_add_hud(struct graphics *graphics, VkCommandBuffer commands,
                             const struct frame *frame, struct resource image);

// Call this after any change of settings. It remakes only what that change calls for, so between
// two paths of one API, the swapchain and the G-buffer stay as they are.
enum status graphics_prepare(struct graphics *graphics);
