#pragma once

#include "base/status.h"
#include "gpu/cuda/description.h"

// Keeps this thread, and the memory that it pins from now on, on the GPU's NUMA node. If the GPU
// has no node, a notice says so, once.
#if BATON_WITH_CUDA
enum status numa_bind_near(struct cuda_description *gpu);
#else
#define numa_bind_near(gpu) STATUS_OK
#endif
