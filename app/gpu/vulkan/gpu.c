#include "gpu/vulkan/gpu.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/watchdog.h"
#include "gpu/platform.h"

#define MAX_EXTENSIONS 16
#define LONGEST_SPIN_US 1e3

static enum status create_device(struct gpu *gpu)
{
    const struct adapter *adapter = &gpu->adapter;
    const char *extensions[MAX_EXTENSIONS] = {REQUIRED_EXTENSIONS};
    uint32_t extension_count = COUNT_OF(((const char *[]){REQUIRED_EXTENSIONS}));
    if (gpu->can_make_swapchain)
        extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (adapter->has_calibrated_timestamps)
        extensions[extension_count++] = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME;
    // Interop needs these two extensions, timeline semaphores and synchronization2.
    if (adapter->has_memory_export)
        extensions[extension_count++] = gpu_platform.memory_extension;
    if (adapter->has_semaphore_export)
        extensions[extension_count++] = gpu_platform.semaphore_extension;

    // The copy path uses host import if it is there. The inline path needs both NVX extensions.
    if (adapter->has_host_import)
        extensions[extension_count++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    if (gpu->can_run_kernels) {
        extensions[extension_count++] = VK_NVX_BINARY_IMPORT_EXTENSION_NAME;
        extensions[extension_count++] = VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME;
    }

    VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic_state = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT,
        .extendedDynamicState = VK_TRUE,
    };
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &dynamic_state,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
    };
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features13,
        .timelineSemaphore = VK_TRUE,
        .hostQueryReset = VK_TRUE,
        .bufferDeviceAddress = gpu->can_run_kernels,
    };
    const VkPhysicalDeviceFeatures features = {.shaderClipDistance = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = adapter->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &features,
    };
    TRY(VK_CREATE(vkCreateDevice, adapter->handle, &create, &gpu->device));
    vkGetDeviceQueue(gpu->device, adapter->queue_family, 0, &gpu->queue);
    return STATUS_OK;
}

// Only the inline path needs VK_NVX_binary_import, so if enabling it fails, go on without it.
static enum status create_best_device(struct gpu *gpu, const struct adapter_choice *choice)
{
    const char *why = NULL;
    if (!gpu->adapter.has_binary_import)
        why = "only NVIDIA's driver has it";
    else if (!choice->wants_kernels)
        why = "it is enabled only where the inline path is named";
    // The extension is listed even where CUDA's driver cannot start.
    else if (!choice->cuda_index || choice->cuda_index(gpu->adapter.ids.deviceUUID) < 0)
        why = "it needs CUDA's driver, and that GPU is hidden from CUDA";
    gpu->can_run_kernels = !why;
    if (gpu->can_run_kernels && create_device(gpu) == STATUS_OK)
        return STATUS_OK;

    APPEND(gpu->why_no_kernels, "%s", why ? why : failure_take());
    if (!why)
        notice("going on without VK_NVX_binary_import: %s", gpu->why_no_kernels);
    gpu->can_run_kernels = false;
    return create_device(gpu);
}

enum status gpu_require_kernels(const struct gpu *gpu)
{
    return gpu->can_run_kernels ? STATUS_OK
                                : FAIL(STATUS_UNAVAILABLE, "%s lacks VK_NVX_binary_import: %s",
                                       gpu->adapter.properties.deviceName, gpu->why_no_kernels);
}

enum status gpu_create(struct gpu *gpu, const struct instance_params *instance,
                       const struct adapter_choice *choice)
{
    TRY(instance_create(&gpu->instance, instance));
    TRY(adapter_choose(gpu->instance.handle, choice, &gpu->adapter));
    gpu->can_make_swapchain = instance->window_extension_count > 0 && gpu->adapter.has_swapchain;
    TRY(create_best_device(gpu, choice));

    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = gpu->adapter.queue_family,
    };
    TRY(VK_CREATE(vkCreateCommandPool, gpu->device, &pool, &gpu->command_pool));
    return gpu_allocate_commands(gpu, &gpu->setup_commands);
}

void gpu_destroy(struct gpu *gpu)
{
    if (gpu->device) {
        vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    instance_destroy(&gpu->instance);
    *gpu = (struct gpu){0};
}

enum status gpu_create_semaphore(const struct gpu *gpu, VkSemaphoreType type, VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo kind = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = type,
    };
    const VkSemaphoreCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = &kind,
    };
    return VK_CREATE(vkCreateSemaphore, gpu->device, &create, out);
}

// Large work on a software renderer is slow without being stuck.
#define AWAIT(gpu, call) WATCHED_IF(!adapter_is_software(&(gpu)->adapter), call)

static enum status wait_in_slices(VkDevice device, const VkSemaphoreWaitInfo *wait)
{
    // The driver's wait sleeps, and waking takes long enough to leave the GPU idle in a light
    // frame.
    const double spin_until = clock_us() + LONGEST_SPIN_US;
    for (uint64_t reached = 0; clock_us() < spin_until;) {
        TRY(VK(vkGetSemaphoreCounterValue, device, *wait->pSemaphores, &reached));
        if (reached >= *wait->pValues)
            break;
    }
    VkResult result = VK_SUCCESS;
    while ((result = vkWaitSemaphores(device, wait, WAIT_SLICE_NS)) == VK_TIMEOUT)
        TRY(watchdog_probe());
    return vk_check("vkWaitSemaphores", result);
}

enum status gpu_wait(const struct gpu *gpu, VkSemaphore timeline, uint64_t value)
{
    const VkSemaphoreWaitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &timeline,
        .pValues = &value,
    };
    return AWAIT(gpu, wait_in_slices(gpu->device, &wait));
}

void gpu_drain(const struct gpu *gpu)
{
    AWAIT(gpu, VK(vkDeviceWaitIdle, gpu->device));
}

enum status gpu_allocate_commands(const struct gpu *gpu, VkCommandBuffer *out)
{
    const VkCommandBufferAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->command_pool,
        .commandBufferCount = 1,
    };
    return VK(vkAllocateCommandBuffers, gpu->device, &allocate, out);
}

enum status gpu_begin(VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    return VK(vkBeginCommandBuffer, commands, &begin);
}

enum status gpu_submit(const struct gpu *gpu, VkCommandBuffer commands, const struct submit *submit)
{
    TRY(VK(vkEndCommandBuffer, commands));
    return gpu_submit_ended(gpu, commands, submit);
}

enum status gpu_submit_ended(const struct gpu *gpu, VkCommandBuffer commands,
                             const struct submit *submit)
{
    const VkCommandBufferSubmitInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands,
    };
    const VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = submit->wait_count,
        .pWaitSemaphoreInfos = submit->waits,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
        .signalSemaphoreInfoCount = submit->signal_count,
        .pSignalSemaphoreInfos = submit->signals,
    };
    return VK(vkQueueSubmit2KHR, gpu->queue, 1, &info, VK_NULL_HANDLE);
}

enum status gpu_run_setup(const struct gpu *gpu)
{
    TRY(gpu_submit(gpu, gpu->setup_commands, &(struct submit){0}));
    return AWAIT(gpu, VK(vkQueueWaitIdle, gpu->queue));
}
