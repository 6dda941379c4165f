// Records the effects' plan into a Vulkan command buffer. It is effect_runner.h with no CUDA
// context.
#pragma once

#include "cuda/driver.h"

#include <baton/inline.h>

#include "plan.h"
#include "vulkan/resources.h"

// An image or a buffer, and what a kernel calls it.
struct inline_resource {
    struct gpu_image image;
    struct gpu_buffer buffer;
    struct plan_handles handles;
};

struct inline_runner {
    const struct gpu *gpu;
    baton_context *context;
    baton_inline_module *modules[PLAN_MODULE_COUNT];

    struct plan plan;
    const baton_inline_kernel *kernels[PLAN_MAX_LAUNCHES];
    struct inline_resource resources[PLAN_MAX_RESOURCES];
    struct exposure *exposure; // On the host.
};

enum status inline_runner_create(struct inline_runner *runner, const struct gpu *gpu);
void inline_runner_destroy(struct inline_runner *runner);

enum status inline_runner_create_image(const struct inline_runner *runner, struct extent size,
                                       VkFormat format, struct inline_resource *out);

// The exposure starts from *exposure, and releasing puts it back there. No frame may be in flight.
enum status inline_runner_prepare(struct inline_runner *runner, const struct effects *effects,
                                  struct extent size, struct exposure *exposure);
void inline_runner_release(struct inline_runner *runner);

// Both images must be in USE_STORAGE. It orders itself after earlier commands and before later
// ones.
enum status inline_runner_record(const struct inline_runner *runner, const struct frame *frame,
                                 struct plan_handles input, struct plan_handles output,
                                 VkCommandBuffer commands);
