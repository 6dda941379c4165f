// The program's own types, as libbaton takes and gives them.
#pragma once

#include "gpu/cuda/driver.h"
#include "gpu/vulkan/gpu.h"
#include "plan.h"

// baton_context_create, with a log that records what fails in the library's destroy functions.
enum status interop_open(baton_context_params params, baton_context **out);

// Makes the context current for the length of a call, and yields the call's status.
#define IN_CUDA_CONTEXT(context, call) \
    (CU(cuCtxPushCurrent, context) == STATUS_OK ? cuda_pop_context(call) : STATUS_FAILED)
#define IN_CONTEXT(context, call) IN_CUDA_CONTEXT(baton_context_cuda_context(context), call)

static inline enum status cuda_pop_context(enum status status)
{
    CUcontext popped = NULL;
    return first_failure(status, CU(cuCtxPopCurrent, &popped));
}

static inline baton_context_params interop_params_for(const struct gpu *gpu)
{
    return (baton_context_params){
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = gpu->instance.handle,
        .physical_device = gpu->adapter.handle,
        .device = gpu->device,
    };
}

static inline struct plan_handles handles_of(const baton_image *image)
{
    return (struct plan_handles){
        .texture = baton_image_cuda_texture(image),
        .surface = baton_image_cuda_surface(image),
    };
}
