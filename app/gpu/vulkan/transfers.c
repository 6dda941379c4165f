// Copies between the host and the GPU outside frames.
#include <string.h>

#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"

// If `status` is OK, runs what was recorded, and copies `staging` to `out` unless that is NULL.
static enum status end_transfer(const struct gpu *gpu, enum status status,
                                struct gpu_buffer *staging, void *out, size_t bytes)
{
    if (status == STATUS_OK)
        status = gpu_run_setup(gpu);
    if (status == STATUS_OK && out)
        memcpy(out, staging->mapped, bytes);
    gpu_buffer_destroy(gpu, staging);
    return status;
}

static enum status begin_transfer(const struct gpu *gpu, const void *data, size_t bytes,
                                  struct gpu_buffer *staging)
{
    TRY(gpu_host_buffer_create(gpu, bytes, staging));
    if (data)
        memcpy(staging->mapped, data, bytes);
    else
        memset(staging->mapped, 0, bytes);
    return gpu_begin(gpu->setup_commands);
}

enum status gpu_fill_image(const struct gpu *gpu, VkImage image, struct extent size,
                           const void *pixels, size_t bytes)
{
    struct gpu_buffer staging = {0};
    const enum status status = begin_transfer(gpu, pixels, bytes, &staging);
    if (status == STATUS_OK)
        record_upload(gpu->setup_commands, staging.handle, image, size, USE_SHADER_READ);
    return end_transfer(gpu, status, &staging, NULL, 0);
}

enum status gpu_fill_buffer(const struct gpu *gpu, VkBuffer buffer, const void *data, size_t bytes)
{
    struct gpu_buffer staging = {0};
    const enum status status = begin_transfer(gpu, data, bytes, &staging);
    if (status == STATUS_OK) {
        vkCmdCopyBuffer(gpu->setup_commands, staging.handle, buffer, 1,
                        &(VkBufferCopy){.size = bytes});
        record_barrier(gpu->setup_commands, USE_COPY_TARGET, USE_ANY);
    }
    return end_transfer(gpu, status, &staging, NULL, 0);
}

enum status gpu_read_image(const struct gpu *gpu, VkImage image, struct extent size, VkBuffer to)
{
    TRY(gpu_begin(gpu->setup_commands));
    record_transition(gpu->setup_commands, image, USE_ANY, USE_COPY_SOURCE);
    record_download(gpu->setup_commands, image, to, size);
    record_transition(gpu->setup_commands, image, USE_COPY_SOURCE, USE_ANY);
    return gpu_run_setup(gpu);
}

enum status gpu_read_buffer(const struct gpu *gpu, VkBuffer buffer, void *data, size_t bytes)
{
    struct gpu_buffer staging = {0};
    const enum status status = begin_transfer(gpu, NULL, bytes, &staging);
    if (status == STATUS_OK) {
        record_barrier(gpu->setup_commands, USE_ANY, USE_COPY_SOURCE);
        vkCmdCopyBuffer(gpu->setup_commands, buffer, staging.handle, 1,
                        &(VkBufferCopy){.size = bytes});
        record_barrier(gpu->setup_commands, USE_COPY_TARGET, USE_HOST_READ);
    }
    return end_transfer(gpu, status, &staging, data, bytes);
}
