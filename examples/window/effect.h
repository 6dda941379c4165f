#pragma once

#include "check_cuda.h"

struct effect {
    CUstream stream;
    CUmodule module;
    CUfunction kernel;
};

struct effect effect_open(const baton_context *context);
void effect_close(const struct effect *effect);

// Queues the kernel on the stream. CUDA must own both images.
void effect_launch(const struct effect *effect, const baton_image *scene, const baton_image *output,
                   int width, int height, float time);
