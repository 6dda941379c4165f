// The entry points, and the devices: lavapipe's, presented as the GPUs that the CUDA half has.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "stand_in/vulkan/vulkan_half.h"

#include <vulkan/vk_icd.h>

#define EXPORTED __attribute__((visibility("default")))
#define MAX_EXTENSIONS 256

static const char *const added_extensions[] = {
    VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
    VK_NVX_BINARY_IMPORT_EXTENSION_NAME,
    VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME,
};
#define ADDED_COUNT COUNT_OF(added_extensions)

struct device the_device;

// An instance of lavapipe has one device, so a second GPU takes a second.
static VkInstance instances[2];
static VkPhysicalDevice gpus[2];
static uint32_t asked_version;

static any_function lavapipe_symbol(const char *name)
{
    void *library = dlopen(LAVAPIPE_LIBRARY, RTLD_NOW);
    DEMAND(library, "lavapipe is missing");
    return (union address){.data = dlsym(library, name)}.function;
}

static PFN_vkVoidFunction lavapipe_lookup(VkInstance instance, const char *name)
{
    static PFN_vkGetInstanceProcAddr look_up;
    if (!look_up)
        look_up = (PFN_vkGetInstanceProcAddr)lavapipe_symbol("vk_icdGetInstanceProcAddr");
    return look_up(instance, name);
}

PFN_vkVoidFunction lavapipe_function(const char *name)
{
    return lavapipe_lookup(instances[0], name);
}

void *chained(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return (void *)link;
}

// Instances and their GPUs ------------------------------------------------------------------------

static VkResult create_instance(const VkInstanceCreateInfo *info, void *allocator, VkInstance *out)
{
    DEMAND(!instances[0], "there is room for one instance at a time");
    // Whatever the caller asks for, the stand-in itself needs Vulkan 1.3.
    asked_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
    VkInstanceCreateInfo own = *info;
    own.pApplicationInfo =
        &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    for (int gpu = 0; gpu < gpu_count(); gpu++) {
        const VkResult result = ((PFN_vkCreateInstance)lavapipe_lookup(NULL, "vkCreateInstance"))(
            &own, allocator, &instances[gpu]);
        if (result != VK_SUCCESS)
            return result;
        MUST(vkEnumeratePhysicalDevices, instances[gpu], &(uint32_t){1}, &gpus[gpu]);
    }
    *out = instances[0];
    return VK_SUCCESS;
}

static void destroy_instance(void)
{
    DEMAND(!the_device.handle, "the device must be destroyed first");
    for (int gpu = gpu_count() - 1; gpu >= 0; gpu--) {
        LAVAPIPE(vkDestroyInstance, instances[gpu], NULL);
        instances[gpu] = NULL;
    }
}

