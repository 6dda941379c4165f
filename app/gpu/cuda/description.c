#include "gpu/cuda/description.h"

#include "gpu/cuda/driver.h"

bool cuda_has_device(void)
{
    baton_cuda_function function = NULL;
    return baton_cuda_load_function("cuInit", 2000, &function) == BATON_OK &&
           ((PFN_cuInit_v2000)function)(0) == CUDA_SUCCESS;
}

enum status cuda_find(const uint8_t *uuid, int *index)
{
    int count = 0;
    if (uuid)
        return BATON(baton_cuda_find_device(uuid, index));
    TRY(cuda_load());
    const CUresult started = cuda.cuInit(0);
    if (started != CUDA_ERROR_NO_DEVICE) {
        TRY(cuda_check("cuInit", started));
        TRY(CU(cuDeviceGetCount, &count));
    }
    return *index < count
               ? STATUS_OK
               : FAIL(STATUS_UNAVAILABLE, "no device cuda:%d: CUDA sees %d", *index, count);
}

// cuCtxGetDevice fails with no context, and compute-sanitizer counts that as the program's error.
static bool has_current_context(void)
{
    baton_cuda_function function = NULL;
    CUcontext context = NULL;
    return baton_cuda_load_function("cuCtxGetCurrent", 4000, &function) == BATON_OK &&
           ((PFN_cuCtxGetCurrent_v4000)function)(&context) == CUDA_SUCCESS && context;
}

int cuda_current_device(void)
{
    baton_cuda_function function = NULL;
    CUdevice device = -1;
    return has_current_context() &&
                   baton_cuda_load_function("cuCtxGetDevice", 2000, &function) == BATON_OK &&
                   ((PFN_cuCtxGetDevice_v2000)function)(&device) == CUDA_SUCCESS
               ? device
               : -1;
}

int cuda_index_of(const uint8_t uuid[UUID_BYTES])
{
    CUdevice device = 0;
    return baton_cuda_find_device(uuid, &device) == BATON_OK ? device : -1;
}

int cuda_index_nearest(const uint8_t uuid[UUID_BYTES], const char *name)
{
    const int index = cuda_index_of(uuid);
    return index >= 0 ? index : cuda_index_in(name) >= 0 ? cuda_index_in(name) : 0;
}

// By number, since the driver may be newer than the toolkit's headers.
#define ATTRIBUTE_HOST_NUMA_ID ((CUdevice_attribute)134)

int cuda_numa_node_of(int device)
{
    baton_cuda_function function = NULL;
    if (baton_cuda_load_function("cuDeviceGetAttribute", 2000, &function) != BATON_OK)
        return -1;
    const PFN_cuDeviceGetAttribute_v2000 get_attribute = (PFN_cuDeviceGetAttribute_v2000)function;
    int node = -1;
    return get_attribute(&node, ATTRIBUTE_HOST_NUMA_ID, device) == CUDA_SUCCESS ? node : -1;
}
