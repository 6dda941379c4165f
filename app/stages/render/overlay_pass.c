#include "stages/render/overlay_pass.h"

#include <string.h>

#include "overlay.shader.h"

enum status overlay_pass_create(struct overlay_pass *pass, const struct gpu *gpu)
{
    const struct pipeline_interface interface = {
        {BINDS_IMAGE, BINDS_BUFFER}, 2, sizeof(struct overlay_patch)};
    if (!gpu)
        glCreateBuffers(1, &pass->slots->pixels.gl_buffer);
    return shader_create(gpu, SHADER_CODE(overlay), interface, NULL, &pass->shader);
}

static void destroy_copy(struct overlay_copy *copy, const struct gpu *gpu)
{
    resource_destroy(gpu, &copy->staging);
    resource_destroy(gpu, &copy->pixels);
    *copy = (struct overlay_copy){0};
}

void overlay_pass_destroy(struct overlay_pass *pass, const struct gpu *gpu)
{
    for (int i = 0; i < MAX_SLOTS; i++)
        destroy_copy(&pass->slots[i], gpu);
    shader_destroy(gpu, &pass->shader);
}

static enum status upload(struct overlay_copy *copy, const struct gpu *gpu,
                          VkCommandBuffer commands, const struct overlay *overlay)
{
    const size_t bytes = overlay->pixel_count * sizeof *overlay->pixels;
    if (!gpu) {
        glNamedBufferData(copy->pixels.gl_buffer, (GLsizeiptr)bytes, overlay->pixels,
                          GL_DYNAMIC_DRAW);
        return STATUS_OK;
    }
    if (bytes > copy->room_bytes) {
        destroy_copy(copy, gpu);
        TRY(gpu_host_buffer_create(gpu, bytes, &copy->staging.buffer));
        TRY(gpu_device_buffer_create(gpu, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                     &copy->pixels.buffer));
        copy->room_bytes = bytes;
    }
    memcpy(copy->staging.buffer.mapped, overlay->pixels, bytes);
    vkCmdCopyBuffer(commands, copy->staging.buffer.handle, copy->pixels.buffer.handle, 1,
                    &(VkBufferCopy){.size = bytes});
    record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
    return STATUS_OK;
}

enum status overlay_pass_draw(struct overlay_pass *pass, const struct gpu *gpu,
                              VkCommandBuffer commands, const struct frame *frame,
                              struct resource target)
{
    const struct overlay *overlay = frame->overlay;
    struct overlay_copy *copy = &pass->slots[gpu ? frame->slot : 0];
    if (overlay->patch_count > 0 && copy->version != overlay->version) {
        TRY(upload(copy, gpu, commands, overlay));
        copy->version = overlay->version;
    }

    const struct resource bound[] = {target, copy->pixels};
    for (int i = 0; i < overlay->patch_count; i++) {
        shader_dispatch(&pass->shader, commands, bound, &overlay->patches[i],
                        overlay->patches[i].size);
        record_barrier(commands, USE_STORAGE, USE_STORAGE);
    }
    return STATUS_OK;
}
