// One image goes from Vulkan to CUDA and back, with no library: every call, in order, for Linux.
//
// Look at the comments that begin "Interop". The rest is what any Vulkan program has.
#include <string.h>

#include <vulkan/vulkan.h>

#include "invert.h"

#define MAX_LISTED 16
#define IMAGE_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define IMAGE_USAGE \
    (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

static const VkSemaphoreTypeCreateInfo timeline_type = {
    .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
    .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
};

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static uint32_t queue_family;
static VkQueue queue;
static VkCommandPool pool;
static cudaStream_t stream;

static VkBuffer staging;
static VkDeviceMemory staging_memory;
static uint8_t *pixels;

// What is shared, as each API names it.
static VkImage image;
static VkDeviceMemory image_memory;
static VkSemaphore timeline;
static cudaExternalMemory_t imported_memory;
static cudaMipmappedArray_t mapping;
static cudaSurfaceObject_t surface;
static cudaExternalSemaphore_t imported_timeline;

// Interop: the APIs number GPUs differently, so they are matched by UUID.
static void find_gpu(void)
{
    struct cudaDeviceProp cuda_gpu;
    CUDA(cudaGetDeviceProperties(&cuda_gpu, 0));

    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    const VkInstanceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VK(vkCreateInstance(&create, NULL, &instance));

    VkPhysicalDevice candidates[MAX_LISTED];
    uint32_t count = MAX_LISTED;
    VK(vkEnumeratePhysicalDevices(instance, &count, candidates));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties ids = {.sType =
                                                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
        VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
            .pNext = &ids,
        };
        vkGetPhysicalDeviceProperties2(candidates[i], &properties);
        if (!memcmp(ids.deviceUUID, cuda_gpu.uuid.bytes, VK_UUID_SIZE))
            physical_device = candidates[i];
    }
    if (!physical_device)
        STOP(3, "Vulkan does not see %s", cuda_gpu.name);
}

// Interop: whether an image can be exported depends on its format, tiling and usage. The answer may
// also demand a dedicated allocation, which this image has anyway.
static void check_image_support(void)
{
    const VkPhysicalDeviceExternalImageFormatInfo handle = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &handle,
        .format = IMAGE_FORMAT,
        .type = VK_IMAGE_TYPE_2D,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = IMAGE_USAGE,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES,
    };
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = &external,
    };
    const VkResult result =
        vkGetPhysicalDeviceImageFormatProperties2(physical_device, &query, &answer);
    if (result != VK_SUCCESS)
        STOP(3, "the query about the image failed: VkResult %d", result);
    if (!(external.externalMemoryProperties.externalMemoryFeatures &
          VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        STOP(3, "Vulkan cannot export the image");
}

// Interop: ask both APIs. Without the semaphore's type, Vulkan would answer for a binary one.
static void check_timeline_support(void)
{
    const VkPhysicalDeviceExternalSemaphoreInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &timeline_type,
        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    VkExternalSemaphoreProperties answer = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES,
    };
    vkGetPhysicalDeviceExternalSemaphoreProperties(physical_device, &query, &answer);
    if (!(answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT))
        STOP(3, "Vulkan cannot export a timeline semaphore");

    int can_import = 0;
    CUDA(cudaDeviceGetAttribute(&can_import, cudaDevAttrTimelineSemaphoreInteropSupported, 0));
    if (!can_import)
        STOP(3, "CUDA cannot import a timeline semaphore");
}

static void create_device(void)
{
    VkQueueFamilyProperties families[MAX_LISTED];
    uint32_t count = MAX_LISTED;
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    while (queue_family + 1 < count && !(families[queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        queue_family++;

    // Interop: two extensions, and timeline semaphores.
    const char *const extensions[] = {"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd"};
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE,
    };
    const VkDeviceQueueCreateInfo one_queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &one_queue,
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = extensions,
    };
    VK(vkCreateDevice(physical_device, &create, NULL, &device));
    vkGetDeviceQueue(device, queue_family, 0, &queue);

    const VkCommandPoolCreateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = queue_family,
    };
    VK(vkCreateCommandPool(device, &commands, NULL, &pool));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags wanted,
                               const void *next)
{
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &types);
    for (uint32_t i = 0; i < types.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (types.memoryTypes[i].propertyFlags & wanted) != wanted)
            continue;
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size,
                                           i};
        VkDeviceMemory memory;
        VK(vkAllocateMemory(device, &info, NULL, &memory));
        return memory;
    }
    STOP(1, "no memory type has the properties 0x%x", wanted);
}

static void create_staging(void)
{
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = IMAGE_BYTES,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(device, &create, NULL, &staging));
    vkGetBufferMemoryRequirements(device, staging, &needs);
    staging_memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, NULL);
    VK(vkBindBufferMemory(device, staging, staging_memory, 0));
    VK(vkMapMemory(device, staging_memory, 0, VK_WHOLE_SIZE, 0, (void **)&pixels));
}

// Returns the size of its memory.
static VkDeviceSize create_image(void)
{
    // Interop: the handle type is named on the image, and again on its memory.
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = IMAGE_FORMAT,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = IMAGE_USAGE,
    };
    VkMemoryRequirements needs;
    VK(vkCreateImage(device, &create, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needs);

    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .image = image,
    };
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = &dedicated,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    image_memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &export);
    VK(vkBindImageMemory(device, image, image_memory, 0));
    return needs.size;
}

