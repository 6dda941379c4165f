// A pass is the caller's work on a frame, between the render and the effects.
#pragma once

#include "base/status.h"
#include "plan.h"

// What the paths must prepare for. Zeroed, there is no pass.
struct pass_needs {
    bool on_cuda, on_host; // Where it can run.
    uint32_t aux_images;   // The set of depth, normals and motion that it reads.
    uint32_t rows;         // The images that it wants as compact rows. On the host, all are.
};

static inline bool pass_exists(const struct pass_needs *needs)
{
    return needs->on_cuda || needs->on_host;
}

// What a pass is given. With a stream, CUDA's context is current.
struct pass_call {
    const struct frame *frame;
    int device; // CUDA's, or ON_HOST.
    struct CUctx_st *context;
    struct CUstream_st *stream;
    struct plan_handles images[PLAN_MAX_IMAGES];
    struct block *rows[PLAN_MAX_IMAGES];
};

#define ON_HOST (-1)

struct pass {
    enum status (*run)(void *context, const struct pass_call *call);
    void *context;
};
