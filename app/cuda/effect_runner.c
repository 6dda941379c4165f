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

enum status effect_runner_create(struct effect_runner *runner, struct cuda_timer_params timer)
{
    for (int i = 0; i < PLAN_MODULE_COUNT; i++)
        TRY(load_module((enum plan_module)i, &runner->modules[i]));
    return cuda_timer_create(&runner->timer, timer);
}

void effect_runner_destroy(struct effect_runner *runner)
{
    cuda_timer_destroy(&runner->timer);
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
    return cuda_timer_restart(&runner->timer);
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

enum status effect_runner_run(struct effect_runner *runner, const struct frame *frame,
                              const struct plan_handles images[MAX_SLOT_IMAGES], CUstream stream)
{
    const struct plan *plan = &runner->plan;
    memcpy(runner->handles, images, MAX_SLOT_IMAGES * sizeof *images);

    for (int i = 0; i < plan->launch_count; i++) {
        const struct plan_launch *launch = &plan->launches[i];
        union kernel_params params = plan_arguments(launch, runner->handles, frame->values);
        void *arguments[] = {&params};
        TRY(cuda_timer_mark(&runner->timer, frame->slot, plan, i, stream));
        TRY(CU(cuLaunchKernel, runner->kernels[i], launch->grid.width, launch->grid.height, 1,
               launch->block.width, launch->block.height, 1, 0, stream, arguments, NULL));
    }
    return cuda_timer_mark(&runner->timer, frame->slot, plan, plan->launch_count, stream);
}
