// CUDA code that knows nothing of images. Like most denoisers and networks, it wants pointers.
#pragma once

#include "check.h"

// Rows are packed.
struct denoiser {
    int width, height;
    float4 *colour, *normal;
    float *depth;
    float4 *history; // The result, and what the next frame builds on.
    int frames_in_history;
};

// Call this before queueing a wait, since loading a kernel may block until the GPU is idle.
C_LINKAGE cudaError_t load_denoiser(void);
C_LINKAGE cudaError_t launch_denoiser(struct denoiser *denoiser, cudaStream_t stream);
