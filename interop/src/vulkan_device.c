// What a caller needs before it has a VkDevice.
#include <baton/external.h>

#include "context.h"
#include "error.h"
#include "platform.h"

#define MAX_DEVICES 64

baton_result baton_vulkan_find_device(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                      VkInstance instance, CUdevice device, VkPhysicalDevice *out)
{
    BATON_BEGIN(NULL, out, get_instance_proc_addr && instance);
    baton_context drivers = {
        .params = {.get_instance_proc_addr = get_instance_proc_addr, .instance = instance},
    };
    int cuda_count = 0;
    CUuuid wanted;
    BATON_TRY(baton_vulkan_driver_load_instance(&drivers));
    BATON_TRY(baton_cuda_driver_load(&drivers));
    BATON_TRY(BATON_CU(&drivers, cuDeviceGetCount, &cuda_count));
    if (device < 0 || device >= cuda_count)
        return BATON_FAIL(NULL, BATON_ERROR_NO_DEVICE, "CUDA has no device %d", device);
    BATON_TRY(BATON_CU(&drivers, cuDeviceGetUuid, &wanted, device));

    VkPhysicalDevice candidates[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    const VkResult listed = drivers.vk.vkEnumeratePhysicalDevices(instance, &count, candidates);
    if (listed != VK_INCOMPLETE)
        BATON_TRY(baton_vulkan_check(NULL, "vkEnumeratePhysicalDevices", listed));
    for (uint32_t i = 0; i < count; i++) {
        if (!memcmp(baton_vulkan_identify(&drivers, candidates[i]).uuid, wanted.bytes,
                    VK_UUID_SIZE)) {
            *out = candidates[i];
            return BATON_OK;
        }
    }
    return BATON_FAIL(
        NULL, BATON_ERROR_NO_DEVICE,
        "Vulkan does not see CUDA's device %d: NVIDIA's Vulkan driver may be missing, "
        "as it often is in a container",
        device);
}

const char *const *baton_vulkan_device_extensions(uint32_t *count)
{
    *count = BATON_EXTENSION_COUNT;
    return baton_platform.extensions;
}

void baton_vulkan_enable_features(VkPhysicalDeviceVulkan12Features *features12,
                                  VkPhysicalDeviceVulkan13Features *features13)
{
    if (features12)
        features12->timelineSemaphore = VK_TRUE;
    if (features13)
        features13->synchronization2 = VK_TRUE;
}

VkExternalMemoryHandleTypeFlagBits baton_vulkan_memory_handle_type(void)
{
    return baton_platform.memory_type;
}
