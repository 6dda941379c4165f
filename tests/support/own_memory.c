#include "support/own_memory.h"

// At an offset, unless it is dedicated to an image.
static baton_allocation allocate(const struct gpu *gpu, VkMemoryRequirements needs,
                                 VkImage only_for)
{
    const VkMemoryDedicatedAllocateInfo dedicated = {
        VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = only_for};
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = only_for ? &dedicated : NULL,
        .handleTypes = baton_vulkan_memory_handle_type(),
    };
    baton_allocation allocation = {.size = needs.size, .flags = BATON_MEMORY_DEDICATED};
    if (!only_for)
        allocation = (baton_allocation){.size = needs.size + 4 * needs.alignment,
                                        .offset = 3 * needs.alignment};
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(gpu->adapter.handle, &types);
    while (!(needs.memoryTypeBits >> allocation.memory_type & 1) ||
           !(types.memoryTypes[allocation.memory_type].propertyFlags &
             VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        require(++allocation.memory_type < types.memoryTypeCount, "no memory type suits");
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &export,
                                       allocation.size, allocation.memory_type};
    assert_ok(VK(vkAllocateMemory, gpu->device, &info, NULL, &allocation.memory));
    return allocation;
}

struct own_memory own_image(const struct gpu *gpu, const baton_image_params *params)
{
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = baton_vulkan_memory_handle_type(),
    };
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .flags = params->create_flags,
        .imageType = params->depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = params->format,
        .extent = {params->width, params->height, params->depth ? params->depth : 1},
        .mipLevels = params->mip_levels,
        .arrayLayers = params->layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = params->usage,
    };
    struct own_memory own = {0};
    VkMemoryRequirements needs;
    assert_ok(VK(vkCreateImage, gpu->device, &create, NULL, &own.image));
    vkGetImageMemoryRequirements(gpu->device, own.image, &needs);
    own.allocation = allocate(gpu, needs, is_depth(params->format) ? own.image : NULL);
    assert_ok(VK(vkBindImageMemory, gpu->device, own.image, own.allocation.memory,
                 own.allocation.offset));
    return own;
}

struct own_memory own_buffer(const struct gpu *gpu, const baton_buffer_params *params)
{
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = baton_vulkan_memory_handle_type(),
    };
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = &external,
        .size = params->size,
        .usage = params->usage,
    };
    struct own_memory own = {0};
    VkMemoryRequirements needs;
    assert_ok(VK(vkCreateBuffer, gpu->device, &create, NULL, &own.buffer));
    vkGetBufferMemoryRequirements(gpu->device, own.buffer, &needs);
    own.allocation = allocate(gpu, needs, NULL);
    assert_ok(VK(vkBindBufferMemory, gpu->device, own.buffer, own.allocation.memory,
                 own.allocation.offset));
    return own;
}

void own_memory_destroy(const struct gpu *gpu, struct own_memory *own)
{
    vkDestroyImage(gpu->device, own->image, NULL);
    vkDestroyBuffer(gpu->device, own->buffer, NULL);
    vkFreeMemory(gpu->device, own->allocation.memory, NULL);
    *own = (struct own_memory){0};
}
