// An image that only Vulkan can see. The tutorial's second step replaces it with a shared one.
#pragma once

#include "triangle.h"

static inline VkImage create_scene_image(const struct device *device, VkExtent2D size,
                                         VkDeviceMemory *memory)
{
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = SCENE_FORMAT,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkImage image;
    VkMemoryRequirements needs;
    VK(vkCreateImage(device->handle, &create, NULL, &image));
    vkGetImageMemoryRequirements(device->handle, image, &needs);

    // Vulkan promises that an image can use some type of the GPU's own memory.
    VkPhysicalDeviceMemoryProperties gpu;
    vkGetPhysicalDeviceMemoryProperties(device->gpu, &gpu);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(gpu.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        type++;
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = type,
    };
    VK(vkAllocateMemory(device->handle, &allocate, NULL, memory));
    VK(vkBindImageMemory(device->handle, image, *memory, 0));
    return image;
}
