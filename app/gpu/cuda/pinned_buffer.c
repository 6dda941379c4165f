#include "gpu/cuda/pinned_buffer.h"

#include <string.h>

#include "os/system.h"

// The memory is malloc's, not cuMemHostAlloc's, as some Vulkan drivers import only ordinary pages.
enum status pinned_buffer_create(struct pinned_buffer *buffer, const struct gpu *gpu, size_t bytes)
{
    const size_t padded = round_up(bytes, HOST_IMPORT_ALIGNMENT);
    buffer->bytes = bytes;
    buffer->cuda = os_allocate_aligned(HOST_IMPORT_ALIGNMENT, padded);
    if (!buffer->cuda)
        return FAIL_NO_MEMORY();
    TRY(CU(cuMemHostRegister, buffer->cuda, padded, 0));
    buffer->is_pinned = true;

    if (gpu_host_buffer_import(gpu, buffer->cuda, padded, &buffer->vulkan) == STATUS_OK)
        return STATUS_OK;
    failure_forget();
    gpu_buffer_destroy(gpu, &buffer->vulkan);
    return gpu_host_buffer_create(gpu, bytes, &buffer->vulkan);
}

void pinned_buffer_destroy(struct pinned_buffer *buffer, const struct gpu *gpu)
{
    gpu_buffer_destroy(gpu, &buffer->vulkan);
    if (buffer->is_pinned)
        CU(cuMemHostUnregister, buffer->cuda);
    os_free_aligned(buffer->cuda);
    *buffer = (struct pinned_buffer){0};
}

void pinned_buffer_pass_to_cuda(const struct pinned_buffer *buffer)
{
    if (buffer->vulkan.mapped != buffer->cuda)
        memcpy(buffer->cuda, buffer->vulkan.mapped, buffer->bytes);
}

void pinned_buffer_pass_to_vulkan(const struct pinned_buffer *buffer)
{
    if (buffer->vulkan.mapped != buffer->cuda)
        memcpy(buffer->vulkan.mapped, buffer->cuda, buffer->bytes);
}
