// The entry points, and the devices: lavapipe's, presented as the GPUs that the CUDA half has.
#include <stdio.h>
#include <string.h>

#include "stand_in/vulkan/vulkan_half.h"

#include <vulkan/vk_icd.h>

#define MAX_EXTENSIONS 256

static const char *const added_extensions[] = {
    BY_SYSTEM(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
              VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME),
    VK_NVX_BINARY_IMPORT_EXTENSION_NAME,
    VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME,
#ifdef _WIN32
    VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
#endif
};
#define ADDED_COUNT COUNT_OF(added_extensions)

#define MOST_INSTANCES 4

// Each has room for one device. An instance of lavapipe has one GPU, so a second takes a second.
static struct instance {
    VkInstance lavapipes[2];
    VkPhysicalDevice gpus[2];
    struct device device;
} instances[MOST_INSTANCES];
static uint32_t asked_version; // By the latest.

_Thread_local struct device *this_device;

#define FOR_EACH_INSTANCE(each) \
    for (struct instance * (each) = instances; (each) < instances + MOST_INSTANCES; (each)++)

// By its own handle or a GPU's. NULL gives one that is free.
static struct instance *instance_of(const void *handle)
{
    FOR_EACH_INSTANCE(each)
    {
        if (each->lavapipes[0] == handle ||
            (handle && (each->gpus[0] == handle || each->gpus[1] == handle)))
            return each;
    }
    misuse(__func__, handle ? "the instance does not exist" : "there are too many instances");
}

static int index_of(VkPhysicalDevice gpu)
{
    return gpu != instance_of(gpu)->gpus[0];
}

// The loader starts a device, its queues and its command buffers with the same pointer.
void vulkan_note_call_on(const void *handle)
{
    FOR_EACH_INSTANCE(each)
    {
        if (each->device.handle && *(void **)each->device.handle == *(void *const *)handle)
            this_device = &each->device;
    }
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
    PFN_vkVoidFunction found = NULL;
    FOR_EACH_INSTANCE(each)
    { // Only those for a window have a surface's functions.
        if (each->lavapipes[0] && !found)
            found = lavapipe_lookup(each->lavapipes[0], name);
    }
    return found;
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
    struct instance *instance = instance_of(NULL);
    // Whatever the caller asks for, the stand-in itself needs Vulkan 1.3.
    asked_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
    VkInstanceCreateInfo own = *info;
    own.pApplicationInfo =
        &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    for (int gpu = 0; gpu < gpu_count(); gpu++) {
        const VkResult result = ((PFN_vkCreateInstance)lavapipe_lookup(NULL, "vkCreateInstance"))(
            &own, allocator, &instance->lavapipes[gpu]);
        if (result != VK_SUCCESS)
            return result;
        MUST(vkEnumeratePhysicalDevices, instance->lavapipes[gpu], &(uint32_t){1},
             &instance->gpus[gpu]);
    }
    *out = instance->lavapipes[0];
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle)
{
    struct instance *instance = instance_of(handle);
    DEMAND(!instance->device.handle, "the device must be destroyed first");
    for (int gpu = gpu_count() - 1; gpu >= 0; gpu--)
        LAVAPIPE(vkDestroyInstance, instance->lavapipes[gpu], NULL);
    *instance = (struct instance){0};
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
    return give(instance_of(instance)->gpus, (size_t)gpu_count(), sizeof(VkPhysicalDevice), count,
                out);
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
        gpu_uuid(index_of(gpu), ids->deviceUUID);
    if (core)
        gpu_uuid(index_of(gpu), core->deviceUUID);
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
    this_device = &instance_of(gpu)->device;
    DEMAND(!this_device->handle, "an instance has room for one device");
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
    if (is_enabled[1] && setting("REFUSES_NVX"))
        return VK_ERROR_INITIALIZATION_FAILED;
    MUST(vkCreateDevice, gpu, &own, allocator, out);
    *this_device = (struct device){*out, index_of(gpu), .shares_semaphores = is_enabled[0],
                                   .runs_kernels = is_enabled[1] && is_enabled[2]};
    agent_open(&this_device->queue);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice device)
{
    for (const struct memory *memory = NULL; (memory = OBJECT_AFTER(memory, memory));)
        DEMAND(memory->device != device || !minds_leaks(), "its memory must be freed first");
    forget_commands();
    forget_timelines();
    agent_close(&this_device->queue);
    LAVAPIPE(vkDestroyDevice, device, NULL);
    *this_device = (struct device){0};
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
    vulkan_note_call_on(device);
    const PFN_vkVoidFunction own =
        is_too_new(name) ? NULL : LAVAPIPE(vkGetDeviceProcAddr, device, name);
    const bool is_there = strstr(name, "Semaphore" HANDLE_IN_NAMES) ? this_device->shares_semaphores
                          : strstr(name, "NVX")                     ? this_device->runs_kernels
                                                : own || strstr(name, "MemoryWin32");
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

#ifndef _WIN32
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
#endif
