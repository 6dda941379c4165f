// Each effect by itself, with no graphics API and no hand-off, against the memory floor.
#pragma once

#include "commands/run.h"

enum kernel_choice {
    KERNELS_FLOOR_ONLY,
    KERNELS_ALL,
};

// Adds them to the session's results, for each size. The session's path must be prepared anew
// before it makes another frame.
#if BATON_WITH_CUDA
enum status time_kernels(struct session *session, const struct bench_options *options,
                         enum kernel_choice choice);
#else
#define time_kernels(session, options, choice) FAIL_NO_TOOLKIT()
#endif
