// Calls a frame's pass on a CUDA stream, with the images in the form that it asked for.
#pragma once

#include "base/frame.h"
#include "base/settings.h"
#include "gpu/cuda/driver.h"

// A zeroed runner is empty.
struct pass_runner {
    struct pass_call call;
    CUfunction to_rows[MAX_SLOT_IMAGES], from_rows;
};

// `where` has the device, the context and the stream. Release the runner even if preparing fails.
enum status pass_runner_prepare(struct pass_runner *runner, struct pass_call where,
                                const struct settings *settings, CUmodule rows_module);
void pass_runner_release(struct pass_runner *runner);

enum status pass_runner_run(struct pass_runner *runner, const struct frame *frame,
                            const struct plan_handles images[MAX_SLOT_IMAGES]);
