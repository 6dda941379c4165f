#include "stages/render/overlay_pass.h"

#include <string.h>

#include "gpu/vulkan/commands.h"

#include "overlay.spv.h"

enum status overlay_pass_create(struct overlay_pass *pass, const struct gpu *gpu)
{
    const struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
        .binding_count = 2,
        .constant_bytes = sizeof(struct overlay_patch),
    };
    return pipeline_create_compute(gpu, &interface, SPIRV(overlay_spv), &pass->pipeline);
}

static void destroy_copy(struct overlay_copy *copy, const struct gpu *gpu)
{
    gpu_buffer_destroy(gpu, &copy->staging);
    gpu_buffer_destroy(gpu, &copy->pixels);
    *copy = (struct overlay_copy){0};
}

void overlay_pass_destroy(struct overlay_pass *pass, const struct gpu *gpu)
{
    for (int i = 0; i < MAX_SLOTS; i++)
        destroy_copy(&pass->slots[i], gpu);
    pipeline_destroy(gpu, &pass->pipeline);
}

static enum status upload(struct overlay_copy *copy, const struct gpu *gpu,
                          VkCommandBuffer commands, const struct overlay *overlay)
{
    const size_t bytes = overlay->pixel_count * sizeof *overlay->pixels;
    if (bytes > copy->room_bytes) {
        destroy_copy(copy, gpu);
        TRY(gpu_host_buffer_create(gpu, bytes, &copy->staging));
        TRY(gpu_device_buffer_create(gpu, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                     &copy->pixels));
        copy->room_bytes = bytes;
    }
    memcpy(copy->staging.mapped, overlay->pixels, bytes);
    vkCmdCopyBuffer(commands, copy->staging.handle, copy->pixels.handle, 1,
                    &(VkBufferCopy){.size = bytes});
    record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
    copy->version = overlay->version;
    return STATUS_OK;
}

enum status overlay_pass_draw(struct overlay_pass *pass, const struct gpu *gpu,
                              VkCommandBuffer commands, const struct frame *frame,
                              VkImageView target)
{
    const struct overlay *overlay = frame->overlay;
    struct overlay_copy *copy = &pass->slots[frame->slot];
    if (overlay->patch_count > 0 && copy->version != overlay->version)
        TRY(upload(copy, gpu, commands, overlay));

    const struct binding bindings[] = {{.view = target}, {.buffer = copy->pixels.handle}};
    for (int i = 0; i < overlay->patch_count; i++) {
        pipeline_bind(&pass->pipeline, commands, bindings, &overlay->patches[i]);
        pipeline_dispatch_pixels(commands, overlay->patches[i].size);
        record_barrier(commands, USE_STORAGE, USE_STORAGE);
    }
    return STATUS_OK;
}
