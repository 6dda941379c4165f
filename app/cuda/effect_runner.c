#include "cuda/effect_runner.h"

#include <string.h>

#include "modules.h"

static enum status load_module(enum plan_module module, CUmodule *out)
{
    const CUresult result = cuda.cuModuleLoadData(out, module_fatbin(module).code);
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
        return FAIL(STATUS_UNAVAILABLE, "the kernels were not built for this GPU: it needs to be "
                                        "Turing or later, and among CMAKE_CUDA_ARCHITECTURES");
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || result == CUDA_ERROR_INVALID_IMAGE)
        return FAIL(STATUS_UNAVAILABLE,
                    "the NVIDIA driver cannot load kernels from CUDA %d.%d: update it, or build "
                    "with an older toolkit",
                    CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    return cuda_check("cuModuleLoadData", result);
}

enum status effect_runner_create(struct effect_runner *runner, bool timed)
{
    for (int i = 0; i < PLAN_MODULE_COUNT; i++)
        TRY(load_module((enum plan_module)i, &runner->modules[i]));
    for (int i = 0; timed && i < MAX_SLOTS; i++) {
        TRY(CU(cuEventCreate, &runner->timers[i].start, CU_EVENT_DEFAULT));
        TRY(CU(cuEventCreate, &runner->timers[i].end, CU_EVENT_DEFAULT));
    }
    return STATUS_OK;
}

void effect_runner_destroy(struct effect_runner *runner)
{
    for (int i = 0; i < MAX_SLOTS; i++) {
        if (runner->timers[i].start)
            CU(cuEventDestroy, runner->timers[i].start);
        if (runner->timers[i].end)
            CU(cuEventDestroy, runner->timers[i].end);
    }
    for (int i = 0; i < PLAN_MODULE_COUNT; i++) {
        if (runner->modules[i])
            CU(cuModuleUnload, runner->modules[i]);
    }
    *runner = (struct effect_runner){0};
}

enum status effect_runner_prepare(struct effect_runner *runner, const struct plan *plan,
                                  struct exposure *exposure, CUstream stream)
{
    runner->plan = *plan;
    struct scratch *carried = &runner->resources[PLAN_EXPOSURE];
    TRY(scratch_create(carried, &(struct plan_scratch){.bytes = sizeof *exposure}, stream));
    TRY(CU(cuMemcpyHtoDAsync, carried->handles.address, exposure, sizeof *exposure, stream));
    runner->exposure = exposure;

    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++)
        TRY(scratch_create(&runner->resources[i], &plan->scratch[i], stream));
    for (int i = 0; i < plan->resource_count; i++)
        runner->handles[i] = runner->resources[i].handles;
    // This also loads each kernel now, where lazy loading would stall the first frame.
    for (int i = 0; i < plan->launch_count; i++)
        TRY(CU(cuModuleGetFunction, &runner->kernels[i], runner->modules[plan->launches[i].module],
               plan->launches[i].kernel));
    return STATUS_OK;
}

void effect_runner_release(struct effect_runner *runner, CUstream stream)
{
    if (runner->exposure)
        CU(cuMemcpyDtoHAsync, runner->exposure, runner->resources[PLAN_EXPOSURE].handles.address,
           sizeof *runner->exposure, stream);
    runner->exposure = NULL;
    CU(cuStreamSynchronize, stream);
    for (int i = 0; i < PLAN_MAX_RESOURCES; i++)
        scratch_destroy(&runner->resources[i]);
}

static enum status record_if_timed(CUevent event, CUstream stream)
{
    return event ? CU(cuEventRecord, event, stream) : STATUS_OK;
}

enum status effect_runner_run(struct effect_runner *runner, const struct frame *frame,
                              const struct plan_handles images[MAX_SLOT_IMAGES], CUstream stream)
{
    const struct plan *plan = &runner->plan;
    memcpy(runner->handles, images, MAX_SLOT_IMAGES * sizeof *images);

    TRY(record_if_timed(runner->timers[frame->slot].start, stream));
    for (int i = 0; i < plan->launch_count; i++) {
        const struct plan_launch *launch = &plan->launches[i];
        union kernel_params params = plan_arguments(launch, runner->handles, frame->values);
        void *arguments[] = {&params};
        TRY(CU(cuLaunchKernel, runner->kernels[i], launch->grid.width, launch->grid.height, 1,
               launch->block.width, launch->block.height, 1, 0, stream, arguments, NULL));
    }
    return record_if_timed(runner->timers[frame->slot].end, stream);
}

enum status effect_runner_time(const struct effect_runner *runner, const struct frame *frame,
                               double *out_us)
{
    CUevent start = runner->timers[frame->slot].start;
    CUevent end = runner->timers[frame->slot].end;
    if (!start)
        return STATUS_OK;
    float milliseconds = 0;
    TRY(CU(cuEventElapsedTime, &milliseconds, start, end));
    *out_us = milliseconds * 1e3;
    return STATUS_OK;
}
