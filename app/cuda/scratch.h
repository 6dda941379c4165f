// The images and buffers that a plan asks for, in the current CUDA context.
#pragma once

#include "cuda/driver.h"
#include "plan.h"

struct scratch {
    CUarray array;
    struct plan_handles handles;
};

// A buffer is cleared on `stream`.
enum status scratch_create(struct scratch *scratch, const struct plan_scratch *request,
                           CUstream stream);
void scratch_destroy(struct scratch *scratch);
