#include "gpu/vulkan/resources.h"

static bool find_memory_type(const struct gpu *gpu, uint32_t allowed_types,
                             VkMemoryPropertyFlags flags, uint32_t *out)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->adapter.handle, &memory);
    for (*out = 0; *out < memory.memoryTypeCount; ++*out) {
        if ((allowed_types & 1u << *out) &&
            (memory.memoryTypes[*out].propertyFlags & flags) == flags)
            return true;
    }
    return false;
}

enum status memory_allocate(const struct gpu *gpu, const struct memory_request *request,
                            VkDeviceMemory *out)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = request->next,
        .allocationSize = request->needs.size,
    };
    const uint32_t types = request->needs.memoryTypeBits;
    if (!find_memory_type(gpu, types, request->required | request->preferred,
                          &info.memoryTypeIndex) &&
        !find_memory_type(gpu, types, request->required, &info.memoryTypeIndex))
        return FAIL(STATUS_UNAVAILABLE, "the GPU has no memory type with flags 0x%x",
                    request->required);
    return VK_CREATE(vkAllocateMemory, gpu->device, &info, out);
}
