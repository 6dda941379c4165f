#include "gpu/vulkan/resources.h"

#define TRANSFERS (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define COHERENT (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define HOST_ALLOCATION VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

// Fills in request->needs.
static enum status create(const struct gpu *gpu, size_t bytes, VkBufferUsageFlags usage,
                          const void *next, struct memory_request *request,
                          struct gpu_buffer *buffer)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = next,
        .size = bytes,
        .usage = usage | TRANSFERS,
    };
    TRY(VK_CREATE(vkCreateBuffer, gpu->device, &info, &buffer->handle));
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &request->needs);
    return STATUS_OK;
}

static enum status back(const struct gpu *gpu, const struct memory_request *request,
                        struct gpu_buffer *buffer)
{
    TRY(memory_allocate(gpu, request, &buffer->memory));
    return VK(vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0);
}

enum status gpu_host_buffer_create(const struct gpu *gpu, size_t bytes, struct gpu_buffer *buffer)
{
    struct memory_request request = {
        .required = COHERENT,
        .preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT, // Reading uncached memory is very slow.
    };
    TRY(create(gpu, bytes, 0, NULL, &request, buffer));
    TRY(back(gpu, &request, buffer));
    return VK(vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

static bool can_import_host_memory(const struct adapter *adapter)
{
    if (!adapter->has_host_import)
        return false;
    const VkPhysicalDeviceExternalBufferInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = TRANSFERS,
        .handleType = HOST_ALLOCATION,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(adapter->handle, &query, &answer);
    return answer.externalMemoryProperties.externalMemoryFeatures &
           VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
}

enum status gpu_host_buffer_import(const struct gpu *gpu, void *memory, size_t bytes,
                                   struct gpu_buffer *buffer)
{
    if (!can_import_host_memory(&gpu->adapter))
        return FAIL(STATUS_UNAVAILABLE, "the GPU cannot import host memory");
    VkMemoryHostPointerPropertiesEXT allowed = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    TRY(VK(vkGetMemoryHostPointerPropertiesEXT, gpu->device, HOST_ALLOCATION, memory, &allowed));

    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = HOST_ALLOCATION,
    };
    const VkImportMemoryHostPointerInfoEXT import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .handleType = HOST_ALLOCATION,
        .pHostPointer = memory,
    };
    struct memory_request request = {.required = COHERENT, .next = &import};
    TRY(create(gpu, bytes, 0, &external, &request, buffer));
    if (request.needs.size != bytes)
        return FAIL(STATUS_UNAVAILABLE, "the GPU pads its buffers");
    request.needs.memoryTypeBits &= allowed.memoryTypeBits;
    TRY(back(gpu, &request, buffer));
    buffer->mapped = memory;
    return STATUS_OK;
}

enum status gpu_device_buffer_create(const struct gpu *gpu, size_t bytes, VkBufferUsageFlags usage,
                                     struct gpu_buffer *buffer)
{
    const VkMemoryAllocateFlagsInfo addressable = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    struct memory_request request = {
        .preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        .next = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressable : NULL,
    };
    TRY(create(gpu, bytes, usage, NULL, &request, buffer));
    return back(gpu, &request, buffer);
}

void gpu_buffer_destroy(const struct gpu *gpu, struct gpu_buffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (struct gpu_buffer){0};
}
