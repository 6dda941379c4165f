#include "cuda/inline_runner.h"

#include "modules.h"
#include "vulkan/commands.h"

enum status inline_runner_create(struct inline_runner *runner, const struct gpu *gpu)
{
    runner->gpu = gpu;
    if (!gpu->can_run_kernels)
        return FAIL(STATUS_UNAVAILABLE, "%s %s", gpu->adapter.properties.deviceName,
                    gpu->adapter.has_binary_import
                        ? "is hidden from CUDA's driver, which VK_NVX_binary_import needs"
                        : "lacks VK_NVX_binary_import, which only NVIDIA's driver has");
    baton_context_params params = interop_params_for(gpu);
    params.flags = BATON_CONTEXT_VULKAN_ONLY;
    TRY(BATON(baton_context_create(&params, &runner->context)));

    for (int i = 0; i < PLAN_MODULE_COUNT; i++) {
        const struct fatbin fatbin = module_fatbin((enum plan_module)i);
        const baton_inline_module_params module = {.code = fatbin.code, .code_bytes = fatbin.bytes};
        TRY(BATON(baton_inline_module_create(runner->context, &module, &runner->modules[i])));
    }
    return STATUS_OK;
}

void inline_runner_destroy(struct inline_runner *runner)
{
    for (int i = 0; i < PLAN_MODULE_COUNT; i++)
        baton_inline_module_destroy(&runner->modules[i]);
    baton_context_destroy(&runner->context);
    *runner = (struct inline_runner){0};
}

enum status inline_runner_create_image(const struct inline_runner *runner, struct extent size,
                                       VkFormat format, struct inline_resource *out)
{
    TRY(gpu_frame_image_create(runner->gpu, size, format, &out->image));
    TRY(BATON(baton_inline_surface(runner->context, out->image.view, &out->handles.surface)));
    out->handles.texture = out->handles.surface; // For kernel_on_surfaces.
    return STATUS_OK;
}

// NULL contents are zeros.
static enum status create_buffer(const struct gpu *gpu, const void *contents, size_t bytes,
                                 struct inline_resource *out)
{
    TRY(gpu_device_buffer_create(
        gpu, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        &out->buffer));
    const VkBufferDeviceAddressInfo query = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
        .buffer = out->buffer.handle,
    };
    out->handles.address = vkGetBufferDeviceAddress(gpu->device, &query);
    return gpu_fill_buffer(gpu, out->buffer.handle, contents, bytes);
}

static enum status create_scratch(struct inline_runner *runner)
{
    const struct gpu *gpu = runner->gpu;
    const struct plan *plan = &runner->plan;
    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++) {
        const struct plan_scratch *request = &plan->scratch[i];
        const struct extent size = {(uint32_t)request->size.width, (uint32_t)request->size.height};
        TRY(size.width > 0
                ? inline_runner_create_image(runner, size, FORMAT_LINEAR, &runner->resources[i])
                : create_buffer(gpu, NULL, request->bytes, &runner->resources[i]));
    }

    // Only kernels use these images, so they keep one layout for life.
    TRY(gpu_begin(gpu->setup_commands));
    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++) {
        if (runner->resources[i].image.handle)
            record_transition(gpu->setup_commands, runner->resources[i].image.handle, USE_DISCARD,
                              USE_ANY);
    }
    return gpu_run_setup(gpu);
}

enum status inline_runner_prepare(struct inline_runner *runner, const struct effects *effects,
                                  struct extent size, struct exposure *exposure)
{
    struct plan *plan = &runner->plan;
    TRY(create_buffer(runner->gpu, exposure, sizeof *exposure, &runner->resources[PLAN_EXPOSURE]));
    runner->exposure = exposure;

    plan_build(plan, effects, (struct kernel_size){(int)size.width, (int)size.height});
    for (int i = 0; i < plan->launch_count; i++)
        TRY(BATON(baton_inline_module_kernel(runner->modules[plan->launches[i].module],
                                             plan->launches[i].kernel_on_surfaces,
                                             &runner->kernels[i])));
    return create_scratch(runner);
}

void inline_runner_release(struct inline_runner *runner)
{
    if (runner->exposure)
        gpu_read_buffer(runner->gpu, runner->resources[PLAN_EXPOSURE].buffer.handle,
                        runner->exposure, sizeof *runner->exposure);
    runner->exposure = NULL;
    for (int i = 0; i < PLAN_MAX_RESOURCES; i++) {
        gpu_image_destroy(runner->gpu, &runner->resources[i].image);
        gpu_buffer_destroy(runner->gpu, &runner->resources[i].buffer);
    }
}

enum status inline_runner_record(const struct inline_runner *runner, const struct frame *frame,
                                 struct plan_handles input, struct plan_handles output,
                                 VkCommandBuffer commands)
{
    const struct plan *plan = &runner->plan;
    struct plan_handles handles[PLAN_MAX_RESOURCES] = {
        [PLAN_INPUT] = input, [PLAN_OUTPUT] = output};
    for (int i = PLAN_EXPOSURE; i < plan->resource_count; i++)
        handles[i] = runner->resources[i].handles;

    for (int i = 0; i < plan->launch_count; i++) {
        const struct plan_launch *launch = &plan->launches[i];
        const union kernel_params params = plan_arguments(launch, handles, frame->values);
        const baton_inline_launch inlined = {
            .kernel = runner->kernels[i],
            .grid = {(uint32_t)launch->grid.width, (uint32_t)launch->grid.height},
            .block = {(uint32_t)launch->block.width, (uint32_t)launch->block.height},
            .arguments = (const void *[]){&params},
            .argument_count = 1,
        };
        if (launch->needs_barrier)
            record_barrier(commands, USE_ANY, USE_ANY);
        TRY(BATON(baton_inline_record(commands, &inlined)));
    }
    record_barrier(commands, USE_ANY, USE_ANY);
    return STATUS_OK;
}
