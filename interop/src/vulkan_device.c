// What a caller needs before it has a VkDevice.
#include <baton/external.h>

#include "context.h"
#include "error.h"
#include "platform.h"

#define MAX_DEVICES 64
#define MAX_EXTENSIONS 600

// What a baton_device_room holds.
typedef struct additions {
    VkPhysicalDeviceVulkan12Features features12; // Either this or `timeline` is used.
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline;
    const char *extensions[MAX_EXTENSIONS];
} additions;

_Static_assert(sizeof(additions) <= sizeof(baton_device_room), "the room is too small");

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
    if (count > 0)
        BATON_TRY(baton_vulkan_check_instance(&drivers, candidates[0]));
    return BATON_FAIL(
        NULL, BATON_ERROR_NO_DEVICE,
        "Vulkan does not see CUDA's device %d: NVIDIA's Vulkan driver may be missing, "
        "as it often is in a container",
        device);
}

static void add_extension(VkDeviceCreateInfo *create, additions *room, const char *name)
{
    for (uint32_t i = 0; i < create->enabledExtensionCount; i++) {
        if (!strcmp(room->extensions[i], name))
            return;
    }
    room->extensions[create->enabledExtensionCount++] = name;
}

// Two structs hold timelineSemaphore, and a chain may have only one of them, so the caller's is
// reused. The chain's first struct may be const, so it is copied. A later one is changed in place,
// since a feature struct's pNext points to writable memory.
static void add_timeline_feature(VkDeviceCreateInfo *create, additions *room)
{
    for (VkBaseOutStructure *link = (VkBaseOutStructure *)create->pNext; link; link = link->pNext) {
        const bool is_first = link == create->pNext;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
            VkPhysicalDeviceVulkan12Features *features = (void *)link;
            if (is_first)
                create->pNext = features = memmove(&room->features12, link, sizeof *features);
            features->timelineSemaphore = VK_TRUE;
            return;
        }
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES) {
            VkPhysicalDeviceTimelineSemaphoreFeatures *features = (void *)link;
            if (is_first)
                create->pNext = features = memmove(&room->timeline, link, sizeof *features);
            features->timelineSemaphore = VK_TRUE;
            return;
        }
    }
    room->timeline = (VkPhysicalDeviceTimelineSemaphoreFeatures){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, (void *)create->pNext,
        VK_TRUE};
    create->pNext = &room->timeline;
}

baton_result baton_vulkan_add_to_device(VkDeviceCreateInfo *create, baton_device_room *room)
{
    if (!create || !room)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "create and room must not be NULL");
    if (create->enabledExtensionCount >= MAX_EXTENSIONS - BATON_EXTENSION_COUNT)
        return BATON_FAIL(NULL, BATON_ERROR_UNSUPPORTED, "there is room for %d extensions",
                          MAX_EXTENSIONS);

    additions *own = (additions *)room;
    for (uint32_t i = 0; i < create->enabledExtensionCount; i++)
        own->extensions[i] = create->ppEnabledExtensionNames[i];
    create->ppEnabledExtensionNames = own->extensions;
    for (int i = 0; i < BATON_EXTENSION_COUNT; i++)
        add_extension(create, own, baton_platform.extensions[i]);
    add_extension(create, own, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME);
    add_timeline_feature(create, own);
    return BATON_OK;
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
