#include "stages/effects/inline_runner.h"

#include <string.h>

#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/names.h"
#include "modules.h"

static enum status load_module(struct inline_runner *runner, enum plan_module module,
                               struct fatbin fatbin)
{
    const baton_inline_module_params params = {.code = fatbin.code, .code_bytes = fatbin.bytes};
    return BATON(baton_inline_module_create(runner->context, &params, &runner->modules[module]));
}

// Only trying tells which of the kernel's builds is for this GPU. Build 0 is tried last, so that
// its message is the one that is kept if all fail.
static enum status load_user_module(struct inline_runner *runner, const struct user_kernel *kernel)
{
    baton_inline_module_destroy(&runner->modules[PLAN_MODULE_USER]);
    enum status status = kernel->version > 0 ? STATUS_FAILED : STATUS_OK;
    for (int i = 1; i <= kernel->build_count && status != STATUS_OK; i++) {
        failure_forget();
        status = load_module(runner, PLAN_MODULE_USER, kernel->builds[i % kernel->build_count]);
    }
    runner->user_version = status == STATUS_OK ? kernel->version : 0;
    return status;
}

// Another chip or an older driver refuses the module that samples textures. Each kernel's twin,
// kernel_on_surfaces, then runs in its place.
static enum status try_textures(struct inline_runner *runner)
{
    const struct fatbin code = wide_handles_module();
    if (!code.code)
        return STATUS_OK;
    const baton_inline_module_params params = {code.code, code.bytes,
                                               .flags = BATON_INLINE_TEXTURES};
    const baton_result result =
        baton_inline_module_create(runner->context, &params, &runner->textured);
    if (result == BATON_ERROR_UNSUPPORTED) {
        failure_forget(); // The library's log has recorded it.
        return STATUS_OK;
    }
    TRY(BATON(result));
    return gpu_create_sampler(runner->gpu, VK_FILTER_LINEAR, &runner->sampler);
}

enum status inline_runner_create(struct inline_runner *runner, const struct gpu *gpu,
                                 struct vulkan_timer *timer)
{
    runner->gpu = gpu;
    runner->timer = timer;
    TRY(gpu_require_kernels(gpu));
    baton_context_params params = interop_params_for(gpu);
    params.flags = BATON_CONTEXT_VULKAN_ONLY;
    TRY(interop_open(params, &runner->context));

    for (enum plan_module module = 0; module < PLAN_BUILT_IN_MODULES; module++)
        TRY(load_module(runner, module, module_fatbin(module)));
    // Under validation there are no textures, since an older layer would pass the driver its own
    // handles for a view and a sampler.
    return gpu->instance.messenger ? STATUS_OK : try_textures(runner);
}

void inline_runner_destroy(struct inline_runner *runner)
{
    for (int i = PLAN_FIRST_TABLE; runner->gpu && i < PLAN_FIRST_SCRATCH; i++)
        gpu_buffer_destroy(runner->gpu, &runner->buffers[i]);
    for (int i = 0; i < PLAN_MODULE_COUNT; i++)
        baton_inline_module_destroy(&runner->modules[i]);
    baton_inline_module_destroy(&runner->textured);
    if (runner->sampler)
        vkDestroySampler(runner->gpu->device, runner->sampler, NULL);
    baton_context_destroy(&runner->context);
    *runner = (struct inline_runner){0};
}

enum status inline_runner_handles(const struct inline_runner *runner, const struct gpu_image *image,
                                  struct plan_handles *out)
{
    TRY(BATON(baton_inline_surface(runner->context, image->view, &out->surface)));
    out->texture = out->surface; // For kernel_on_surfaces.
    return runner->textured ? BATON(baton_inline_texture(runner->context, image->view,
                                                         runner->sampler, &out->texture))
                            : STATUS_OK;
}

static enum status find_kernel(struct inline_runner *runner, const struct plan_launch *launch,
                               const baton_inline_kernel **out)
{
    const bool samples = strcmp(launch->kernel, launch->kernel_on_surfaces) != 0;
    return BATON(samples && runner->textured
                     ? baton_inline_module_kernel(runner->textured, launch->kernel, out)
                     : baton_inline_module_kernel(runner->modules[launch->module],
                                                  launch->kernel_on_surfaces, out));
}

