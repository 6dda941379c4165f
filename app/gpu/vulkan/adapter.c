#include "gpu/vulkan/adapter.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "gpu/platform.h"

#define MAX_QUEUE_FAMILIES 16
#define WRONG_GPU (-1) // The merit of a GPU whose CUDA index is not the one that was named.

struct extensions {
    VkExtensionProperties *all;
    uint32_t count;
};

static bool has(struct extensions extensions, const char *name)
{
    for (uint32_t i = 0; i < extensions.count; i++) {
        if (!strcmp(extensions.all[i].extensionName, name))
            return true;
    }
    return false;
}

static enum status inspect_extensions(struct adapter *adapter)
{
    struct extensions own = {0};
    TRY(VK(vkEnumerateDeviceExtensionProperties, adapter->handle, NULL, &own.count, NULL));
    own.all = calloc(own.count + 1, sizeof *own.all);
    if (!own.all)
        return FAIL_NO_MEMORY();
    const enum status status =
        VK(vkEnumerateDeviceExtensionProperties, adapter->handle, NULL, &own.count, own.all);

    for (const char **name = (const char *[]){REQUIRED_EXTENSIONS, NULL}; *name; name++) {
        if (!has(own, *name))
            adapter->lacks = *name;
    }
    adapter->has_swapchain = has(own, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    adapter->has_memory_export = has(own, gpu_platform.memory_extension);
    adapter->has_semaphore_export = has(own, gpu_platform.semaphore_extension);
    adapter->has_calibrated_timestamps = has(own, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
    adapter->has_host_import = has(own, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    adapter->has_dma_buf = has(own, VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME);
    adapter->has_external_queue = has(own, "VK_NV_external_compute_queue");
    adapter->has_binary_import = has(own, VK_NVX_BINARY_IMPORT_EXTENSION_NAME) &&
                                 has(own, VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME);
    free(own.all);
    return status;
}

static void inspect_queues(struct adapter *adapter)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & needed) == needed) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            return;
        }
    }
    adapter->lacks = "a graphics queue";
}

static enum status inspect(VkPhysicalDevice handle, struct adapter *adapter)
{
    *adapter = (struct adapter){
        .handle = handle,
        .ids.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
        .driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
    };
    vkGetPhysicalDeviceProperties(handle, &adapter->properties);
    if (adapter->properties.apiVersion < VK_API_VERSION_1_3) {
        adapter->lacks = "Vulkan 1.3";
        return STATUS_OK;
    }

    VkPhysicalDeviceProperties2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &adapter->ids,
    };
    adapter->ids.pNext = &adapter->driver;
    vkGetPhysicalDeviceProperties2(handle, &query);
    adapter->ids.pNext = NULL;
    uuid_format(adapter->ids.deviceUUID, adapter->uuid);

    inspect_queues(adapter);
    return inspect_extensions(adapter);
}

static bool is_named(const struct adapter *adapter, uint32_t index, const char *name)
{
    const char *uuid = uuid_in(name);
    return uuid ? !strcasecmp(uuid, adapter->uuid) : strtoul(name, NULL, 10) == index;
}

static enum status find_named(const struct adapter *adapters, uint32_t count, const char *name,
                              uint32_t *out)
{
    char list[4096] = "";
    for (uint32_t i = 0; i < count; i++) {
        if (is_named(&adapters[i], i, name)) {
            *out = i;
            return STATUS_OK;
        }
        APPEND(list, "%s%u is %s (%s)", i ? ", " : "", i, adapters[i].properties.deviceName,
               adapters[i].uuid);
    }
    return FAIL(STATUS_UNAVAILABLE, "no device %s: %s", name, list);
}

static int merit(const struct adapter *adapter, const struct adapter_choice *choice)
{
    const int cuda_index = choice->cuda_index ? choice->cuda_index(adapter->ids.deviceUUID) : -1;
    const int wanted = cuda_index_in(choice->name);
    if (wanted >= 0 && cuda_index >= 0 && cuda_index != wanted)
        return WRONG_GPU;
    if (adapter->lacks)
        return 0;
    if (cuda_index >= 0)
        return INT_MAX - cuda_index;
    if (adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return 3;
    return adapter_is_software(adapter) ? 1 : 2;
}

static enum status pick(const struct adapter *adapters, uint32_t count,
                        const struct adapter_choice *choice, struct adapter *out)
{
    uint32_t best = 0;
    if (choice->name && cuda_index_in(choice->name) < 0) {
        TRY(find_named(adapters, count, choice->name, &best));
    } else {
        for (uint32_t i = 1; i < count; i++) {
            if (merit(&adapters[i], choice) > merit(&adapters[best], choice))
                best = i;
        }
        if (merit(&adapters[best], choice) == WRONG_GPU)
            return FAIL(STATUS_UNAVAILABLE, "Vulkan does not see %s", choice->name);
    }
    *out = adapters[best];
    if (out->lacks)
        return FAIL(STATUS_UNAVAILABLE, "%s lacks %s", out->properties.deviceName, out->lacks);
    return STATUS_OK;
}

enum status adapter_list(VkInstance instance, struct adapter out[MAX_ADAPTERS], uint32_t *count)
{
    VkPhysicalDevice handles[MAX_ADAPTERS];
    *count = MAX_ADAPTERS;
    const VkResult result = vkEnumeratePhysicalDevices(instance, count, handles);
    // The loader fails this way when every installed driver finds no hardware.
    if (result == VK_ERROR_INITIALIZATION_FAILED || *count == 0)
        return FAIL(STATUS_UNAVAILABLE, "Vulkan finds no device. %s", graphics_driver_advice());
    if (result != VK_INCOMPLETE)
        TRY(vk_check("vkEnumeratePhysicalDevices", result));

    for (uint32_t i = 0; i < *count; i++)
        TRY(inspect(handles[i], &out[i]));
    return STATUS_OK;
}

enum status adapter_choose(VkInstance instance, const struct adapter_choice *choice,
                           struct adapter *out)
{
    struct adapter adapters[MAX_ADAPTERS];
    uint32_t count = 0;
    TRY(adapter_list(instance, adapters, &count));
    return pick(adapters, count, choice, out);
}

bool adapter_can_export_image(const struct adapter *adapter, VkFormat format,
                              VkImageUsageFlags usage)
{
    const VkPhysicalDeviceExternalImageFormatInfo handle = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = gpu_platform.memory_type,
    };
    const VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &handle,
        .format = format,
        .type = VK_IMAGE_TYPE_2D,
        .usage = usage,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 answer = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                       .pNext = &external};
    return adapter->has_memory_export &&
           vkGetPhysicalDeviceImageFormatProperties2(adapter->handle, &query, &answer) ==
               VK_SUCCESS &&
           external.externalMemoryProperties.externalMemoryFeatures &
               VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

bool adapter_can_export_semaphore(const struct adapter *adapter, VkSemaphoreType type)
{
    const VkSemaphoreTypeCreateInfo kind = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = type,
    };
    const VkPhysicalDeviceExternalSemaphoreInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &kind,
        .handleType = gpu_platform.semaphore_type,
    };
    VkExternalSemaphoreProperties answer = {.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(adapter->handle, &query, &answer);
    return adapter->has_semaphore_export &&
           answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}
