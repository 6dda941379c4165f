#pragma once

#include <baton/baton.h>

#include "check.h"

#define BATON(call) ((call) == BATON_OK ? (void)0 : STOP("%s", baton_error_message()))
#define CU(call) check_cuda(#call, call)

static inline void check_cuda(const char *call, CUresult result)
{
    const char *name = NULL;
    if (result != CUDA_SUCCESS) {
        cuGetErrorName(result, &name);
        STOP("%s failed: %s", call, name ? name : "an unknown error");
    }
}
