#include "stages/graphics.h"
#include "stages/vulkan_frame.h"

struct vulkan_graphics {
    struct graphics base;
    struct gpu gpu;
    struct presenter *presenter;
    struct renderer renderer;
    struct frame_queue queue;
};

static void describe(const struct adapter *adapter, struct gpu_description *out)
{
    const uint32_t version = adapter->properties.apiVersion;
    snprintf(out->name, sizeof out->name, "%s", adapter->properties.deviceName);
    snprintf(out->uuid, sizeof out->uuid, "%s", adapter->uuid);
    snprintf(out->driver, sizeof out->driver, "%s", adapter->driver.driverName);
    snprintf(out->driver_version, sizeof out->driver_version, "%s", adapter->driver.driverInfo);
    snprintf(out->api_version, sizeof out->api_version, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
             VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
}

static enum status start(struct graphics *base)
{
    struct vulkan_graphics *graphics = (struct vulkan_graphics *)base;
    const struct graphics_setup *setup = &base->setup;
    const struct options *options = setup->options;

    struct instance_params instance = {.validate = options->validate};
    if (setup->display)
        instance.window_extensions = window_system_extensions(&instance.window_extension_count);
    const struct adapter_choice choice = {setup->device, setup->cuda_index};
    TRY(gpu_create(&graphics->gpu, &instance, &choice));
    TRY(setup->display
            ? presenter_open_window(&graphics->gpu, options, setup->display, &graphics->presenter)
            : presenter_open_offscreen(&graphics->gpu, &graphics->presenter));

    describe(&graphics->gpu.adapter, &base->gpu);
    base->window = graphics->presenter->window;
    base->presenter = graphics->presenter->type->name;
    base->queue = &graphics->queue;
    const struct frame_queue_params queue = {
        .gpu = &graphics->gpu,
        .renderer = &graphics->renderer,
        .presenter = graphics->presenter,
        .timing = setup->timing,
        .verify = options->verify,
    };
    return frame_queue_create(&graphics->queue, &queue);
}

static void stop(struct graphics *base)
{
    struct vulkan_graphics *graphics = (struct vulkan_graphics *)base;
    if (graphics->gpu.device)
        gpu_drain(&graphics->gpu);
    frame_queue_destroy(&graphics->queue);
    renderer_destroy(&graphics->renderer);
    presenter_close(&graphics->presenter);
    gpu_destroy(&graphics->gpu);
}

static enum status set_scene(struct graphics *base, const struct picture *picture)
{
    struct vulkan_graphics *graphics = (struct vulkan_graphics *)base;
    struct renderer fresh = {0};
    const enum status status =
        renderer_create(&fresh, &graphics->gpu, picture, renderer_extras_for(base->setup.options));
    renderer_destroy(status == STATUS_OK ? &graphics->renderer : &fresh);
    if (status == STATUS_OK)
        graphics->renderer = fresh;
    return status;
}

static enum status prepare(struct graphics *base, struct extent size, bool vsync)
{
    struct vulkan_graphics *graphics = (struct vulkan_graphics *)base;
    TRY(presenter_prepare(graphics->presenter, size, vsync));
    return renderer_resize(&graphics->renderer, size);
}

static enum status wake(struct graphics *base)
{
    return frame_queue_wake(base->queue);
}

const struct graphics_type vulkan_graphics = {
    .struct_size = sizeof(struct vulkan_graphics),
    .start = start,
    .stop = stop,
    .set_scene = set_scene,
    .prepare = prepare,
    .wake = wake,
};
