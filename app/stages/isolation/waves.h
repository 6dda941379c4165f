// The background's work: a kernel that fills every SM once, and a check of what it has worked out.
#pragma once

#include "base/sharing.h"
#include "gpu/cuda/scratch.h"

struct waves {
    CUmodule module;
    CUfunction kernel;
    unsigned block_count;
    struct wave_params params;
    double wave_us; // As measured, on the whole GPU.

    uint32_t *host_states;        // Pinned. The kernel works on these if it writes to the host,
    struct scratch device_states; // and otherwise on device_states.
    uint64_t steps_taken;
};

// Works in the current context, and needs an idle GPU. Call waves_destroy even if this fails.
enum status waves_create(struct waves *waves, CUdevice device, const struct sharing *sharing,
                         CUstream stream);
void waves_destroy(struct waves *waves);

enum status waves_launch(const struct waves *waves, CUstream stream);

// Checks that the results are those of `count` more waves than at the last check.
enum status waves_check(struct waves *waves, uint64_t count, CUstream stream);
