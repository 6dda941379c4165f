// One graphics API, set up: its device or context, its renderer, and its way to the screen. Paths
// come and go on top of it.
#pragma once

#include "base/times.h"
#include "base/uuid.h"
#include "commands/options/options.h"
#include "gpu/window/display.h"
#include "scene/picture.h"

struct graphics_setup {
    const struct options *options;
    struct display *display;        // NULL when headless.
    const char *device;             // As --device takes it, or NULL for the best.
    cuda_index_function cuda_index; // NULL if CUDA has no say in which is best.
    enum timing timing;
};

// As the API reports it. What it does not tell is empty.
struct gpu_description {
    char name[256];
    char uuid[UUID_TEXT_BYTES];
    char driver[256], driver_version[256];
    char api_version[32];
};

// The first member of each API's own struct.
struct graphics {
    const struct graphics_type *type;
    struct graphics_setup setup;

    // Filled in by start.
    struct gpu_description gpu;
    struct window *window; // NULL when headless.
    const char *presenter;
    struct frame_queue *queue; // One of these two.
    struct gl_queue *gl_queue;
};

// No frame is in flight during any of these.
struct graphics_type {
    size_t struct_size;

    // Gets a zeroed struct with the type and setup filled in. Stop is due even if it fails.
    enum status (*start)(struct graphics *graphics);
    void (*stop)(struct graphics *graphics);

    // NULL is the built-in scene. If this fails, the old scene stays.
    enum status (*set_scene)(struct graphics *graphics, const struct picture *picture);

    // Due before the first frame, after any change of scene, size or vsync, and when the other API
    // has had the screen.
    enum status (*prepare)(struct graphics *graphics, struct extent size, bool vsync);

    // Just ahead of a frame: a trifle of work, for which the GPU switches to this API.
    enum status (*wake)(struct graphics *graphics);
};

extern const struct graphics_type vulkan_graphics;
extern const struct graphics_type gl_graphics;

enum status graphics_open(const struct graphics_type *type, const struct graphics_setup *setup,
                          struct graphics **out);
void graphics_close(struct graphics **graphics);
