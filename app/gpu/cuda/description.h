// The CUDA device and driver that a path runs on. A build without the toolkit has this header too.
#pragma once

#include <stdbool.h>

#include "base/status.h"
#include "base/uuid.h"

// Where work that competes with the frames goes. Both are NULL unless a policy has set SMs aside.
struct background_stream {
    struct CUctx_st *context;
    struct CUstream_st *stream;
};

struct cuda_description {
    int device; // Set only if the path runs kernels.
    bool is_numa_settled;
    int numa_node; // What --numa has bound the thread to, or -1.

    // Zeros if the path has no CUDA context.
    int driver_version; // As cuDriverGetVersion gives it.
    char gpu[256];
    uint32_t green_sms; // How many SMs the green policy gave the frames.
    struct background_stream background;
};

#if BATON_WITH_CUDA
bool cuda_has_device(void);
// Sets *index to the GPU with that UUID. If `uuid` is NULL, it only checks that CUDA has the GPU
// that *index names. It fails with the reason, and creates no context.
enum status cuda_find(const uint8_t *uuid, int *index);
// The GPU of this thread's current context, or -1.
int cuda_current_device(void);
#else
#define cuda_find(uuid, index) ((void)(uuid), FAIL_NO_TOOLKIT())
#define cuda_current_device() (-1)
#define cuda_has_device() false
#endif

// The three functions below exist only in a build with CUDA. None creates a context.
int cuda_index_of(const uint8_t uuid[UUID_BYTES]);
// The GPU with that UUID, or if CUDA does not see it, the cuda:N in `name`, or else CUDA's first.
int cuda_index_nearest(const uint8_t uuid[UUID_BYTES], const char *name);
// The host's NUMA node that is nearest to the GPU, or -1 if there is none or the driver is too old
// to tell. CUDA must be initialised.
int cuda_numa_node_of(int device);
