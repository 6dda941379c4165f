#include "stages/isolation/green.h"

#include <stdlib.h>

#if CUDA_VERSION >= 12050

// These functions are not in CUDA_FUNCTIONS, since an older driver would then refuse every path.
#define GREEN_FUNCTIONS(X)                \
    X(cuDeviceGetDevResource, 12040)      \
    X(cuDevSmResourceSplitByCount, 12040) \
    X(cuDevResourceGenerateDesc, 12040)   \
    X(cuGreenCtxCreate, 12040)            \
    X(cuGreenCtxDestroy, 12040)           \
    X(cuCtxFromGreenCtx, 12040)           \
    X(cuGreenCtxStreamCreate, 12050)

#define GREEN(function, ...) cuda_check(#function, driver->function(__VA_ARGS__))

struct green_driver {
#define X(name, version) PFN_##name##_v##version name;
    GREEN_FUNCTIONS(X)
#undef X
    CUgreenCtx frames, rest;
};

static enum status load_functions(struct green_driver *driver)
{
#define X(name, version) TRY(cuda_load_function(#name, version, &driver->name));
    GREEN_FUNCTIONS(X)
#undef X
    return STATUS_OK;
}

static enum status split(const struct green_driver *driver, CUdevice device, uint32_t wanted,
                         CUdevResource *frames, CUdevResource *rest)
{
    CUdevResource all = {0};
    unsigned groups = 1;
    TRY(GREEN(cuDeviceGetDevResource, device, &all, CU_DEV_RESOURCE_TYPE_SM));
    const CUresult result =
        wanted < all.sm.smCount
            ? driver->cuDevSmResourceSplitByCount(frames, &groups, &all, rest, 0, wanted)
            : CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION;
    if (result != CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION)
        TRY(cuda_check("cuDevSmResourceSplitByCount", result));
    if (result != CUDA_SUCCESS || groups == 0 || rest->sm.smCount == 0)
        return FAIL(STATUS_UNAVAILABLE,
                    "this GPU's %u SMs cannot be divided into %u and the rest%s", all.sm.smCount,
                    wanted, cuda_take_log_clause().text);
    return STATUS_OK;
}

static enum status open_part(const struct green_driver *driver, CUdevice device, CUdevResource *sms,
                             CUgreenCtx *part, CUcontext *context, CUstream *stream)
{
    CUdevResourceDesc description = NULL;
    TRY(GREEN(cuDevResourceGenerateDesc, &description, sms, 1));
    TRY(GREEN(cuGreenCtxCreate, part, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
    TRY(GREEN(cuCtxFromGreenCtx, context, *part));
    return GREEN(cuGreenCtxStreamCreate, stream, *part, CU_STREAM_NON_BLOCKING, 0);
}

enum status green_open(struct green *green, CUdevice device, uint32_t sms)
{
    struct green_driver *driver = green->driver = calloc(1, sizeof *driver);
    if (!driver)
        return FAIL_NO_MEMORY();
    CUdevResource frames = {0};
    CUdevResource rest = {0};
    TRY(load_functions(driver));
    TRY(split(driver, device, sms, &frames, &rest));
    TRY(open_part(driver, device, &frames, &driver->frames, &green->context, &green->stream));
    TRY(open_part(driver, device, &rest, &driver->rest, &green->background.context,
                  &green->background.stream));
    green->sms = frames.sm.smCount;

    // An event must belong to the same context as the stream that records it.
    TRY(CU(cuCtxSetCurrent, green->context));
    return CU(cuEventCreate, &green->effects_done, CU_EVENT_DISABLE_TIMING);
}

void green_close(struct green *green)
{
    struct green_driver *driver = green->driver;
    cuda_destroy_event(green->effects_done);
    cuda_destroy_stream(green->stream);
    cuda_destroy_stream(green->background.stream);
    if (driver && driver->frames)
        GREEN(cuGreenCtxDestroy, driver->frames);
    if (driver && driver->rest)
        GREEN(cuGreenCtxDestroy, driver->rest);
    free(driver);
    *green = (struct green){0};
}

#else

enum status green_open(struct green *green, CUdevice device, uint32_t sms)
{
    (void)green, (void)device, (void)sms;
    return FAIL(STATUS_UNAVAILABLE, "green contexts need a build with CUDA 12.5 or later");
}

void green_close(struct green *green)
{
    (void)green;
}

#endif

enum status green_enter(const struct green *green, CUstream stream)
{
    TRY(cuda_poll_stream(stream));
    return CU(cuCtxSetCurrent, green->context);
}

enum status green_leave(const struct green *green, CUcontext context, CUstream stream)
{
    TRY(CU(cuEventRecord, green->effects_done, green->stream));
    TRY(CU(cuCtxSetCurrent, context));
    return CU(cuStreamWaitEvent, stream, green->effects_done, 0);
}
