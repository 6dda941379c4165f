#include "stages/effects/effect_runner.h"

#include <string.h>

#include "modules.h"

#define FIRST_PTX_WITH_OVERLAP 90

static enum status load_module(enum plan_module module, CUmodule *out)
{
    const CUresult result = cuda.cuModuleLoadData(out, module_fatbin(module).code);
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
        return FAIL(STATUS_UNAVAILABLE,
                    "the kernels were not built for this GPU: it needs to be "
                    "Turing or later, and among CMAKE_CUDA_ARCHITECTURES%s",
                    cuda_take_log_clause().text);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || result == CUDA_ERROR_INVALID_IMAGE)
        return FAIL(STATUS_UNAVAILABLE,
                    "the NVIDIA driver cannot load kernels from CUDA %d.%d: update it, or build "
                    "with an older toolkit%s",
                    CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10, cuda_take_log_clause().text);
    return cuda_check("cuModuleLoadData", result);
}

// Unloads the previous user's module, and loads that of `kernel`, if there is a kernel.
static enum status load_user_module(struct effect_runner *runner, const struct user_kernel *kernel)
{
    CUmodule *module = &runner->modules[PLAN_MODULE_USER];
    if (*module)
        CU(cuModuleUnload, *module);
    *module = NULL;
    CUresult result = kernel->version > 0 ? CUDA_ERROR_NO_BINARY_FOR_GPU : CUDA_SUCCESS;
    for (int i = 0; i < kernel->build_count && result == CUDA_ERROR_NO_BINARY_FOR_GPU; i++)
        result = cuda.cuModuleLoadData(module, kernel->builds[i].code);
    runner->user_version = result == CUDA_SUCCESS ? kernel->version : 0;
    return cuda_check("cuModuleLoadData", result);
}

static enum status load_table(struct effect_runner *runner, int resource, CUstream stream)
{
    const struct plan_scratch *request = &runner->plan.scratch[resource];
    if (!request->contents || request->contents == runner->tables[resource])
        return STATUS_OK;
    scratch_destroy(&runner->resources[resource]);
    const enum status status = scratch_create(&runner->resources[resource], request, stream);
    runner->tables[resource] = status == STATUS_OK ? request->contents : NULL;
    return status;
}

// This also loads the kernel now, where lazy loading would stall the first frame.
static enum status find_kernel(struct effect_runner *runner, int index)
{
    const struct plan_launch *launch = &runner->plan.launches[index];
    CUfunction *kernel = &runner->kernels[index];
    TRY(CU(cuModuleGetFunction, kernel, runner->modules[launch->module], launch->kernel));

    // A user's kernel, or code for an older chip, does not wait for the launch before it, and so
    // must not start early: see overlap.cuh.
    int ptx_version = 0;
    TRY(CU(cuFuncGetAttribute, &ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION, *kernel));
    runner->starts_early[index] =
        index > 0 && launch->module != PLAN_MODULE_USER && ptx_version >= FIRST_PTX_WITH_OVERLAP;
    return STATUS_OK;
}

enum status effect_runner_create(struct effect_runner *runner)
{
    for (int i = 0; i < PLAN_BUILT_IN_MODULES; i++)
        TRY(load_module((enum plan_module)i, &runner->modules[i]));
    return STATUS_OK;
}

void effect_runner_destroy(struct effect_runner *runner)
{
    for (int i = PLAN_FIRST_TABLE; i < PLAN_FIRST_SCRATCH; i++)
        scratch_destroy(&runner->resources[i]);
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
    TRY(scratch_create(
        carried, &(struct plan_scratch){.bytes = sizeof *exposure, .contents = exposure}, stream));
    runner->exposure = exposure;

    for (int i = PLAN_FIRST_TABLE; i < PLAN_FIRST_SCRATCH; i++)
        TRY(load_table(runner, i, stream));
    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++)
        TRY(scratch_create(&runner->resources[i], &plan->scratch[i], stream));
    for (int i = 0; i < plan->resource_count; i++)
        runner->handles[i] = runner->resources[i].handles;
    if (plan->user_kernel.version != runner->user_version)
        TRY(load_user_module(runner, &plan->user_kernel));
    for (int i = 0; i < plan->launch_count; i++)
        TRY(find_kernel(runner, i));
    return STATUS_OK;
}

enum status effect_runner_release(struct effect_runner *runner, CUstream stream)
{
    if (runner->exposure)
        CU(cuMemcpyDtoHAsync, runner->exposure, runner->resources[PLAN_EXPOSURE].handles.address,
           sizeof *runner->exposure, stream);
    runner->exposure = NULL;
    const enum status status = CU(cuStreamSynchronize, stream);
    scratch_destroy(&runner->resources[PLAN_EXPOSURE]);
    for (int i = PLAN_FIRST_SCRATCH; i < PLAN_MAX_RESOURCES; i++)
        scratch_destroy(&runner->resources[i]);
    return status;
}

enum status effect_runner_launch(const struct effect_runner *runner, int index,
                                 union kernel_params *params, CUstream stream)
{
    const struct plan_launch *planned = &runner->plan.launches[index];
    CUlaunchAttribute early = {
        .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
        .value.programmaticStreamSerializationAllowed = 1,
    };
    const CUlaunchConfig config = {
        .gridDimX = (unsigned)planned->grid.width,
        .gridDimY = (unsigned)planned->grid.height,
        .gridDimZ = 1,
        .blockDimX = (unsigned)planned->block.width,
        .blockDimY = (unsigned)planned->block.height,
        .blockDimZ = 1,
        .hStream = stream,
        .attrs = &early,
        .numAttrs = runner->starts_early[index],
    };
    return CU(cuLaunchKernelEx, &config, runner->kernels[index], (void *[]){params}, NULL);
}

enum status effect_runner_run(struct effect_runner *runner, const struct frame *frame,
                              const struct plan_handles images[MAX_SLOT_IMAGES], CUstream stream)
{
    const struct plan *plan = &runner->plan;
    memcpy(runner->handles, images, MAX_SLOT_IMAGES * sizeof *images);

    for (int i = 0; i < plan->launch_count; i++) {
        union kernel_params params =
            plan_arguments(&plan->launches[i], runner->handles, frame->values);
        TRY(cuda_timer_mark(&runner->timer, frame->slot, i, stream));
        TRY(effect_runner_launch(runner, i, &params, stream));
    }
    return cuda_timer_mark(&runner->timer, frame->slot, CUDA_MARK_END, stream);
}
