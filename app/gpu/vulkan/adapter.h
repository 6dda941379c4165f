// The physical devices: what each can do, and which one to use.
#pragma once

#include <stdbool.h>

#include "base/uuid.h"
#include "gpu/vulkan/check.h"

#define MAX_ADAPTERS 32

// The last three are part of Vulkan 1.3, but volk before 1.3.204 knows only the extensions' names.
#define REQUIRED_EXTENSIONS                                                         \
    VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME, \
        VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME, VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME

struct adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan11Properties ids;
    VkPhysicalDeviceVulkan12Properties driver;
    char uuid[UUID_TEXT_BYTES];
    const char *lacks; // Why it cannot be used, or NULL.

    uint32_t queue_family; // Does graphics and compute.
    uint32_t timestamp_bits;

    // Optional extensions.
    bool has_swapchain;
    bool has_memory_export;
    bool has_semaphore_export;
    bool has_calibrated_timestamps;
    bool has_host_import;
    bool has_dma_buf;
    bool has_binary_import;  // With VK_NVX_image_view_handle.
    bool has_external_queue; // Vulkan's half of CUDA in Graphics.
};

// Fails if there is no device. For one that lacks Vulkan 1.3, only `properties` is queried.
enum status adapter_list(VkInstance instance, struct adapter out[MAX_ADAPTERS], uint32_t *count);

struct adapter_choice {
    // As --device takes it, or NULL for the best. If it names a CUDA GPU that Vulkan does not see,
    // the best GPU that CUDA does not see is taken, which is enough for the copy path.
    const char *name;
    // With this, the devices that CUDA sees are preferred, in CUDA's order. May be NULL.
    cuda_index_function cuda_index;
    bool wants_kernels; // VK_NVX_binary_import, if it can be had.
};

enum status adapter_choose(VkInstance instance, const struct adapter_choice *choice,
                           struct adapter *out);

// Both ask about the platform's opaque handles: fds, or on Windows, NT handles.
bool adapter_can_export_image(const struct adapter *adapter, VkFormat format,
                              VkImageUsageFlags usage);
bool adapter_can_export_semaphore(const struct adapter *adapter, VkSemaphoreType type);

static inline bool adapter_is_software(const struct adapter *adapter)
{
    return adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}
