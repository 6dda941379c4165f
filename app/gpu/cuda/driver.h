// The CUDA driver functions that the program calls itself. libbaton finds them.
#pragma once

#include <volk.h>

#include <baton/baton.h>
#include <cudaTypedefs.h>

#include "base/status.h"
#include "params.h"

#define CUDA_FUNCTIONS(X)                                      \
    X(cuInit, 2000)                                            \
    X(cuGetErrorName, 6000)                                    \
    X(cuDriverGetVersion, 2020)                                \
    X(cuDeviceGetName, 2000)                                   \
    X(cuDeviceGetCount, 2000)                                  \
    X(cuDeviceGetAttribute, 2000)                              \
    X(cuCtxSetCurrent, 4000)                                   \
    X(cuCtxPushCurrent, 4000)                                  \
    X(cuCtxPopCurrent, 4000)                                   \
    X(cuCtxSynchronize, 2000)                                  \
    X(cuCtxGetStreamPriorityRange, 5050)                       \
    X(cuStreamCreate, 2000)                                    \
    X(cuStreamCreateWithPriority, 5050)                        \
    X(cuStreamSetAttribute, 11000)                             \
    X(cuStreamQuery, 2000)                                     \
    X(cuStreamSynchronize, 2000)                               \
    X(cuStreamWaitEvent, 3020)                                 \
    X(cuStreamDestroy, 4000)                                   \
    X(cuStreamBeginCapture, 10010)                             \
    X(cuStreamIsCapturing, 10000)                              \
    X(cuThreadExchangeStreamCaptureMode, 10010)                \
    X(cuStreamGetCaptureInfo, 11030)                           \
    X(cuStreamEndCapture, 10000)                               \
    X(cuGraphInstantiateWithFlags, 11040)                      \
    X(cuGraphUpload, 11010)                                    \
    X(cuGraphExecKernelNodeSetParams, 12000)                   \
    X(cuGraphExecEventRecordNodeSetEvent, 11010)               \
    X(cuGraphExecExternalSemaphoresWaitNodeSetParams, 11020)   \
    X(cuGraphExecExternalSemaphoresSignalNodeSetParams, 11020) \
    X(cuGraphLaunch, 10000)                                    \
    X(cuGraphExecDestroy, 10000)                               \
    X(cuGraphDestroy, 10000)                                   \
    X(cuWaitExternalSemaphoresAsync, 10000)                    \
    X(cuSignalExternalSemaphoresAsync, 10000)                  \
    X(cuEventCreate, 2000)                                     \
    X(cuEventRecord, 2000)                                     \
    X(cuEventRecordWithFlags, 11010)                           \
    X(cuEventQuery, 2000)                                      \
    X(cuEventSynchronize, 2000)                                \
    X(cuEventElapsedTime, 2000)                                \
    X(cuEventDestroy, 4000)                                    \
    X(cuModuleLoadData, 2000)                                  \
    X(cuModuleGetFunction, 2000)                               \
    X(cuModuleUnload, 2000)                                    \
    X(cuFuncGetAttribute, 2020)                                \
    X(cuLaunchKernelEx, 11060)                                 \
    X(cuMemAlloc, 3020)                                        \
    X(cuMemsetD8Async, 3020)                                   \
    X(cuMemFree, 3020)                                         \
    X(cuMemHostAlloc, 2020)                                    \
    X(cuMemFreeHost, 2000)                                     \
    X(cuMemHostRegister, 6050)                                 \
    X(cuMemHostUnregister, 4000)                               \
    X(cuMemcpyHtoDAsync, 3020)                                 \
    X(cuMemcpyDtoHAsync, 3020)                                 \
    X(cuMemcpyDtoDAsync, 3020)                                 \
    X(cuPointerGetAttributes, 7000)                            \
    X(cuMemcpy2DAsync, 3020)                                   \
    X(cuArray3DCreate, 3020)                                   \
    X(cuArrayDestroy, 2000)                                    \
    X(cuSurfObjectCreate, 5000)                                \
    X(cuSurfObjectDestroy, 5000)                               \
    X(cuTexObjectCreate, 5000)                                 \
    X(cuTexObjectDestroy, 5000)

struct cuda_driver {
#define X(name, version) PFN_##name##_v##version name;
    CUDA_FUNCTIONS(X)
#undef X
};

// As with Vulkan's functions, one table serves the process. It is empty until cuda_load succeeds.
extern struct cuda_driver cuda;

enum status cuda_load(void);

// Loads one driver function into the function pointer that `out` points to.
enum status cuda_load_function(const char *name, int version, void *out);

// Calls a driver function and yields a status, with a message that names a failed call.
#define CU(function, ...) cuda_check(#function, cuda.function(__VA_ARGS__))

enum status cuda_check(const char *call, CUresult result);

// The driver's log, as the end of a failed call's message. It is empty if nothing was logged.
struct log_clause {
    char text[1024];
};

struct log_clause cuda_take_log_clause(void);

// Both wait by polling, and so report a kernel's fault where cuStreamSynchronize might hang.
enum status cuda_poll_stream(CUstream stream);
enum status cuda_poll_event(CUevent event);

// For a kernel that takes one struct.
enum status cuda_launch(CUfunction kernel, struct kernel_size grid, struct kernel_size block,
                        void *params, CUstream stream);

// Like cuda_launch, with a thread for each pixel, as the kernels of arrays.cu expect.
enum status cuda_launch_on_pixels(CUfunction kernel, struct kernel_size size, void *params,
                                  CUstream stream);

// NULL is fine.
void cuda_destroy_event(CUevent event);
void cuda_destroy_stream(CUstream stream);

// Both events must have completed.
enum status cuda_elapsed_us(CUevent from, CUevent to, double *out);

// The same as CU for a call into libbaton.
#define BATON(call) interop_check(call)

enum status interop_check(baton_result result);
