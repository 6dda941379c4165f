// The blurs of NVIDIA's NPP library, to time beside ours. They work on RGBA8, so they move fewer
// bytes than ours do.
#pragma once

#include "gpu/cuda/stopwatch.h"
#include "measure/results/results.h"

// Fails if NPP is not installed.
enum status npp_open(void);

// Fills in all of *time but its name, size and floor, and checks a pixel of the result.
enum status npp_time_blur(const struct stopwatch *watch, CUdevice device,
                          const struct effects *blur, struct kernel_time *time);
