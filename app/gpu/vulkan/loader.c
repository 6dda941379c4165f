#include "gpu/vulkan/loader.h"

#include <dlfcn.h>

#define DEFINE(name) PFN_##name name;
DEFINE(vkGetInstanceProcAddr)
VULKAN_GLOBAL_FUNCTIONS(DEFINE)
VULKAN_INSTANCE_FUNCTIONS(DEFINE)
VULKAN_DEVICE_FUNCTIONS(DEFINE)

// What an instance lacks stays as another has left it.
#define FROM_INSTANCE(name)                     \
    if (vkGetInstanceProcAddr(instance, #name)) \
        (name) = (PFN_##name)vkGetInstanceProcAddr(instance, #name);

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
    VULKAN_DEVICE_FUNCTIONS(FROM_INSTANCE)
}
