#include "stand_in/cuda/cuda_half.h"

#define MOST_PUSHED 8
#define SM_COUNT 128

static struct context *primaries[2];
static _Thread_local CUcontext stack[MOST_PUSHED]; // The first is the one that was set.
static _Thread_local int top;

struct context *current_context(void)
{
    DEMAND(stack[top], "the call needs a current context");
    return OBJECT(context, stack[top]);
}

struct context *current_primary_context(void)
{
    return primaries[current_context()->gpu];
}

static CUresult retain(CUcontext *out, CUdevice device)
{
    const int gpu = gpu_of(device);
    if (gpu < 0)
        return CUDA_ERROR_INVALID_DEVICE;
    if (!primaries[gpu])
        primaries[gpu] = OBJECT_NEW(context, NULL);
    primaries[gpu]->gpu = gpu;
    primaries[gpu]->retain_count++;
    *out = handle_of(primaries[gpu]);
    return CUDA_SUCCESS;
}

static CUresult release(CUdevice device)
{
    struct context **primary = &primaries[gpu_of(device)];
    DEMAND(*primary, "a context is released more often than it was retained");
    if (--(*primary)->retain_count == 0) {
        if ((*primary)->default_stream)
            stream_free((*primary)->default_stream);
        object_free(*primary);
        *primary = NULL;
    }
    return CUDA_SUCCESS;
}

static CUresult set_current(CUcontext context)
{
    stack[top] = context ? handle_of(OBJECT(context, context)) : NULL;
    return CUDA_SUCCESS;
}

static CUresult get_current(CUcontext *out)
{
    *out = stack[top];
    return CUDA_SUCCESS;
}

static CUresult push(CUcontext context)
{
    DEMAND(context && ++top < MOST_PUSHED, "a push has no context, or is never popped");
    return set_current(context);
}

static CUresult pop(CUcontext *out)
{
    DEMAND(top > 0, "a pop has no push");
    *out = stack[top--];
    return CUDA_SUCCESS;
}

static CUresult get_device(CUdevice *out)
{
    DEMAND(stack[top], "no context is current, which compute-sanitizer would report");
    if (!OBJECT_IF_ANY(context, stack[top]))
        return CUDA_ERROR_INVALID_CONTEXT;
    for (*out = 0; gpu_of(*out) != current_context()->gpu;)
        ++*out;
    return CUDA_SUCCESS;
}

static CUresult get_priorities(int *least, int *greatest)
{
    current_context();
    if (least)
        *least = 0;
    *greatest = -1;
    return CUDA_SUCCESS;
}

// Green contexts ----------------------------------------------------------------------------------

#if CUDA_VERSION >= 12050

static CUresult get_sms(CUdevice device, CUdevResource *out)
{
    (void)device;
    out->sm.smCount = SM_COUNT;
    return setting("IS_OLD") ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

static CUresult split_sms(CUdevResource *group, unsigned *group_count, const CUdevResource *all,
                          CUdevResource *rest, unsigned flags, unsigned wanted)
{
    (void)flags;
    *group_count = 1;
    group->sm.smCount = wanted;
    rest->sm.smCount = all->sm.smCount - wanted;
    return CUDA_SUCCESS;
}

static CUresult describe_sms(void **out, CUdevResource *sms)
{
    *out = sms;
    return CUDA_SUCCESS;
}

static CUresult create_green(CUgreenCtx *out, void *sms, CUdevice device, unsigned flags)
{
    DEMAND(sms && flags == CU_GREEN_CTX_DEFAULT_STREAM, "it needs SMs, and its one flag");
    struct context *green = OBJECT_NEW(context, primaries[gpu_of(device)]);
    green->gpu = gpu_of(device);
    *out = handle_of(green);
    return CUDA_SUCCESS;
}

static CUresult convert_green(CUcontext *out, CUgreenCtx green)
{
    *out = handle_of(OBJECT(context, green));
    return CUDA_SUCCESS;
}

static CUresult create_green_stream(CUstream *out, CUgreenCtx green, unsigned flags)
{
    DEMAND(flags == CU_STREAM_NON_BLOCKING, "a green context's stream must be non-blocking");
    struct stream *stream = stream_new(OBJECT(context, green));
    stream->is_green = true;
    *out = handle_of(stream);
    return CUDA_SUCCESS;
}

static CUresult destroy_green(CUgreenCtx green)
{
    object_free(OBJECT(context, green));
    return CUDA_SUCCESS;
}

#endif

const struct entry context_entries[] = {
    ENTRY("cuDevicePrimaryCtxRetain", retain),
    ENTRY("cuDevicePrimaryCtxRelease", release),
    ENTRY("cuCtxSetCurrent", set_current),
    ENTRY("cuCtxGetCurrent", get_current),
    ENTRY("cuCtxPushCurrent", push),
    ENTRY("cuCtxPopCurrent", pop),
    ENTRY("cuCtxGetDevice", get_device),
    ENTRY("cuCtxGetStreamPriorityRange", get_priorities),
#if CUDA_VERSION >= 12050
    ENTRY("cuDeviceGetDevResource", get_sms),
    ENTRY("cuDevSmResourceSplitByCount", split_sms),
    ENTRY("cuDevResourceGenerateDesc", describe_sms),
    ENTRY("cuGreenCtxCreate", create_green),
    ENTRY("cuCtxFromGreenCtx", convert_green),
    ENTRY("cuGreenCtxStreamCreate", create_green_stream),
    ENTRY("cuGreenCtxDestroy", destroy_green),
#endif
    {0},
};
