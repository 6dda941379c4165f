#pragma once

#include <cuda.h>

// The host's NUMA node that is nearest to the GPU. It is -1 if there is none, or the driver is too
// old to tell. CUDA must be initialised, but needs no context.
int numa_node_of(CUdevice device);
