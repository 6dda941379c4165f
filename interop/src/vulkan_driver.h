// The library's own table of Vulkan functions, so that it suits any loader and several devices.
#pragma once

#include <stdbool.h>

#include <baton/baton.h>

#define BATON_VULKAN_INSTANCE_FUNCTIONS(X)         \
    X(vkGetDeviceProcAddr)                         \
    X(vkEnumeratePhysicalDevices)                  \
    X(vkGetPhysicalDeviceProperties2)              \
    X(vkGetPhysicalDeviceMemoryProperties)         \
    X(vkGetPhysicalDeviceFormatProperties)         \
    X(vkGetPhysicalDeviceImageFormatProperties2)   \
    X(vkGetPhysicalDeviceExternalBufferProperties) \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties)

#define BATON_VULKAN_DEVICE_FUNCTIONS(X) \
    X(vkCreateImage)                     \
    X(vkDestroyImage)                    \
    X(vkGetImageMemoryRequirements2)     \
    X(vkBindImageMemory)                 \
    X(vkCreateBuffer)                    \
    X(vkDestroyBuffer)                   \
    X(vkGetBufferMemoryRequirements)     \
    X(vkBindBufferMemory)                \
    X(vkAllocateMemory)                  \
    X(vkFreeMemory)                      \
    X(vkCreateSemaphore)                 \
    X(vkDestroySemaphore)                \
    X(vkCmdPipelineBarrier)

#define BATON_VULKAN_INLINE_FUNCTIONS(X) \
    X(vkCreateCuModuleNVX)               \
    X(vkDestroyCuModuleNVX)              \
    X(vkCreateCuFunctionNVX)             \
    X(vkDestroyCuFunctionNVX)            \
    X(vkCmdCuLaunchKernelNVX)            \
    X(vkGetImageViewHandleNVX)

typedef struct baton_vulkan_driver {
#define X(name) PFN_##name name;
    BATON_VULKAN_INSTANCE_FUNCTIONS(X)
    BATON_VULKAN_DEVICE_FUNCTIONS(X)
    BATON_VULKAN_INLINE_FUNCTIONS(X)
#undef X
    // This came with revision 3 of its extension, so older Vulkan headers lack it.
    uint64_t(VKAPI_PTR *vkGetImageViewHandle64NVX)(VkDevice, const VkImageViewHandleInfoNVX *);
    // Their names and types depend on the platform.
    PFN_vkVoidFunction export_memory, export_semaphore, import_semaphore;

    // Whether the device has all of BATON_VULKAN_DEVICE_FUNCTIONS, and all of the inline ones.
    bool has_core, has_inline;
    bool has_timelines;
} baton_vulkan_driver;

// Calls a Vulkan function and yields a baton_result, with a message that names a failed call.
#define BATON_VK(context, function, ...) \
    baton_vulkan_check(context, #function, (context)->vk.function(__VA_ARGS__))

baton_result baton_vulkan_check(const baton_context *context, const char *call, VkResult result);

baton_result baton_vulkan_driver_load_instance(baton_context *context);
// Loads whichever functions the device has. The three checks below report any that are missing.
void baton_vulkan_driver_load_device(baton_context *context);
baton_result baton_vulkan_check_shares_memory(const baton_context *context);
baton_result baton_vulkan_check_shares_semaphores(const baton_context *context);
baton_result baton_vulkan_check_has_timelines(const baton_context *context);

typedef struct baton_gpu_identity {
    uint8_t uuid[VK_UUID_SIZE], driver_uuid[VK_UUID_SIZE];
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
} baton_gpu_identity;

baton_gpu_identity baton_vulkan_identify(const baton_context *context, VkPhysicalDevice device);

// Refuses an instance of Vulkan 1.0. The loader gives such an instance every function, so the only
// sign of it is that the GPU's UUID stays zero.
baton_result baton_vulkan_check_instance(const baton_context *context, VkPhysicalDevice device);
