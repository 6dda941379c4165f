// An example ends at its first failure, and names the call. Status 3 means that it found no GPU.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

// For a function that is in a .cu file, and is called from C.
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

#define STOP(status, ...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(status))

#define VK(call)                                                                                   \
    do {                                                                                           \
        const VkResult result_ = (call);                                                           \
        if (result_ < VK_SUCCESS)                                                                  \
            STOP(result_ == VK_ERROR_INCOMPATIBLE_DRIVER ? 3 : 1, "%s failed: VkResult %d", #call, \
                 result_);                                                                         \
    } while (0)

#define CUDA(call) check_cuda(#call, call)

static inline void check_cuda(const char *call, cudaError_t error)
{
    if (error != cudaSuccess)
        STOP(error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ? 3 : 1,
             "%s failed: %s", call, cudaGetErrorString(error));
}

#define BATON(call)                                                                            \
    do {                                                                                       \
        const baton_result result_ = (call);                                                   \
        if (result_ != BATON_OK)                                                               \
            STOP(result_ == BATON_ERROR_NO_DRIVER || result_ == BATON_ERROR_NO_DEVICE ? 3 : 1, \
                 "%s", baton_error_message());                                                 \
    } while (0)
