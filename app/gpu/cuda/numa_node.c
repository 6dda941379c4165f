#include "gpu/cuda/numa_node.h"

#include "gpu/cuda/driver.h"

// By number, since the driver may be newer than the toolkit's headers.
#define ATTRIBUTE_HOST_NUMA_ID ((CUdevice_attribute)134)

int numa_node_of(CUdevice device)
{
    baton_cuda_function function = NULL;
    if (baton_cuda_load_function("cuDeviceGetAttribute", 2000, &function) != BATON_OK)
        return -1;
    const PFN_cuDeviceGetAttribute_v2000 get_attribute = (PFN_cuDeviceGetAttribute_v2000)function;
    int node = -1;
    return get_attribute(&node, ATTRIBUTE_HOST_NUMA_ID, device) == CUDA_SUCCESS ? node : -1;
}
