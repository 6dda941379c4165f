// The mesh: a strip of triangles from the top of the picture down to a moving wave.
#pragma once

#include <math.h>

#include "check.h"

enum {
    COLUMNS = 1000,
    VERTEX_COUNT = 2 * COLUMNS,
};

// Both x and the result are from -1 to 1.
__host__ __device__ static inline float wave_at(float x, float time)
{
    return 0.5f * sinf(4 * x + time);
}

C_LINKAGE cudaError_t launch_wave(float2 *vertices, float time, cudaStream_t stream);
