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

// For a new object, which lets go with baton_context_destroy.
baton_context *baton_context_retain(baton_context *context);

baton_result baton_context_check_has_cuda(const baton_context *context);
baton_result baton_context_check_has_vulkan(const baton_context *context);
// Only a context with both sides can create what both APIs see.
baton_result baton_context_check_can_share(const baton_context *context);

// Bracket CUDA calls, so that the caller's current context survives them. Leaving passes on
// `result` unless that is a success and leaving fails.
baton_result baton_context_enter_cuda(const baton_context *context);
baton_result baton_context_leave_cuda(const baton_context *context, baton_result result);