static void import_image(VkDeviceSize memory_size)
{
    // Interop: the size is the allocation's, not width * height * 4, and CUDA must be told that it
    // is dedicated. The import takes the fd, so it is never closed here.
    struct cudaExternalMemoryHandleDesc import = {
        .type = cudaExternalMemoryHandleTypeOpaqueFd,
        .size = memory_size,
        .flags = cudaExternalMemoryDedicated,
    };
    const VkMemoryGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = image_memory,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const PFN_vkGetMemoryFdKHR get_fd =
        (PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(device, "vkGetMemoryFdKHR");
    VK(get_fd(device, &export, &import.handle.fd));
    CUDA(cudaImportExternalMemory(&imported_memory, &import));

    // Interop: this must mirror the VkImageCreateInfo, and nothing checks that it does. A depth of
    // 0 means 2D. An image that is a colour attachment also needs cudaArrayColorAttachment.
    const struct cudaExternalMemoryMipmappedArrayDesc layout = {
        .formatDesc = {8, 8, 8, 8, cudaChannelFormatKindUnsigned},
        .extent = {WIDTH, HEIGHT, 0},
        .flags = cudaArraySurfaceLoadStore,
        .numLevels = 1,
    };
    struct cudaResourceDesc level = {.resType = cudaResourceTypeArray};
    CUDA(cudaExternalMemoryGetMappedMipmappedArray(&mapping, imported_memory, &layout));
    CUDA(cudaGetMipmappedArrayLevel(&level.res.array.array, mapping, 0));
    CUDA(cudaCreateSurfaceObject(&surface, &level));
}

static void share_timeline(void)
{
    const VkExportSemaphoreCreateInfo exportable = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .pNext = &timeline_type,
        .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkSemaphoreCreateInfo create = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exportable, 0};
    VK(vkCreateSemaphore(device, &create, NULL, &timeline));

    // Interop: Vulkan has one handle type for both kinds of semaphore, and CUDA one for each.
    struct cudaExternalSemaphoreHandleDesc import = {
        .type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd,
    };
    const VkSemaphoreGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = timeline,
        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const PFN_vkGetSemaphoreFdKHR get_fd =
        (PFN_vkGetSemaphoreFdKHR)vkGetDeviceProcAddr(device, "vkGetSemaphoreFdKHR");
    VK(get_fd(device, &export, &import.handle.fd));
    CUDA(cudaImportExternalSemaphore(&imported_timeline, &import));
}

static VkCommandBuffer begin_commands(void)
{
    const VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(device, &one, &commands));
    VK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

// Moves the image from one queue family to another, and into the GENERAL layout, which is the
// convention for sharing.
static void record_image_barrier(VkCommandBuffer commands, VkImageLayout layout, uint32_t from,
                                 uint32_t to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = layout,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = from,
        .dstQueueFamilyIndex = to,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

// A value of 0 is no wait, or no signal.
static void submit(VkCommandBuffer commands, uint64_t wait, uint64_t signal)
{
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = wait > 0,
        .pWaitSemaphoreValues = &wait,
        .signalSemaphoreValueCount = signal > 0,
        .pSignalSemaphoreValues = &signal,
    };
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = wait > 0,
        .pWaitSemaphores = &timeline,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = signal > 0,
        .pSignalSemaphores = &timeline,
    };
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

static void round_trip(void)
{
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    const VkBufferImageCopy all = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {WIDTH, HEIGHT, 1},
    };

    // Interop: Vulkan releases to the external queue family, and signals 1. Without the release the
    // contents are undefined, though many GPUs would not show it.
    VkCommandBuffer before = begin_commands();
    record_image_barrier(before, VK_IMAGE_LAYOUT_UNDEFINED, queue_family, queue_family);
    vkCmdCopyBufferToImage(before, staging, image, general, 1, &all);
    record_image_barrier(before, general, queue_family, VK_QUEUE_FAMILY_EXTERNAL);
    submit(before, 0, 1);

    // Interop: CUDA waits for 1, and signals 2. Each signal is submitted before its wait.
    const struct cudaExternalSemaphoreWaitParams wait = {.params.fence.value = 1};
    const struct cudaExternalSemaphoreSignalParams signal = {.params.fence.value = 2};
    CUDA(cudaWaitExternalSemaphoresAsync(&imported_timeline, &wait, 1, stream));
    CUDA(launch_invert(surface, stream));
    CUDA(cudaSignalExternalSemaphoresAsync(&imported_timeline, &signal, 1, stream));

    // Interop: Vulkan waits for 2, and acquires. From layout UNDEFINED, it could drop CUDA's work.
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer after = begin_commands();
    record_image_barrier(after, general, VK_QUEUE_FAMILY_EXTERNAL, queue_family);
    vkCmdCopyImageToBuffer(after, image, general, staging, 1, &all);
    vkCmdPipelineBarrier(after, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    submit(after, 2, 0);

    CUDA(cudaStreamSynchronize(stream));
    VK(vkQueueWaitIdle(queue));
}

// Interop: once both APIs are idle, destroy each object before the one that it was made from.
// Destroying an import does not free what was mapped from it.
static void tear_down(void)
{
    CUDA(cudaDestroySurfaceObject(surface));
    CUDA(cudaFreeMipmappedArray(mapping));
    CUDA(cudaDestroyExternalMemory(imported_memory));
    CUDA(cudaDestroyExternalSemaphore(imported_timeline));
    CUDA(cudaStreamDestroy(stream));
    vkDestroySemaphore(device, timeline, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, image_memory, NULL);
    vkDestroyBuffer(device, staging, NULL);
    vkFreeMemory(device, staging_memory, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(void)
{
    find_gpu();
    check_image_support();
    check_timeline_support();
    create_device();
    create_staging();
    import_image(create_image());
    share_timeline();
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA(load_invert());

    write_pattern(pixels, 0);
    round_trip();
    check_inverted(pixels, 0);

    tear_down();
    puts("raw: every byte is right");
    return 0;
}
