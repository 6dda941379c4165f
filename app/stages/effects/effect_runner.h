// Runs the effects' plan on a CUDA stream, in the current context.
#pragma once

#include "base/frame.h"
#include "gpu/cuda/scratch.h"
#include "gpu/cuda/timer.h"

struct effect_runner {
    CUmodule modules[PLAN_MODULE_COUNT];
    struct plan plan;
    CUfunction kernels[PLAN_MAX_LAUNCHES];
    bool starts_early[PLAN_MAX_LAUNCHES]; // May start while the previous launch is finishing.
    struct scratch resources[PLAN_MAX_RESOURCES];
    struct plan_handles handles[PLAN_MAX_RESOURCES];
    struct exposure *exposure; // On the host.
    // Which tables and user's kernel are loaded. They are kept from one plan to the next.
    const void *tables[PLAN_FIRST_SCRATCH];
    uint32_t user_version;
    // The runner's owner may create the timer, in the context of the effects' stream.
    struct cuda_timer timer;
};

enum status effect_runner_create(struct effect_runner *runner);
void effect_runner_destroy(struct effect_runner *runner);

// The auto exposure starts from *exposure. effect_runner_release waits for `stream`, writes the
// exposure back to *exposure, and returns the status of the wait.
enum status effect_runner_prepare(struct effect_runner *runner, const struct plan *plan,
                                  struct exposure *exposure, CUstream stream);
enum status effect_runner_release(struct effect_runner *runner, CUstream stream);

// Only queues launches: it neither waits nor allocates.
enum status effect_runner_run(struct effect_runner *runner, const struct frame *frame,
                              const struct plan_handles images[MAX_SLOT_IMAGES], CUstream stream);

// Queues only the plan's launch number `index`.
enum status effect_runner_launch(const struct effect_runner *runner, int index,
                                 union kernel_params *params, CUstream stream);
