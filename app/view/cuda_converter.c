#include "view/converter.h"

#include <pthread.h>

#include "gpu/cuda/description.h"
#include "gpu/cuda/interop.h"
#include "modules.h"

#define MOST_BLOCKS 2048 // Enough to fill a GPU, with few atomics on the extremes.

static bool has_gpu;

static void look_for_gpu(void)
{
    has_gpu = cuda_has_device();
}

enum status ignore_other_threads_graphs(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
    if (!cuda_has_device())
        return STATUS_OK;
    TRY(cuda_load());
    return CU(cuThreadExchangeStreamCaptureMode, &mode);
}

// Pinned memory counts as the host's, and managed memory as a GPU's.
enum status find_place(const void *address, struct place *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_for_gpu);
    out->device = ON_HOST;
    if (!has_gpu)
        return STATUS_OK;
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                       CU_POINTER_ATTRIBUTE_IS_MANAGED};
    unsigned type = 0, is_managed = 0;
    int device = 0, is_concurrent = 1;
    TRY(cuda_load());
    const CUresult result =
        cuda.cuPointerGetAttributes(COUNT_OF(questions), questions,
                                    (void *[]){&type, &device, &is_managed}, (CUdeviceptr)address);
    if (result != CUDA_ERROR_NOT_INITIALIZED) // CUDA is not initialised after a fork.
        TRY(cuda_check("cuPointerGetAttributes", result));
    if (type == CU_MEMORYTYPE_DEVICE)
        out->device = device;
    if (is_managed)
        TRY(CU(cuDeviceGetAttribute, &is_concurrent, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
               device));
    out->shuns_kernels |= !is_concurrent;
    return out->device < MAX_GPUS
               ? STATUS_OK
               : FAIL(STATUS_UNAVAILABLE, "a view reaches only CUDA's first %d GPUs", MAX_GPUS);
}

static enum status load_kernels(struct converter_gpu *gpu)
{
    if (!gpu->reader)
        TRY(CU(cuStreamCreate, &gpu->reader, CU_STREAM_NON_BLOCKING));
    if (!gpu->module)
        TRY(CU(cuModuleLoadData, &gpu->module, arrays_module()));
    TRY(CU(cuModuleGetFunction, &gpu->take_images, gpu->module, "take_images"));
    TRY(CU(cuModuleGetFunction, &gpu->sample_geometry, gpu->module, "sample_geometry"));
    return CU(cuModuleGetFunction, &gpu->take_geometry, gpu->module, "take_geometry");
}

static enum status open_gpu(struct converter_gpu *gpu, int device)
{
    if (!gpu->context)
        TRY(interop_open((baton_context_params){.cuda_device = device}, &gpu->context));
    return IN_CONTEXT(gpu->context, load_kernels(gpu));
}

enum status converter_prepare(struct converter *converter, struct place place)
{
    if (place.device == ON_HOST)
        return STATUS_OK;
    struct converter_gpu *gpu = &converter->gpus[place.device];
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    TRY(gpu->take_geometry ? STATUS_OK : open_gpu(gpu, place.device));
    TRY(IN_CONTEXT(gpu->context, CU(cuStreamIsCapturing, place.stream, &capture)));
    return capture == CU_STREAM_CAPTURE_STATUS_NONE
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT,
                      "the stream is being captured: give the view the array after each replay");
}

void converter_close(struct converter *converter)
{
    for (struct converter_gpu *gpu = converter->gpus; gpu < converter->gpus + MAX_GPUS; gpu++) {
        if (gpu->module)
            (void)IN_CONTEXT(gpu->context, CU(cuModuleUnload, gpu->module));
        if (gpu->reader)
            (void)IN_CONTEXT(gpu->context, CU(cuStreamDestroy, gpu->reader));
        baton_context_destroy(&gpu->context);
    }
}

enum status converter_clear(struct converter *converter, struct place place, void *address,
                            size_t bytes)
{
    if (place.device != ON_HOST)
        return IN_CONTEXT(converter->gpus[place.device].context,
                          CU(cuMemsetD8Async, (CUdeviceptr)address, 0, bytes, place.stream));
    memset(address, 0, bytes);
    return STATUS_OK;
}

enum status converter_upload(struct converter *converter, struct place place, void *to,
                             const void *from, size_t bytes)
{
    return IN_CONTEXT(converter->gpus[place.device].context,
                      CU(cuMemcpyHtoDAsync, (CUdeviceptr)to, from, bytes, place.stream));
}

static enum status read_and_wait(void *to, const void *from, size_t bytes, CUstream stream)
{
    TRY(CU(cuMemcpyDtoHAsync, to, (CUdeviceptr)from, bytes, stream));
    return CU(cuStreamSynchronize, stream);
}

enum status converter_read(const struct converter *converter, int device, void *to,
                           const void *from, size_t bytes)
{
    if (device == ON_HOST) {
        memcpy(to, from, bytes);
        return STATUS_OK;
    }
    const struct converter_gpu *gpu = &converter->gpus[device];
    return IN_CONTEXT(gpu->context, read_and_wait(to, from, bytes, gpu->reader));
}

// The grid has a row of blocks for each of the arrays.
static enum status launch(CUfunction kernel, int arrays, uint32_t length, void *params,
                          CUstream stream)
{
    const struct kernel_size grid = {
        (int)fmin((double)length / ARRAY_BLOCK, (double)MOST_BLOCKS / arrays) + 1, arrays};
    return cuda_launch(kernel, grid, (struct kernel_size){ARRAY_BLOCK, 1}, params, stream);
}

enum status converter_take_images(struct converter *converter, struct place place,
                                  struct take_images_params params)
{
    if (place.device == ON_HOST) {
        reference_take_images(params);
        return STATUS_OK;
    }
    const struct converter_gpu *gpu = &converter->gpus[place.device];
    const uint32_t pixels = (uint32_t)(params.size.width * params.size.height);
    return IN_CONTEXT(gpu->context,
                      launch(gpu->take_images, params.count, pixels, &params, place.stream));
}

enum status converter_take_geometry(struct converter *converter, struct place place,
                                    struct take_geometry_params params)
{
    if (place.device == ON_HOST) {
        reference_sample_geometry(params);
        reference_take_geometry(params);
        return STATUS_OK;
    }
    const struct converter_gpu *gpu = &converter->gpus[place.device];
    const uint32_t rows = params.vertex_count + params.element_count;
    if (needs_origin(&params))
        TRY(IN_CONTEXT(gpu->context, launch(gpu->sample_geometry, 1, 0, &params, place.stream)));
    return IN_CONTEXT(gpu->context, launch(gpu->take_geometry, 1, rows, &params, place.stream));
}
