#include "gpu/vulkan/loader.h"

#include <dlfcn.h>

#define DEFINE(name) PFN_##name name;
DEFINE(vkGetInstanceProcAddr)
VULKAN_GLOBAL_FUNCTIONS(DEFINE)
VULKAN_INSTANCE_FUNCTIONS(DEFINE)
VULKAN_DEVICE_FUNCTIONS(DEFINE)

#define FROM_INSTANCE(name) name = (PFN_##name)vkGetInstanceProcAddr(instance, #name);
#define FROM_DEVICE(name) name = (PFN_##name)vkGetDeviceProcAddr(device, #name);

enum status vulkan_load(void)
{
    void *library = dlopen("libvulkan.so.1", RTLD_NOW);
    *(void **)&vkGetInstanceProcAddr = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
    if (!vkGetInstanceProcAddr)
        return FAIL(STATUS_UNAVAILABLE, "no Vulkan loader: install libvulkan1");
    VkInstance instance = VK_NULL_HANDLE;
    VULKAN_GLOBAL_FUNCTIONS(FROM_INSTANCE)
    return STATUS_OK;
}

void vulkan_load_instance(VkInstance instance)
{
    VULKAN_INSTANCE_FUNCTIONS(FROM_INSTANCE)
}

void vulkan_load_device(VkDevice device)
{
    VULKAN_DEVICE_FUNCTIONS(FROM_DEVICE)
}
