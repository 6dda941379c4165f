// How a finished Vulkan image reaches a window: through a swapchain, or through OpenGL.
#pragma once

#include "base/frame.h"
#include "base/settings.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"
#include "gpu/window/display.h"

// The first member of each presenter's own struct.
struct presenter {
    const struct presenter_type *type;
    const struct gpu *gpu;
    const struct shader *copier; // It is ready by the first frame.
    struct window *window;
    bool vsync;
};

struct presenter_type {
    const char *name;
    size_t struct_size;
    enum use reads_as; // How `record` wants its image: USE_STORAGE or USE_COPY_SOURCE.

    // `start` may be NULL. It gets a zeroed struct with `struct presenter` filled in. `stop` is
    // called with the queue drained, and is called even if `start` fails.
    enum status (*start)(struct presenter *presenter);
    void (*stop)(struct presenter *presenter);

    // Called for a new size, before the first frame, and when vsync or the window may have changed.
    // No frame is in flight.
    enum status (*resize)(struct presenter *presenter, struct extent size);

    // Records the copy out of `image`, and adds at most one wait and one signal to `submit`.
    enum status (*record)(struct presenter *presenter, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit);

    // Puts the copy on screen once it is submitted. `copied` is a timeline's signal.
    enum status (*display)(struct presenter *presenter, const VkSemaphoreSubmitInfo *copied);
};

extern const struct presenter_type swapchain_presenter;
extern const struct presenter_type gl_shared_presenter;
extern const struct presenter_type gl_readback_presenter;

// Opens the first presenter that the setup allows and that works. `base` has the GPU, the copier
// and vsync.
enum status presenter_open(struct presenter base, const struct setup *setup,
                           struct display *display, struct presenter **out);
void presenter_close(struct presenter **presenter);
