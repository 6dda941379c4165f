// What CUDA a path runs on. A build without the toolkit has this too.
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
    int device; // If the path has kernels.
    bool is_numa_settled;
    int numa_node; // What --numa has bound the thread to, or -1.

    // Zeros if the path has no CUDA context.
    int driver_version; // As cuDriverGetVersion gives it.
    char gpu[256];
    uint32_t green_sms; // What the frames got.
    struct background_stream background;
};

#if BATON_WITH_CUDA
bool cuda_has_device(void);
// Finds the GPU with that UUID, or with none, checks that CUDA has the one that *index holds. It
// fails with the reason, and creates no context.
enum status cuda_find(const uint8_t *uuid, int *index);
// The GPU of this thread's current context, or -1.
int cuda_current_device(void);
#else
#define cuda_find(uuid, index) ((void)(uuid), FAIL_NO_TOOLKIT())
#define cuda_current_device() (-1)
#define cuda_has_device() false
#endif

// These are only in a build with CUDA. None creates a context.
int cuda_index_of(const uint8_t uuid[UUID_BYTES]);
// That GPU if CUDA sees it. Otherwise it is the one that `name` gives as CUDA's, or CUDA's first.
int cuda_index_nearest(const uint8_t uuid[UUID_BYTES], const char *name);
// The host's NUMA node that is nearest to the GPU, or -1 if there is none or the driver is too old
// to tell. CUDA must be initialised.
int cuda_numa_node_of(int device);