static enum status create_image(struct inline_runner *runner, int resource, struct kernel_size size)
{
    const struct gpu_image_params params = {
        .name = "scratch",
        .size = {(uint32_t)size.width, (uint32_t)size.height},
        .format = FORMAT_LINEAR,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    TRY(gpu_image_create(runner->gpu, &params, &runner->images[resource]));
    return inline_runner_handles(runner, &runner->images[resource], &runner->handles[resource]);
}

// NULL contents are zeros.
static enum status create_buffer(struct inline_runner *runner, int resource, const void *contents,
                                 size_t bytes)
{
    const struct gpu *gpu = runner->gpu;
    struct gpu_buffer *buffer = &runner->buffers[resource];
    TRY(gpu_device_buffer_create(
        gpu, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        buffer));
    const VkBufferDeviceAddressInfo query = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
        .buffer = buffer->handle,
    };
    runner->handles[resource].address = vkGetBufferDeviceAddress(gpu->device, &query);
    return gpu_fill_buffer(gpu, buffer->handle, contents, bytes);
}

static enum status load_table(struct inline_runner *runner, int resource)
{
    const struct plan_scratch *request = &runner->plan.scratch[resource];
    if (!request->contents || request->contents == runner->tables[resource])
        return STATUS_OK;
    gpu_buffer_destroy(runner->gpu, &runner->buffers[resource]);
    const enum status status = create_buffer(runner, resource, request->contents, request->bytes);
    runner->tables[resource] = status == STATUS_OK ? request->contents : NULL;
    return status;
}

static enum status create_scratch(struct inline_runner *runner)
{
    const struct gpu *gpu = runner->gpu;
    const struct plan *plan = &runner->plan;
    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++) {
        const struct plan_scratch *request = &plan->scratch[i];
        TRY(request->size.width > 0 ? create_image(runner, i, request->size)
                                    : create_buffer(runner, i, request->contents, request->bytes));
    }

    // Only kernels use these images, so they keep one layout for life.
    TRY(gpu_begin(gpu->setup_commands));
    for (int i = PLAN_FIRST_SCRATCH; i < plan->resource_count; i++) {
        if (runner->images[i].handle)
            record_transition(gpu->setup_commands, runner->images[i].handle, USE_DISCARD, USE_ANY);
    }
    return gpu_run_setup(gpu);
}

enum status inline_runner_prepare(struct inline_runner *runner, const struct plan *plan,
                                  struct exposure *exposure)
{
    runner->plan = *plan;
    TRY(create_buffer(runner, PLAN_EXPOSURE, exposure, sizeof *exposure));
    runner->exposure = exposure;

    for (int i = PLAN_FIRST_TABLE; i < PLAN_FIRST_SCRATCH; i++)
        TRY(load_table(runner, i));
    if (plan->user_kernel.version != runner->user_version)
        TRY(load_user_module(runner, &plan->user_kernel));
    for (int i = 0; i < plan->launch_count; i++)
        TRY(find_kernel(runner, &plan->launches[i], &runner->kernels[i]));
    return create_scratch(runner);
}

void inline_runner_release(struct inline_runner *runner)
{
    if (runner->exposure)
        gpu_read_buffer(runner->gpu, runner->buffers[PLAN_EXPOSURE].handle, runner->exposure,
                        sizeof *runner->exposure);
    runner->exposure = NULL;
    gpu_buffer_destroy(runner->gpu, &runner->buffers[PLAN_EXPOSURE]);
    for (int i = PLAN_FIRST_SCRATCH; i < PLAN_MAX_RESOURCES; i++) {
        gpu_image_destroy(runner->gpu, &runner->images[i]);
        gpu_buffer_destroy(runner->gpu, &runner->buffers[i]);
    }
}

enum status inline_runner_record(struct inline_runner *runner, const struct frame *frame,
                                 const struct plan_handles images[MAX_SLOT_IMAGES],
                                 VkCommandBuffer commands)
{
    const struct plan *plan = &runner->plan;
    memcpy(runner->handles, images, MAX_SLOT_IMAGES * sizeof *images);

    gpu_label_begin(runner->gpu, commands, "effects");
    for (int i = 0; i < plan->launch_count; i++) {
        const struct plan_launch *launch = &plan->launches[i];
        const union kernel_params params = plan_arguments(launch, runner->handles, frame->values);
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
        vulkan_timer_mark_kernel(runner->timer, commands, frame->slot, launch->kernel);
    }
    record_barrier(commands, USE_ANY, USE_ANY);
    gpu_label_end(runner->gpu, commands);
    return STATUS_OK;
}
