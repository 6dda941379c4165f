// A libcuda.so.1 that only answers questions, and refuses all work. The environment shapes it:
//
//     FAKE_CUDA_INIT     cuInit's result as a number, or "hang" or "crash"
//     FAKE_CUDA_VERSION  as cuDriverGetVersion gives it; what is newer is not there
//     FAKE_CUDA_GPUS     how many; CUDA_VISIBLE_DEVICES may name one of them, or none
//     FAKE_CUDA_UUID     the first one's
//     FAKE_CUDA_MIG      1 makes them instances
//     FAKE_CUDA_MODE     their compute mode
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cuda.h>

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int driver_version(void)
{
    return setting("FAKE_CUDA_VERSION", 13000);
}

static int count_visible(void)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible ? *visible != '\0' : setting("FAKE_CUDA_GPUS", 1);
}

static CUresult start(void)
{
    // A real one logs there too, with CUDA_LOG_FILE=stdout.
    dprintf(STDOUT_FILENO, "cuInit in process %d\n", (int)getpid());
    const char *fault = getenv("FAKE_CUDA_INIT");
    while (fault && !strcmp(fault, "hang"))
        pause();
    if (fault && !strcmp(fault, "crash"))
        raise(SIGSEGV);
    return (CUresult)setting("FAKE_CUDA_INIT",
                             count_visible() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE);
}

static CUresult name_error(CUresult error, const char **out)
{
#define NAME(result)    \
    case result:        \
        *out = #result; \
        return CUDA_SUCCESS
    switch (error) {
        NAME(CUDA_SUCCESS);
        NAME(CUDA_ERROR_DEVICE_UNAVAILABLE);
        NAME(CUDA_ERROR_NO_DEVICE);
        NAME(CUDA_ERROR_NOT_SUPPORTED);
        NAME(CUDA_ERROR_SYSTEM_NOT_READY);
        NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
        NAME(CUDA_ERROR_UNKNOWN);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

static CUresult give_version(int *out)
{
    *out = driver_version();
    return CUDA_SUCCESS;
}

static CUresult give_count(int *out)
{
    *out = count_visible();
    return CUDA_SUCCESS;
}

static CUresult give_device(CUdevice *out, int index)
{
    *out = index;
    return CUDA_SUCCESS;
}

static CUresult give_name(char *out, int room)
{
    snprintf(out, (size_t)room, "Fake");
    return CUDA_SUCCESS;
}

static CUresult give_gpu_uuid(CUuuid *out, CUdevice device)
{
    const int gpu = setting("CUDA_VISIBLE_DEVICES", device);
    const char *text = gpu == 0 ? getenv("FAKE_CUDA_UUID") : NULL;
    memset(out, 0xa0 + gpu, sizeof *out);
    for (size_t i = 0; text && i < sizeof out->bytes; i++, text += 2) {
        text += *text == '-';
        out->bytes[i] = (char)strtol((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return CUDA_SUCCESS;
}

static CUresult give_instance_uuid(CUuuid *out, CUdevice device)
{
    if (!setting("FAKE_CUDA_MIG", 0))
        return give_gpu_uuid(out, device);
    memset(out, 0xc0 + device, sizeof *out);
    return CUDA_SUCCESS;
}

// Each one's value is its own number, which shows that the right one was asked for.
static CUresult give_attribute(int *out, CUdevice_attribute attribute)
{
    if (driver_version() == 12000 && attribute > CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
        return CUDA_ERROR_INVALID_VALUE;
    *out = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE ? setting("FAKE_CUDA_MODE", 0)
           : attribute == CU_DEVICE_ATTRIBUTE_TCC_DRIVER ? 0
                                                         : (int)attribute;
    return CUDA_SUCCESS;
}

static CUresult give_peer_access(int *out, CUdevice device, CUdevice peer)
{
    *out = device + peer == 1; // Only the first two are linked.
    return device == peer ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

#if CUDA_VERSION >= 13000
static CUresult give_resource(CUdevice device, CUdevResource *out)
{
    (void)device;
    out->sm =
        (CUdevSmResource){.smCount = 16, .minSmPartitionSize = 4, .smCoscheduledAlignment = 2};
    return CUDA_SUCCESS;
}
#endif

static CUresult refuse_context(void)
{
    return setting("FAKE_CUDA_MODE", 0) ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult refuse(void)
{
    return CUDA_ERROR_NOT_SUPPORTED;
}

typedef void (*function)(void);

// Some take fewer arguments than their callers pass, which Linux's calling conventions allow.
static const struct {
    const char *name;
    int version;
    function address;
} entries[] = {
    {"cuInit", 2000, (function)start},
    {"cuGetErrorName", 6000, (function)name_error},
    {"cuGetErrorString", 6000, (function)name_error},
    {"cuDriverGetVersion", 2020, (function)give_version},
    {"cuDeviceGetCount", 2000, (function)give_count},
    {"cuDeviceGet", 2000, (function)give_device},
    {"cuDeviceGetName", 2000, (function)give_name},
    {"cuDeviceGetUuid", 9020, (function)give_gpu_uuid},
    {"cuDeviceGetUuid", 11040, (function)give_instance_uuid},
    {"cuDeviceGetAttribute", 2000, (function)give_attribute},
    {"cuDeviceCanAccessPeer", 4000, (function)give_peer_access},
    {"cuDevicePrimaryCtxRetain", 7000, (function)refuse_context},
#if CUDA_VERSION >= 13000
    {"cuDeviceGetDevResource", 12040, (function)give_resource},
#endif
};

#undef cuGetProcAddress
CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *symbolStatus)
{
    (void)flags, (void)symbolStatus;
    if (cudaVersion > driver_version())
        return CUDA_ERROR_INVALID_VALUE;
    function found = (function)refuse;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (!strcmp(entries[i].name, symbol) && entries[i].version == cudaVersion)
            found = entries[i].address;
    }
    memcpy(pfn, &found, sizeof *pfn);
    return CUDA_SUCCESS;
}
