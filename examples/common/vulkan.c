#include "vulkan.h"

#define MAX_QUEUE_FAMILIES 16

// Finds a family that is specialised for `kind`: one for transfers cannot compute, and one for
// compute cannot draw. The more general kinds of work have the lower bits.
static uint32_t find_family(VkPhysicalDevice device, VkQueueFlagBits kind)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & (2 * kind - 1)) == kind)
            return i;
    }
    STOP(3, "the GPU has no such queue");
}

static void create_pool(struct vulkan *vulkan)
{
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = vulkan->queue_family,
    };
    VK(vkCreateCommandPool(vulkan->device, &pool, NULL, &vulkan->pool));
}

struct vulkan vulkan_open(void)
{
    return vulkan_open_with(VK_QUEUE_GRAPHICS_BIT, NULL, 0);
}

struct vulkan vulkan_open_with(VkQueueFlagBits queue_kind, const char *const *extensions,
                               uint32_t extension_count)
{
    struct vulkan vulkan = {0};
    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo =
            &(VkApplicationInfo){
                .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                .apiVersion = VK_API_VERSION_1_3,
            },
    };
    VK(vkCreateInstance(&instance, NULL, &vulkan.instance));
    BATON(baton_vulkan_find_device(vkGetInstanceProcAddr, vulkan.instance, 0,
                                   &vulkan.physical_device));
    vulkan.queue_family = find_family(vulkan.physical_device, queue_kind);

    const VkPhysicalDeviceVulkan13Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
    };
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = vulkan.queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    baton_device_room room;
    BATON(baton_vulkan_add_to_device(&device, &room));
    VK(vkCreateDevice(vulkan.physical_device, &device, NULL, &vulkan.device));
    vkGetDeviceQueue(vulkan.device, vulkan.queue_family, 0, &vulkan.queue);
    create_pool(&vulkan);
    return vulkan;
}

void vulkan_close(struct vulkan *vulkan)
{
    vkDestroyCommandPool(vulkan->device, vulkan->pool, NULL);
    vkDestroyDevice(vulkan->device, NULL);
    vkDestroyInstance(vulkan->instance, NULL);
}

baton_context_params vulkan_context_params(const struct vulkan *vulkan)
{
    return (baton_context_params){
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = vulkan->instance,
        .physical_device = vulkan->physical_device,
        .device = vulkan->device,
    };
}

VkCommandBuffer vulkan_begin(const struct vulkan *vulkan)
{
    const VkCommandBufferAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = vulkan->pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(vulkan->device, &allocate, &commands));
    VK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void vulkan_submit(const struct vulkan *vulkan, VkCommandBuffer commands,
                   const VkSemaphoreSubmitInfo *wait, const VkSemaphoreSubmitInfo *signal)
{
    const VkCommandBufferSubmitInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands,
    };
    const VkSubmitInfo2 submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = wait != NULL,
        .pWaitSemaphoreInfos = wait,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
        .signalSemaphoreInfoCount = signal != NULL,
        .pSignalSemaphoreInfos = signal,
    };
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit2(vulkan->queue, 1, &submit, VK_NULL_HANDLE));
}

void vulkan_finish(struct vulkan *vulkan)
{
    VK(vkQueueWaitIdle(vulkan->queue));
    vkDestroyCommandPool(vulkan->device, vulkan->pool, NULL);
    create_pool(vulkan);
}

uint32_t vulkan_memory_type(const struct vulkan *vulkan, uint32_t allowed,
                            VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(vulkan->physical_device, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }
    STOP(1, "no memory type has the properties 0x%x", wanted);
}

VkShaderModule vulkan_shader(const struct vulkan *vulkan, const uint32_t *code, size_t bytes)
{
    const VkShaderModuleCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = bytes,
        .pCode = code,
    };
    VkShaderModule shader;
    VK(vkCreateShaderModule(vulkan->device, &create, NULL, &shader));
    return shader;
}

VkImageView vulkan_view(const struct vulkan *vulkan, VkImage image, VkFormat format)
{
    const VkImageViewCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VkImageView view;
    VK(vkCreateImageView(vulkan->device, &create, NULL, &view));
    return view;
}

struct host_buffer host_buffer_create(const struct vulkan *vulkan, VkDeviceSize bytes)
{
    struct host_buffer buffer = {0};
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VK(vkCreateBuffer(vulkan->device, &create, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vulkan->device, buffer.handle, &needs);
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = vulkan_memory_type(vulkan, needs.memoryTypeBits,
                                              VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                                  VK_MEMORY_PROPERTY_HOST_CACHED_BIT),
    };
    VK(vkAllocateMemory(vulkan->device, &allocate, NULL, &buffer.memory));
    VK(vkBindBufferMemory(vulkan->device, buffer.handle, buffer.memory, 0));
    VK(vkMapMemory(vulkan->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
    return buffer;
}

void host_buffer_destroy(const struct vulkan *vulkan, struct host_buffer *buffer)
{
    vkDestroyBuffer(vulkan->device, buffer->handle, NULL);
    vkFreeMemory(vulkan->device, buffer->memory, NULL);
}

void record_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void record_discard(VkCommandBuffer commands, VkImage image)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy whole_image(VkExtent2D size)
{
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {size.width, size.height, 1},
    };
}

void record_upload(VkCommandBuffer commands, const struct host_buffer *from, VkImage to,
                   VkExtent2D size)
{
    const VkBufferImageCopy region = whole_image(size);
    record_discard(commands, to);
    vkCmdCopyBufferToImage(commands, from->handle, to, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void record_download(VkCommandBuffer commands, VkImage from, const struct host_buffer *to,
                     VkExtent2D size)
{
    const VkBufferImageCopy region = whole_image(size);
    record_barrier(commands);
    vkCmdCopyImageToBuffer(commands, from, VK_IMAGE_LAYOUT_GENERAL, to->handle, 1, &region);
    record_barrier(commands);
}
