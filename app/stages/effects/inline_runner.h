// Records the effects' plan into a Vulkan command buffer. It does what effect_runner.h does, but
// with no CUDA context.
#pragma once

#include "gpu/cuda/interop.h"

#include <baton/inline.h>

#include "gpu/vulkan/resources.h"
#include "gpu/vulkan/timer.h"
#include "plan.h"

struct inline_runner {
    const struct gpu *gpu;
    struct vulkan_timer *timer;
    baton_context *context;
    baton_inline_module *modules[PLAN_MODULE_COUNT];
    baton_inline_module *textured; // The kernels that sample, where they can have textures.
    VkSampler sampler;

    struct plan plan;
    const baton_inline_kernel *kernels[PLAN_MAX_LAUNCHES];
    struct gpu_image images[PLAN_MAX_RESOURCES]; // Each resource is an image or a buffer.
    struct gpu_buffer buffers[PLAN_MAX_RESOURCES];
    struct plan_handles handles[PLAN_MAX_RESOURCES];
    struct exposure *exposure; // On the host.
    // Which tables and user's kernel are loaded. They are kept from one plan to the next.
    const void *tables[PLAN_FIRST_SCRATCH];
    uint32_t user_version;
};

enum status inline_runner_create(struct inline_runner *runner, const struct gpu *gpu,
                                 struct vulkan_timer *timer);
void inline_runner_destroy(struct inline_runner *runner);

// Gives the handles through which a kernel reaches the image.
enum status inline_runner_handles(const struct inline_runner *runner, const struct gpu_image *image,
                                  struct plan_handles *out);

// The exposure starts from *exposure, and releasing puts it back there. No frame may be in flight.
enum status inline_runner_prepare(struct inline_runner *runner, const struct plan *plan,
                                  struct exposure *exposure);
void inline_runner_release(struct inline_runner *runner);

// The images must be in USE_STORAGE. Barriers are included, to order the effects after earlier
// commands and before later ones.
enum status inline_runner_record(struct inline_runner *runner, const struct frame *frame,
                                 const struct plan_handles images[MAX_SLOT_IMAGES],
                                 VkCommandBuffer commands);
