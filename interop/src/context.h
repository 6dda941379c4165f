#pragma once

#include <stdatomic.h>

#include <baton/baton.h>

#include "cuda_driver.h"
#include "vulkan_driver.h"

struct baton_context {
    baton_context_params params;
    baton_vulkan_driver vk;
    baton_cuda_driver cu;
    CUdevice cuda_device;
    CUcontext cuda_context;
    atomic_uint references; // The caller's, and one for each object made on it.
};

// Adds a reference for a new object, which later drops it with baton_context_destroy.
baton_context *baton_context_retain(baton_context *context);

baton_result baton_context_check_has_cuda(const baton_context *context);
baton_result baton_context_check_has_vulkan(const baton_context *context);

// If the context has no Vulkan side, only out->uuid is set, and the rest is zeros.
baton_result baton_context_identify(const baton_context *context, baton_gpu_identity *out);

// Evaluates `call`, which gives a baton_result, with the context's CUDA context current. Whichever
// CUDA context was current before is then restored.
#define BATON_IN_CUDA(context, call)                                                         \
    (baton_context_enter_cuda(context) == BATON_OK ? baton_context_leave_cuda(context, call) \
                                                   : BATON_ERROR_CUDA)

baton_result baton_context_enter_cuda(const baton_context *context);
baton_result baton_context_leave_cuda(const baton_context *context, baton_result result);
