// The CUDA driver's functions, found at run time.
#pragma once

#include <baton/baton.h>
#include <cudaTypedefs.h>

#if CUDA_VERSION < 12000
#error "libbaton needs the headers of CUDA 12 or later: set CUDAToolkit_ROOT"
#endif

// Each function is asked for at the version of the typedef that it is called through. Asking at the
// toolkit's version instead breaks silently: at 13000, cuCtxGetDevice gains an argument.
#define BATON_CUDA_FUNCTIONS(X)                        \
    X(cuGetErrorName, 6000)                            \
    X(cuGetErrorString, 6000)                          \
    X(cuInit, 2000)                                    \
    X(cuDeviceGetCount, 2000)                          \
    X(cuDeviceGet, 2000)                               \
    X(cuDeviceGetUuid, 11040)                          \
    X(cuDeviceGetAttribute, 2000)                      \
    X(cuDevicePrimaryCtxRetain, 7000)                  \
    X(cuDevicePrimaryCtxRelease, 11000)                \
    X(cuCtxPushCurrent, 4000)                          \
    X(cuCtxPopCurrent, 4000)                           \
    X(cuCtxGetDevice, 2000)                            \
    X(cuImportExternalMemory, 10000)                   \
    X(cuExternalMemoryGetMappedMipmappedArray, 10000)  \
    X(cuExternalMemoryGetMappedBuffer, 10000)          \
    X(cuMemFree, 3020)                                 \
    X(cuMemGetAllocationGranularity, 10020)            \
    X(cuMemCreate, 10020)                              \
    X(cuMemRelease, 10020)                             \
    X(cuMemExportToShareableHandle, 10020)             \
    X(cuMemImportFromShareableHandle, 10020)           \
    X(cuMemAddressReserve, 10020)                      \
    X(cuMemAddressFree, 10020)                         \
    X(cuMemMap, 10020)                                 \
    X(cuMemUnmap, 10020)                               \
    X(cuMemSetAccess, 10020)                           \
    X(cuMipmappedArrayGetLevel, 5000)                  \
    X(cuMipmappedArrayDestroy, 5000)                   \
    X(cuDestroyExternalMemory, 10000)                  \
    X(cuSurfObjectCreate, 5000)                        \
    X(cuSurfObjectDestroy, 5000)                       \
    X(cuTexObjectCreate, 5000)                         \
    X(cuTexObjectDestroy, 5000)                        \
    X(cuImportExternalSemaphore, 10000)                \
    X(cuWaitExternalSemaphoresAsync, 10000)            \
    X(cuSignalExternalSemaphoresAsync, 10000)          \
    X(cuDestroyExternalSemaphore, 10000)               \
    X(cuStreamIsCapturing, 10000)                      \
    X(cuStreamQuery, 2000)                             \
    X(cuGraphicsResourceSetMapFlags, 6050)             \
    X(cuGraphicsMapResources, 3000)                    \
    X(cuGraphicsSubResourceGetMappedArray, 3000)       \
    X(cuGraphicsResourceGetMappedMipmappedArray, 5000) \
    X(cuArray3DGetDescriptor, 3020)                    \
    X(cuGraphicsResourceGetMappedPointer, 3020)        \
    X(cuGraphicsUnmapResources, 3000)                  \
    X(cuGraphicsUnregisterResource, 3000)

typedef struct baton_cuda_driver {
#define X(name, version) PFN_##name##_v##version name;
    BATON_CUDA_FUNCTIONS(X)
#undef X
    // As in cudaGLTypedefs.h, which needs OpenGL's headers. NULL if the driver has no such interop.
    CUresult(CUDAAPI *cuGLGetDevices)(unsigned *count, CUdevice *devices, unsigned room,
                                      unsigned list);
    CUresult(CUDAAPI *cuGraphicsGLRegisterImage)(CUgraphicsResource *out, unsigned texture,
                                                 unsigned target, unsigned flags);
    CUresult(CUDAAPI *cuGraphicsGLRegisterBuffer)(CUgraphicsResource *out, unsigned buffer,
                                                  unsigned flags);
} baton_cuda_driver;

// Calls a driver function and yields a baton_result, with a message that names a failed call.
#define BATON_CU(context, function, ...) \
    baton_cuda_check(context, #function, (context)->cu.function(__VA_ARGS__))

baton_result baton_cuda_check(const baton_context *context, const char *call, CUresult result);

// The driver's log, worded to go at the end of a failed call's message. It is empty if the driver
// has logged nothing.
typedef struct baton_log_clause {
    char text[512];
} baton_log_clause;

baton_log_clause baton_cuda_take_log_clause(void);

// Fills context->cu and initialises the driver.
baton_result baton_cuda_driver_load(baton_context *context);

// `name` is what a message calls the device.
baton_result baton_cuda_match_uuid(const baton_context *context, const uint8_t uuid[VK_UUID_SIZE],
                                   const char *name, CUdevice *out);
