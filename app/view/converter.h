// Runs the conversions of kernels/arrays.h wherever their memory is: on the host, or on any GPU.
#pragma once

#include <pthread.h>

#include "arrays.h"
#include "base/pass.h"

#define MAX_GPUS 32

// Zeroed, with its lock initialised, it is ready. Any thread may use it.
struct converter {
    pthread_mutex_t lock;
    struct converter_gpu {
        struct baton_context *context;
        struct CUmod_st *module;
        struct CUfunc_st *take_image, *take_geometry;
    } gpus[MAX_GPUS];
};

// Where work is done. On the host, it is done at once.
struct place {
    int device; // CUDA's, or ON_HOST.
    struct CUstream_st *stream;
    // The memory is managed, on a GPU where the host may touch no such memory while any kernel
    // runs.
    bool shuns_kernels;
};

enum status converter_take_image(struct converter *converter, struct place place,
                                 struct take_image_params params);
enum status converter_take_geometry(struct converter *converter, struct place place,
                                    struct take_geometry_params params);
