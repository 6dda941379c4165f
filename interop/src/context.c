// Pairs a Vulkan device with the CUDA context on the same GPU.
#include "context.h"

#include <stdlib.h>

#include "error.h"

static baton_result find_vulkan_gpu(const baton_context *context, CUdevice *out)
{
    const baton_gpu_identity gpu = baton_vulkan_identify(context, context->params.physical_device);
    return baton_cuda_match_uuid(context, gpu.uuid, gpu.name, out);
}

static baton_result retain_primary_context(baton_context *context)
{
    if (context->params.device)
        BATON_TRY(find_vulkan_gpu(context, &context->cuda_device));
    else
        context->cuda_device = context->params.cuda_device;

    CUcontext primary = NULL;
    BATON_TRY(BATON_CU(context, cuDevicePrimaryCtxRetain, &primary, context->cuda_device));
    context->cuda_context = primary;
    return BATON_OK;
}

static baton_result borrow_callers_context(baton_context *context)
{
    context->cuda_context = context->params.cuda_context;
    BATON_TRY(BATON_IN_CUDA(context, BATON_CU(context, cuCtxGetDevice, &context->cuda_device)));
    if (!context->params.device)
        return BATON_OK;

    CUdevice vulkan_gpu = 0;
    BATON_TRY(find_vulkan_gpu(context, &vulkan_gpu));
    if (vulkan_gpu != context->cuda_device)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "cuda_context is on CUDA device %d, but the Vulkan device is CUDA "
                          "device %d",
                          context->cuda_device, vulkan_gpu);
    return BATON_OK;
}

static baton_result check_params(const baton_context *context)
{
    const baton_context_params *params = &context->params;
    BATON_TRY(
        BATON_CHECK_KNOWN(context, params, params->flags & ~(uint32_t)BATON_CONTEXT_VULKAN_ONLY));
    const int vulkan_fields = !!params->get_instance_proc_addr + !!params->instance +
                              !!params->physical_device + !!params->device;
    if (vulkan_fields != 0 && vulkan_fields != 4)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "give get_instance_proc_addr, instance, physical_device and device "
                          "together, or none of them");
    if (params->flags & BATON_CONTEXT_VULKAN_ONLY && (!params->device || params->cuda_context))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "BATON_CONTEXT_VULKAN_ONLY needs a Vulkan device, and no cuda_context");
    return BATON_OK;
}

static baton_result connect_apis(baton_context *context)
{
    const baton_context_params *params = &context->params;
    BATON_TRY(check_params(context));
    if (params->device) {
        BATON_TRY(baton_vulkan_driver_load_instance(context));
        BATON_TRY(baton_vulkan_check_instance(context, params->physical_device));
        baton_vulkan_driver_load_device(context);
    }
    if (params->flags & BATON_CONTEXT_VULKAN_ONLY)
        return BATON_OK;

    // This order reports the root cause: no driver, then the wrong GPU, then missing extensions.
    BATON_TRY(baton_cuda_driver_load(context));
    BATON_TRY(params->cuda_context ? borrow_callers_context(context)
                                   : retain_primary_context(context));
    if (params->device) {
        BATON_TRY(baton_vulkan_check_shares_memory(context));
        BATON_TRY(baton_vulkan_check_shares_semaphores(context));
    }

    baton_report_info(context, "using CUDA device %d", context->cuda_device);
    return BATON_OK;
}

baton_result baton_context_create(const baton_context_params *params, baton_context **out)
{
    BATON_BEGIN(NULL, out, params);

    baton_context *context = calloc(1, sizeof *context);
    if (!context)
        return BATON_FAIL(NULL, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a context");
    context->params = *params;
    atomic_init(&context->references, 1);

    const baton_result result = connect_apis(context);
    if (result != BATON_OK)
        baton_context_destroy(&context);
    *out = context;
    return result;
}

void baton_context_destroy(baton_context **handle)
{
    if (!handle || !*handle)
        return;
    baton_context *context = *handle;
    *handle = NULL;
    if (atomic_fetch_sub(&context->references, 1) > 1)
        return;

    if (context->cuda_context && !context->params.cuda_context)
        BATON_CU(context, cuDevicePrimaryCtxRelease, context->cuda_device);
    free(context);
}

CUcontext baton_context_cuda_context(const baton_context *context)
{
    return context->cuda_context;
}

CUdevice baton_context_cuda_device(const baton_context *context)
{
    return context->cuda_device;
}

baton_context *baton_context_retain(baton_context *context)
{
    atomic_fetch_add(&context->references, 1);
    return context;
}

baton_result baton_context_check_has_cuda(const baton_context *context)
{
    if (context->params.flags & BATON_CONTEXT_VULKAN_ONLY)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the context was created with BATON_CONTEXT_VULKAN_ONLY");
    return BATON_OK;
}

baton_result baton_context_check_has_vulkan(const baton_context *context)
{
    if (!context->params.device)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the context was created without a Vulkan device");
    return BATON_OK;
}

baton_result baton_context_identify(const baton_context *context, baton_gpu_identity *out)
{
    if (context->params.device) {
        *out = baton_vulkan_identify(context, context->params.physical_device);
        return BATON_OK;
    }
    CUuuid uuid;
    BATON_TRY(BATON_CU(context, cuDeviceGetUuid, &uuid, context->cuda_device));
    *out = (baton_gpu_identity){0};
    memcpy(out->uuid, uuid.bytes, VK_UUID_SIZE);
    return BATON_OK;
}

baton_result baton_context_enter_cuda(const baton_context *context)
{
    return BATON_CU(context, cuCtxPushCurrent, context->cuda_context);
}

baton_result baton_context_leave_cuda(const baton_context *context, baton_result result)
{
    CUcontext ours = NULL;
    const CUresult popped = context->cu.cuCtxPopCurrent(&ours);
    return result != BATON_OK ? result : baton_cuda_check(context, "cuCtxPopCurrent", popped);
}
