// Each effect by itself, with no graphics API and no hand-off, against the memory floor.
#pragma once

#include "commands/options/options.h"

enum kernel_choice {
    KERNELS_FLOOR_ONLY,
    KERNELS_ALL,
};

// Adds them to the results, for each size. It leaves no CUDA context current, so the engine must
// make no more frames.
#if BATON_WITH_CUDA
enum status time_kernels(int device, const struct bench_options *options, enum kernel_choice choice,
                         struct results *results);
#else
#define time_kernels(device, options, choice, results) ((void)(device), FAIL_NO_TOOLKIT())
#endif
