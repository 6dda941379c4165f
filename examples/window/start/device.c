#include "device.h"

static uint32_t find_graphics_family(VkPhysicalDevice gpu)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    }
    STOP("the GPU has no graphics queue");
}

struct device device_open(const char *const *extensions, uint32_t extension_count)
{
    struct device device;
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    VK(vkCreateInstance(&instance, NULL, &device.instance));
    uint32_t gpu_count = 1;
    VK(vkEnumeratePhysicalDevices(device.instance, &gpu_count, &device.gpu));
    if (gpu_count == 0)
        STOP("Vulkan has no GPU");
    device.family = find_graphics_family(device.gpu);

    const VkPhysicalDeviceVulkan13Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
    };
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device.family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count > 0 ? 1 : 0,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
    };
    VK(vkCreateDevice(device.gpu, &create, NULL, &device.handle));
    vkGetDeviceQueue(device.handle, device.family, 0, &device.queue);
    return device;
}

void device_close(const struct device *device)
{
    vkDestroyDevice(device->handle, NULL);
    vkDestroyInstance(device->instance, NULL);
}
