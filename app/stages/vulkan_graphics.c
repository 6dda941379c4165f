#include <stdio.h>
#include <string.h>

#include "gpu/vulkan/names.h"
#include "stages/vulkan_frame.h"

static void describe(const struct adapter *adapter, struct gpu_description *out)
{
    const uint32_t version = adapter->properties.apiVersion;
    out->is_software = adapter_is_software(adapter);
    snprintf(out->name, sizeof out->name, "%s", adapter->properties.deviceName);
    snprintf(out->uuid, sizeof out->uuid, "%s", adapter->uuid);
    snprintf(out->driver, sizeof out->driver, "%s", adapter->driver.driverName);
    snprintf(out->driver_version, sizeof out->driver_version, "%s", adapter->driver.driverInfo);
    snprintf(out->api_version, sizeof out->api_version, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
             VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
}

// Nothing waits for the wake's command buffer, so it may be submitted again while still pending.
static enum status record_wake(struct vulkan_graphics *vulkan)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    };
    TRY(gpu_allocate_commands(&vulkan->gpu, &vulkan->wake));
    TRY(VK(vkBeginCommandBuffer, vulkan->wake, &begin));
    record_barrier(vulkan->wake, USE_ANY, USE_ANY);
    return VK(vkEndCommandBuffer, vulkan->wake);
}

static enum status start(struct graphics *base)
{
    struct vulkan_graphics *vulkan = (struct vulkan_graphics *)base;
    struct instance_params instance = {.validate = base->setup->validate};
    if (base->display)
        instance.window_extensions = window_system_extensions(&instance.window_extension_count);
    const bool may_inline =
        base->setup->may_switch_to_inline || base->settings->path == PATH_INLINE;
    TRY(gpu_create(&vulkan->gpu, &instance,
                   &(struct adapter_choice){base->device, base->cuda_index, may_inline}));

    const struct gpu *gpu = base->gpu = &vulkan->gpu;
    const struct presenter presenter = {
        .gpu = gpu, .copier = &base->copier, .vsync = base->settings->vsync};
    if (base->display) {
        TRY(presenter_open(presenter, base->setup, base->display, &vulkan->presenter));
        base->window = vulkan->presenter->window;
    }
    describe(&gpu->adapter, &base->description);
    base->description.presenter = base->window ? vulkan->presenter->type->name : "offscreen";

    TRY(record_wake(vulkan));
    for (int i = 0; i < MAX_SLOTS; i++) {
        TRY(gpu_allocate_commands(gpu, &vulkan->slots[i].render));
        TRY(gpu_allocate_commands(gpu, &vulkan->slots[i].present));
        TRY(gpu_allocate_commands(gpu, &vulkan->slots[i].to_window));
        if (base->setup->verify)
            TRY(gpu_host_buffer_create(gpu, (size_t)STAMP_COUNT * DISPLAY_PIXEL_BYTES,
                                       &vulkan->slots[i].stamps));
    }
    TRY(vulkan_timer_create(&vulkan->timer, gpu, base->setup->timing));
    TRY(gpu_create_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, &vulkan->finished));
    return GPU_NAME(gpu, SEMAPHORE, vulkan->finished, "finished");
}

// The command buffers go with the device's pool.
static void stop(struct graphics *base)
{
    struct vulkan_graphics *vulkan = (struct vulkan_graphics *)base;
    if (base->gpu) {
        gpu_drain(&vulkan->gpu);
        for (int i = 0; i < MAX_SLOTS; i++)
            gpu_buffer_destroy(&vulkan->gpu, &vulkan->slots[i].stamps);
        gpu_buffer_destroy(&vulkan->gpu, &vulkan->read);
        graphics_release(base);
        vulkan_timer_destroy(&vulkan->timer);
        vkDestroySemaphore(vulkan->gpu.device, vulkan->finished, NULL);
    }
    presenter_close(&vulkan->presenter);
    gpu_destroy(&vulkan->gpu);
}

static enum status resize(struct graphics *base)
{
    struct presenter *presenter = ((struct vulkan_graphics *)base)->presenter;
    if (!presenter)
        return STATUS_OK;
    presenter->vsync = base->settings->vsync;
    return presenter->type->resize(presenter, base->settings->size);
}

static enum status read_last(struct graphics *base, void *pixels, size_t bytes)
{
    struct vulkan_graphics *vulkan = (struct vulkan_graphics *)base;
    VkImage image =
        base->settings->effects.keeps_light ? vulkan->last_input : base->screen.image.handle;
    if (bytes != vulkan->read_bytes) {
        gpu_buffer_destroy(base->gpu, &vulkan->read);
        vulkan->read_bytes = 0;
        TRY(gpu_host_buffer_create(base->gpu, bytes, &vulkan->read));
        vulkan->read_bytes = bytes;
    }
    TRY(gpu_read_image(base->gpu, image, base->settings->size, vulkan->read.handle));
    memcpy(pixels, vulkan->read.mapped, bytes);
    return STATUS_OK;
}

static enum status wake(struct graphics *base)
{
    return gpu_submit_ended(base->gpu, ((struct vulkan_graphics *)base)->wake, &(struct submit){0});
}

const struct graphics_type vulkan_graphics = {
    .struct_size = sizeof(struct vulkan_graphics),
    .start = start,
    .stop = stop,
    .resize = resize,
    .read_last = read_last,
    .wake = wake,
};
