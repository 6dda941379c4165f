#include "gpu/cuda/driver.h"

#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "elements.h"
#include "plan.h"

struct cuda_driver cuda;

enum status cuda_load_function(const char *name, int version, void *out)
{
    baton_cuda_function function = NULL;
    TRY(BATON(baton_cuda_load_function(name, version, &function)));
    memcpy(out, &function, sizeof function);
    return STATUS_OK;
}

static enum status load_functions(void)
{
#define X(name, version) TRY(cuda_load_function(#name, version, &cuda.name));
    CUDA_FUNCTIONS(X)
#undef X
    return STATUS_OK;
}

enum status cuda_load(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    pthread_mutex_lock(&lock);
    const enum status status = is_loaded ? STATUS_OK : load_functions();
    is_loaded = status == STATUS_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

struct log_clause cuda_take_log_clause(void)
{
    char log[1000];
    struct log_clause clause = {""};
    if (baton_cuda_take_log(log, sizeof log) == BATON_OK && *log)
        APPEND(clause.text, "; the driver's log: %s", log);
    return clause;
}

enum status cuda_check(const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return STATUS_OK;
    const char *name = NULL;
    if (cuda.cuGetErrorName(result, &name) != CUDA_SUCCESS)
        name = "an unknown CUresult";
    return FAIL(STATUS_FAILED, "%s failed: %s (%d)%s", call, name, (int)result,
                cuda_take_log_clause().text);
}

enum status cuda_poll_stream(CUstream stream)
{
    const double began_at = clock_us();
    CUresult state = CUDA_SUCCESS;
    while ((state = cuda.cuStreamQuery(stream)) == CUDA_ERROR_NOT_READY)
        clock_pause_between_polls(began_at);
    if (state != CUDA_SUCCESS)
        TRY(watchdog_probe());
    return cuda_check("cuStreamQuery", state);
}

enum status cuda_poll_event(CUevent event)
{
    const double began_at = clock_us();
    CUresult state = CUDA_SUCCESS;
    while ((state = cuda.cuEventQuery(event)) == CUDA_ERROR_NOT_READY)
        clock_pause_between_polls(began_at);
    return cuda_check("cuEventQuery found that a kernel", state);
}

enum status cuda_launch(CUfunction kernel, struct kernel_size grid, struct kernel_size block,
                        void *params, CUstream stream)
{
    const CUlaunchConfig config = {(unsigned)grid.width,  (unsigned)grid.height,  1,
                                   (unsigned)block.width, (unsigned)block.height, 1,
                                   .hStream = stream};
    return CU(cuLaunchKernelEx, &config, kernel, &params, NULL);
}

enum status cuda_launch_on_pixels(CUfunction kernel, struct kernel_size size, void *params,
                                  CUstream stream)
{
    const struct kernel_size block = {ARRAY_BLOCK_WIDTH, ARRAY_BLOCK_HEIGHT};
    return cuda_launch(kernel, tiles(size, block.width, block.height), block, params, stream);
}

void cuda_destroy_event(CUevent event)
{
    if (event)
        CU(cuEventDestroy, event);
}

void cuda_destroy_stream(CUstream stream)
{
    if (stream)
        CU(cuStreamDestroy, stream);
}

enum status cuda_elapsed_us(CUevent from, CUevent to, double *out)
{
    float milliseconds = 0;
    TRY(CU(cuEventElapsedTime, &milliseconds, from, to));
    *out = milliseconds * 1e3;
    return STATUS_OK;
}

enum status interop_check(baton_result result)
{
    if (result == BATON_OK)
        return STATUS_OK;
    const bool is_lack = result == BATON_ERROR_UNSUPPORTED || result == BATON_ERROR_NO_DRIVER ||
                         result == BATON_ERROR_NO_DEVICE;
    return FAIL(is_lack ? STATUS_UNAVAILABLE : STATUS_FAILED, "%s", baton_error_message());
}
