// The entry point, and what the driver says of itself and its devices.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in/cuda/cuda_half.h"

// It takes one index, or none.
static const char *visible_devices(void)
{
    return getenv("CUDA_VISIBLE_DEVICES");
}

static CUresult count_devices(int *out)
{
    *out = !visible_devices() ? gpu_count() : *visible_devices() != '\0';
    return CUDA_SUCCESS;
}

int gpu_of(CUdevice device)
{
    int count = 0;
    count_devices(&count);
    if (device < 0 || device >= count)
        return -1;
    return gpu_count() - 1 - (visible_devices() ? *visible_devices() - '0' : device);
}

static CUresult start(void)
{
    return gpu_of(0) < 0 ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

static CUresult get_device(CUdevice *out, int index)
{
    *out = index;
    return gpu_of(index) < 0 ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

static CUresult get_uuid(CUuuid *out, CUdevice device)
{
    gpu_uuid(gpu_of(device), out);
    return gpu_of(device) < 0 ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

static CUresult get_name(char *out, int room)
{
    snprintf(out, (size_t)room, "Stand-in");
    return CUDA_SUCCESS;
}

// One SM with room for one block, and no NUMA node.
static CUresult get_attribute(int *out, CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
        *out = 256;
        break;
    case CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT:
        *out = setting("IS_OLD") ? 1 : 4;
        break;
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
        *out = !setting("IS_OLD");
        break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    case CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED:
    case BY_SYSTEM(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
                   CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED):
        *out = 1;
        break;
    case BY_SYSTEM(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED,
                   CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED):
    case CU_DEVICE_ATTRIBUTE_TCC_DRIVER:
        *out = 0;
        break;
    default:
        *out = -1;
    }
    return CUDA_SUCCESS;
}

static CUresult deny_peer_access(int *out)
{
    *out = 0;
    return CUDA_SUCCESS;
}

static CUresult get_version(int *out)
{
    *out = CUDA_VERSION;
    return CUDA_SUCCESS;
}

static CUresult find_end_of_log(unsigned *out)
{
    *out = 0;
    return CUDA_SUCCESS;
}

static CUresult dump_log(unsigned *from, char *text, size_t *bytes)
{
    const char *log = getenv("STAND_IN_LOG");
    *bytes = (size_t)snprintf(text, *bytes, "%s", log && !from ? log : "");
    return CUDA_SUCCESS;
}

static CUresult name_error(CUresult error, const char **out)
{
    *out = error == CUDA_ERROR_OUT_OF_MEMORY     ? "CUDA_ERROR_OUT_OF_MEMORY"
           : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                                 : "a stand-in's error";
    return CUDA_SUCCESS;
}

static const struct entry device_entries[] = {
    ENTRY("cuInit", start),
    ENTRY("cuGetErrorName", name_error),
    ENTRY("cuGetErrorString", name_error),
    ENTRY("cuDriverGetVersion", get_version),
    ENTRY("cuDeviceGetCount", count_devices),
    ENTRY("cuDeviceGet", get_device),
    ENTRY("cuDeviceGetAttribute", get_attribute),
    ENTRY("cuDeviceCanAccessPeer", deny_peer_access),
    ENTRY("cuDeviceGetName", get_name),
    ENTRY("cuDeviceGetUuid", get_uuid),
    ENTRY("cuLogsCurrent", find_end_of_log),
    ENTRY("cuLogsDumpToMemory", dump_log),
    {0},
};

// As in NVIDIA's, an unknown name is a success with no address.
#undef cuGetProcAddress
EXPORTED CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion,
                                      cuuint64_t flags,
                                      CUdriverProcAddressQueryResult *symbolStatus)
{
    (void)cudaVersion, (void)flags, (void)symbolStatus;
    const struct entry *const tables[] = {
        device_entries, context_entries, stream_entries, launch_entries, memory_entries,
        copy_entries,   import_entries,  vmm_entries,    gl_entries,     NULL,
    };
    *pfn = (union address){.function = entry_find(tables, symbol)}.data;
    return CUDA_SUCCESS;
}