// Vulkan's way to give a list.
static VkResult give(const void *all, size_t count, size_t size, uint32_t *room, void *out)
{
    if (!out || *room > count)
        *room = (uint32_t)count;
    if (out)
        memcpy(out, all, *room * size);
    return *room < count ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult list_gpus(VkInstance instance, uint32_t *count, VkPhysicalDevice *out)
{
    (void)instance;
    return give(gpus, (size_t)gpu_count(), sizeof *gpus, count, out);
}

static void describe(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *out)
{
    LAVAPIPE(vkGetPhysicalDeviceProperties, gpu, out);
    out->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    snprintf(out->deviceName, sizeof out->deviceName, "Stand-in");
}

static void describe_fully(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *out)
{
    LAVAPIPE(vkGetPhysicalDeviceProperties2, gpu, out);
    describe(gpu, &out->properties);
    VkPhysicalDeviceIDProperties *ids =
        chained(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    VkPhysicalDeviceVulkan11Properties *core =
        chained(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    if (ids)
        gpu_uuid(gpu != gpus[0], ids->deviceUUID);
    if (core)
        gpu_uuid(gpu != gpus[0], core->deviceUUID);
}

static size_t index_among_added(const char *extension)
{
    size_t i = 0;
    while (i < ADDED_COUNT && strcmp(extension, added_extensions[i]) != 0)
        i++;
    return i;
}

static VkResult list_extensions(VkPhysicalDevice gpu, const char *layer, uint32_t *count,
                                VkExtensionProperties *out)
{
    VkExtensionProperties all[MAX_EXTENSIONS] = {0};
    uint32_t own_count = MAX_EXTENSIONS - ADDED_COUNT;
    MUST(vkEnumerateDeviceExtensionProperties, gpu, layer, &own_count, all + ADDED_COUNT);
    for (size_t i = 0; i < ADDED_COUNT; i++) {
        snprintf(all[i].extensionName, sizeof all[i].extensionName, "%s", added_extensions[i]);
        all[i].specVersion = 1;
    }
    size_t total = ADDED_COUNT;
    for (size_t i = ADDED_COUNT; i < ADDED_COUNT + own_count; i++) {
        if (index_among_added(all[i].extensionName) == ADDED_COUNT)
            all[total++] = all[i];
    }
    return give(all, total, sizeof *all, count, out);
}

// The device --------------------------------------------------------------------------------------

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, void *allocator,
                              VkDevice *out)
{
    DEMAND(!the_device.handle, "there is room for one device at a time");
    bool is_enabled[ADDED_COUNT + 1] = {0};
    const char *extensions[MAX_EXTENSIONS];
    VkDeviceCreateInfo own = *info;
    own.ppEnabledExtensionNames = extensions;
    own.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const size_t index = index_among_added(info->ppEnabledExtensionNames[i]);
        is_enabled[index] = true;
        if (index == ADDED_COUNT)
            extensions[own.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    }
    MUST(vkCreateDevice, gpu, &own, allocator, out);
    the_device = (struct device){*out, gpu != gpus[0], .shares_semaphores = is_enabled[0],
                                 .runs_kernels = is_enabled[1] && is_enabled[2]};
    agent_open(&the_device.queue);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice device)
{
    DEMAND(!OBJECT_AFTER(memory, NULL) || !minds_leaks(), "its memory must be freed first");
    forget_commands();
    forget_timelines();
    agent_close(&the_device.queue);
    LAVAPIPE(vkDestroyDevice, device, NULL);
    the_device = (struct device){0};
}

// Looking functions up ----------------------------------------------------------------------------

static const struct entry device_entries[] = {
    ENTRY("vkCreateInstance", create_instance),
    ENTRY("vkDestroyInstance", destroy_instance),
    ENTRY("vkEnumeratePhysicalDevices", list_gpus),
    ENTRY("vkGetPhysicalDeviceProperties", describe),
    ENTRY("vkGetPhysicalDeviceProperties2", describe_fully),
    ENTRY("vkEnumerateDeviceExtensionProperties", list_extensions),
    ENTRY("vkCreateDevice", create_device),
    ENTRY("vkDestroyDevice", destroy_device),
    {0},
};

static const struct entry *const tables[] = {
    device_entries, resource_entries, semaphore_entries, queue_entries,
    fence_entries,  kernel_entries,   display_entries,   NULL,
};

// A function that has become core keeps its extension's name too.
static any_function find_entry(const char *name)
{
    char core[128];
    const char *suffix = strstr(name, "KHR");
    snprintf(core, sizeof core, "%.*s", suffix ? (int)(suffix - name) : 0, name);
    return entry_find(tables, name) ? entry_find(tables, name) : entry_find(tables, core);
}

// Of those that a test could take for granted.
static bool is_too_new(const char *name)
{
    if (!strcmp(name, "vkWaitSemaphores"))
        return asked_version < VK_API_VERSION_1_2;
    return asked_version < VK_API_VERSION_1_3 &&
           (!strcmp(name, "vkQueueSubmit2") || !strcmp(name, "vkCmdPipelineBarrier2") ||
            !strcmp(name, "vkGetDeviceImageMemoryRequirements"));
}

// As on any driver, a function is there only if its version or its extension is enabled.
static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name)
{
    const PFN_vkVoidFunction own =
        is_too_new(name) ? NULL : LAVAPIPE(vkGetDeviceProcAddr, device, name);
    const bool is_there = strstr(name, "SemaphoreFdKHR") ? the_device.shares_semaphores
                          : strstr(name, "NVX")          ? the_device.runs_kernels
                                                         : own != NULL;
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)get_device_function;
    return is_there && find_entry(name) ? find_entry(name) : own;
}

EXPORTED PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    if (!strcmp(pName, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)get_device_function;
    return find_entry(pName) ? find_entry(pName) : lavapipe_lookup(instance, pName);
}

// Later versions let the loader look these three up in another way.
EXPORTED VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    *pVersion = *pVersion < 5 ? *pVersion : 5;
    return ((PFN_vk_icdNegotiateLoaderICDInterfaceVersion)lavapipe_symbol(__func__))(pVersion);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header has a typo.
EXPORTED PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *pName)
{
    return ((PFN_vk_icdGetPhysicalDeviceProcAddr)lavapipe_symbol(__func__))(instance, pName);
}
