// The library's own table of Vulkan functions, so that it suits any loader and several devices.
#pragma once

#include <stdbool.h>

#include <baton/baton.h>

#define BATON_VULKAN_INSTANCE_FUNCTIONS(X)       \
    X(vkGetDeviceProcAddr)                       \
    X(vkGetPhysicalDeviceProperties2)            \
    X(vkGetPhysicalDeviceMemoryProperties)       \
    X(vkGetPhysicalDeviceImageFormatProperties2) \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties)

// For hand-offs, with what the caller must enable to have each.
#define BATON_VULKAN_DEVICE_FUNCTIONS(X)             \
    X(vkCreateImage, "Vulkan 1.0")                   \
    X(vkDestroyImage, "Vulkan 1.0")                  \
    X(vkGetImageMemoryRequirements, "Vulkan 1.0")    \
    X(vkAllocateMemory, "Vulkan 1.0")                \
    X(vkFreeMemory, "Vulkan 1.0")                    \
    X(vkBindImageMemory, "Vulkan 1.0")               \
    X(vkCreateSemaphore, "Vulkan 1.0")               \
    X(vkDestroySemaphore, "Vulkan 1.0")              \
    X(vkCmdPipelineBarrier2, "Vulkan 1.3")           \
    X(vkGetMemoryFdKHR, "VK_KHR_external_memory_fd") \
    X(vkGetSemaphoreFdKHR, "VK_KHR_external_semaphore_fd")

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
    BATON_VULKAN_INLINE_FUNCTIONS(X)
#undef X
#define X(name, source) PFN_##name name;
    BATON_VULKAN_DEVICE_FUNCTIONS(X)
#undef X
    bool has_inline; // Whether the device gave all of those functions.
} baton_vulkan_driver;

// Calls a Vulkan function and yields a baton_result, with a message that names a failed call.
#define BATON_VK(context, function, ...) \
    baton_vulkan_check(context, #function, (context)->vk.function(__VA_ARGS__))

baton_result baton_vulkan_check(const baton_context *context, const char *call, VkResult result);

baton_result baton_vulkan_driver_load_instance(baton_context *context);
baton_result baton_vulkan_driver_load_device(baton_context *context);
void baton_vulkan_driver_load_inline(baton_context *context);
