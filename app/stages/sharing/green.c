// The green policy: green contexts divide the SMs, some for the frames and the rest for the
// background. The effects then take the same time whatever else runs, though longer than on the
// whole GPU. Both are parts of one context, so graphics still waits for its time slice.
//
// A green context's stream refuses to wait for an external semaphore, so hand-offs stay on an
// ordinary stream. An event could carry the wait across, but one that is queued before the render
// has run holds graphics off for a time slice. The host waits instead.
#include <stdlib.h>

#include "stages/sharing/lanes.h"

#if CUDA_VERSION >= 12050

// Not in the program's table, since an older driver would then refuse every path.
#define GREEN_FUNCTIONS(X)                \
    X(cuDeviceGetDevResource, 12040)      \
    X(cuDevSmResourceSplitByCount, 12040) \
    X(cuDevResourceGenerateDesc, 12040)   \
    X(cuGreenCtxCreate, 12040)            \
    X(cuGreenCtxDestroy, 12040)           \
    X(cuCtxFromGreenCtx, 12040)           \
    X(cuGreenCtxStreamCreate, 12050)

#define GREEN(function, ...) cuda_check(#function, green->function(__VA_ARGS__))

struct green {
#define X(name, version) PFN_##name##_v##version name;
    GREEN_FUNCTIONS(X)
#undef X
    CUgreenCtx frames, rest;
    CUevent effects_done;
};

static enum status load_functions(struct green *green)
{
#define X(name, version) CUDA_LOAD(*green, name, version);
    GREEN_FUNCTIONS(X)
#undef X
    return STATUS_OK;
}

static enum status split(const struct green *green, CUdevice device, uint32_t wanted,
                         CUdevResource *frames, CUdevResource *rest)
{
    CUdevResource all = {0};
    unsigned groups = 1;
    TRY(GREEN(cuDeviceGetDevResource, device, &all, CU_DEV_RESOURCE_TYPE_SM));
    const CUresult result =
        wanted < all.sm.smCount
            ? green->cuDevSmResourceSplitByCount(frames, &groups, &all, rest, 0, wanted)
            : CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION;
    if (result != CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION)
        TRY(cuda_check("cuDevSmResourceSplitByCount", result));
    if (result != CUDA_SUCCESS || groups == 0 || rest->sm.smCount == 0)
        return FAIL(STATUS_UNAVAILABLE,
                    "this GPU's %u SMs cannot be divided into %u and the rest%s", all.sm.smCount,
                    wanted, cuda_take_log_clause().text);
    return STATUS_OK;
}

static enum status open_part(const struct green *green, CUdevice device, CUdevResource *sms,
                             CUgreenCtx *part, CUcontext *context, CUstream *stream)
{
    CUdevResourceDesc description = NULL;
    TRY(GREEN(cuDevResourceGenerateDesc, &description, sms, 1));
    TRY(GREEN(cuGreenCtxCreate, part, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
    TRY(GREEN(cuCtxFromGreenCtx, context, *part));
    return GREEN(cuGreenCtxStreamCreate, stream, *part, CU_STREAM_NON_BLOCKING, 0);
}

static enum status open_green(struct lanes *lanes, CUdevice device, const struct sharing *sharing)
{
    struct green *green = lanes->green = calloc(1, sizeof *green);
    if (!green)
        return FAIL_NO_MEMORY();
    CUdevResource frames = {0};
    CUdevResource rest = {0};
    TRY(load_functions(green));
    TRY(split(green, device, sharing->green_sms, &frames, &rest));
    TRY(open_part(green, device, &frames, &green->frames, &lanes->effects_context,
                  &lanes->effects_stream));
    TRY(open_part(green, device, &rest, &green->rest, &lanes->background.context,
                  &lanes->background.stream));
    lanes->effects_sms = frames.sm.smCount;

    TRY(CU(cuStreamCreate, &lanes->stream, CU_STREAM_NON_BLOCKING));
    // An event must be of its stream's context.
    TRY(CU(cuCtxSetCurrent, lanes->effects_context));
    const enum status status = CU(cuEventCreate, &green->effects_done, CU_EVENT_DISABLE_TIMING);
    return first_failure(status, CU(cuCtxSetCurrent, lanes->context));
}

static void close_green(struct lanes *lanes)
{
    struct green *green = lanes->green;
    if (!green)
        return;
    cuda_destroy_event(green->effects_done);
    cuda_destroy_stream(lanes->effects_stream);
    cuda_destroy_stream(lanes->background.stream);
    if (green->frames)
        GREEN(cuGreenCtxDestroy, green->frames);
    if (green->rest)
        GREEN(cuGreenCtxDestroy, green->rest);
    free(green);
}

static enum status enter_green(const struct lanes *lanes)
{
    TRY(cuda_poll_stream(lanes->stream));
    return CU(cuCtxSetCurrent, lanes->effects_context);
}

static enum status leave_green(const struct lanes *lanes)
{
    TRY(CU(cuEventRecord, lanes->green->effects_done, lanes->effects_stream));
    TRY(CU(cuCtxSetCurrent, lanes->context));
    return CU(cuStreamWaitEvent, lanes->stream, lanes->green->effects_done, 0);
}

const struct lanes_type green_lanes = {open_green, close_green, enter_green, leave_green};

#else

static enum status refuse(struct lanes *lanes, CUdevice device, const struct sharing *sharing)
{
    (void)lanes, (void)device, (void)sharing;
    return FAIL(STATUS_UNAVAILABLE, "green contexts need a build with CUDA 12.5 or later");
}

const struct lanes_type green_lanes = {.open = refuse};

#endif
