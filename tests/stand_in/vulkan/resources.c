// Memory, images and buffers. What is shared is given to lavapipe as host memory.
#include "stand_in/vulkan/vulkan_half.h"

#define HANDLE_TYPE                                         \
    BY_SYSTEM(VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, \
              VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT)

// Memory ------------------------------------------------------------------------------------------

static struct hold import(system_handle handle, const struct payload *claim)
{
    const struct hold hold = hold_import(handle);
    const struct payload *payload = hold.payload;
    DEMAND(payload->kind != PAYLOAD_SEMAPHORE && payload->gpu == claim->gpu,
           "the fd is not of this GPU's memory");
    DEMAND(payload->bytes == claim->bytes && payload->is_dedicated == claim->is_dedicated &&
               payload->memory_type == claim->memory_type,
           "an import must be allocated as its export was");
    return hold;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, void *allocator,
                         VkDeviceMemory *out)
{
    if (!budget_take(info->allocationSize))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkExportMemoryAllocateInfo *export =
        chained(info, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    const BY_SYSTEM(VkImportMemoryFdInfoKHR, VkImportMemoryWin32HandleInfoKHR) *from =
        chained(info, BY_SYSTEM(VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                VK_STRUCTURE_TYPE_IMPORT_MEMORY_WIN32_HANDLE_INFO_KHR));
    const struct payload description = {
        .kind = PAYLOAD_VULKAN_MEMORY,
        .gpu = this_device->gpu,
        .bytes = info->allocationSize,
        .is_dedicated = chained(info, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO),
        .memory_type = info->memoryTypeIndex,
    };
    struct memory *memory = OBJECT_NEW(memory, NULL);
    memory->device = device;
    memory->bytes = info->allocationSize;
    memory->is_imported = from;
    if (from)
        memory->hold = import(from->BY_SYSTEM(fd, handle), &description);
    else if (export && export->handleTypes == HANDLE_TYPE)
        memory->hold = hold_create(description);

    VkImportMemoryHostPointerInfoEXT host = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
    };
    VkMemoryAllocateInfo own = *info;
    if (memory->hold.payload) {
        host.pHostPointer = bytes_of(memory->hold.payload);
        own.pNext = &host;
    }
    MUST(vkAllocateMemory, device, &own, allocator, out);
    memory->object.handle = (uintptr_t)*out;
    return VK_SUCCESS;
}

static void check_cuda_has_let_go(const struct memory *memory)
{
    if (!memory->hold.payload || memory->is_imported)
        return;
    DEMAND(memory->hold.payload->cuda_import_count == 0 || !minds_leaks(),
           "CUDA's import of the memory must be destroyed first");
    for (int i = 0; i < PAYLOAD_MAX_PARTS; i++)
        usage_check_is_over(&memory->hold.payload->parts[i].usage);
}

static void free_memory(VkDevice device, VkDeviceMemory handle, void *allocator)
{
    if (!handle)
        return;
    struct memory *memory = OBJECT(memory, handle);
    check_cuda_has_let_go(memory);
    LAVAPIPE(vkFreeMemory, device, handle, allocator);
    budget_return(memory->bytes);
    hold_release(&memory->hold);
    object_free(memory);
}

static VkResult export_memory(VkDevice device,
                              const BY_SYSTEM(VkMemoryGetFdInfoKHR, VkMemoryGetWin32HandleInfoKHR) *
                                  info,
                              system_handle *out)
{
    (void)device;
    struct memory *memory = OBJECT(memory, info->memory);
    DEMAND(!IS_WINDOWS || !memory->was_exported, "an NT handle is exported only once");
    memory->was_exported = true;
    DEMAND(memory->hold.payload && !memory->is_imported, "it was not allocated for export");
    *out = hold_export(&memory->hold);
    return VK_SUCCESS;
}

// Images and buffers ------------------------------------------------------------------------------

struct part *part_under(uintptr_t handle)
{
    const struct resource *resource = OBJECT_IF_ANY(resource, handle);
    struct payload *payload =
        resource && resource->memory ? OBJECT(memory, resource->memory)->hold.payload : NULL;
    return payload ? part_around(payload, resource->offset) : NULL;
}

// Like NVIDIA's driver, it gives layers with any mips the room for all of them.
static VkImageCreateInfo as_laid_out(VkImageCreateInfo image)
{
    while (image.arrayLayers > 1 && image.mipLevels > 1 &&
           (image.extent.width | image.extent.height) >> image.mipLevels)
        image.mipLevels++;
    return image;
}

static struct resource *resource_new(const void *handle, bool is_external)
{
    struct resource *resource = OBJECT_NEW(resource, NULL);
    resource->object.handle = (uintptr_t)handle;
    resource->is_external = is_external;
    return resource;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, void *allocator,
                             VkImage *out)
{
    const VkImageCreateInfo image = as_laid_out(*info);
    MUST(vkCreateImage, device, &image, allocator, out);
    resource_new(*out, chained(info, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO))->image =
        image;
    return VK_SUCCESS;
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, void *allocator,
                              VkBuffer *out)
{
    MUST(vkCreateBuffer, device, info, allocator, out);
    resource_new(*out, chained(info, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO));
    return VK_SUCCESS;
}

// Gives a new part if the memory is this device's to share. An import finds the exporter's parts.
static struct part *note_binding(const void *handle, VkDeviceMemory memory, VkDeviceSize offset,
                                 VkDeviceSize bytes)
{
    struct resource *resource = OBJECT(resource, handle);
    const struct memory *bound = OBJECT(memory, memory);
    DEMAND(resource->is_external || !bound->hold.payload,
           "the handle's type must be named on the image or buffer too");
    resource->memory = (uintptr_t)memory;
    resource->offset = offset;
    return bound->hold.payload && !bound->is_imported
               ? part_claim(bound->hold.payload, offset, bytes)
               : NULL;
}

static VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset)
{
    VkMemoryRequirements needs;
    LAVAPIPE(vkGetBufferMemoryRequirements, device, buffer, &needs);
    note_binding(buffer, memory, offset, needs.size);
    return LAVAPIPE(vkBindBufferMemory, device, buffer, memory, offset);
}

static VkResult bind_image(VkDevice device, VkImage image, VkDeviceMemory memory,
                           VkDeviceSize offset)
{
    VkMemoryRequirements needs;
    LAVAPIPE(vkGetImageMemoryRequirements, device, image, &needs);
    struct part *part = note_binding(image, memory, offset, needs.size);
    if (part) {
        part->image = OBJECT(resource, image)->image;
        part->usage.owner = OWNER_VULKAN;
        const VkFormat format = part->image.format;
        VkImageSubresource level = {.aspectMask = format == VK_FORMAT_D16_UNORM ||
                                                          format == VK_FORMAT_D32_SFLOAT
                                                      ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                      : VK_IMAGE_ASPECT_COLOR_BIT};
        for (; level.mipLevel < part->image.mipLevels; level.mipLevel++)
            LAVAPIPE(vkGetImageSubresourceLayout, device, image, &level,
                     &part->levels[level.mipLevel]);
    }
    return LAVAPIPE(vkBindImageMemory, device, image, memory, offset);
}

static void destroy_image(VkDevice device, VkImage image, void *allocator)
{
    if (image)
        object_free(OBJECT(resource, image));
    LAVAPIPE(vkDestroyImage, device, image, allocator);
}

static void destroy_buffer(VkDevice device, VkBuffer buffer, void *allocator)
{
    if (buffer)
        object_free(OBJECT(resource, buffer));
    LAVAPIPE(vkDestroyBuffer, device, buffer, allocator);
}

#ifdef _WIN32 // Wine's driver says that nothing can be shared.
static const VkExternalMemoryProperties shareable = {VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT |
                                                         VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT,
                                                     HANDLE_TYPE, HANDLE_TYPE};

static VkResult describe_image(VkPhysicalDevice gpu, const VkPhysicalDeviceImageFormatInfo2 *query,
                               VkImageFormatProperties2 *out)
{
    VkPhysicalDeviceImageFormatInfo2 own = *query;
    own.pNext = NULL;
    const VkResult result = LAVAPIPE(vkGetPhysicalDeviceImageFormatProperties2, gpu, &own, out);
    VkExternalImageFormatProperties *external =
        chained(out, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES);
    if (external)
        external->externalMemoryProperties = shareable;
    return result;
}

static void describe_buffer(VkPhysicalDevice gpu, const VkPhysicalDeviceExternalBufferInfo *query,
                            VkExternalBufferProperties *out)
{
    (void)gpu, (void)query;
    out->externalMemoryProperties = shareable;
}
#endif

const struct entry resource_entries[] = {
#ifdef _WIN32
    ENTRY("vkGetPhysicalDeviceImageFormatProperties2", describe_image),
    ENTRY("vkGetPhysicalDeviceExternalBufferProperties", describe_buffer),
#endif
    ENTRY("vkAllocateMemory", allocate),
    ENTRY("vkFreeMemory", free_memory),
    ENTRY("vkGetMemory" HANDLE_IN_NAMES "KHR", export_memory),
    ENTRY("vkCreateImage", create_image),
    ENTRY("vkCreateBuffer", create_buffer),
    ENTRY("vkBindImageMemory", bind_image),
    ENTRY("vkBindBufferMemory", bind_buffer),
    ENTRY("vkDestroyImage", destroy_image),
    ENTRY("vkDestroyBuffer", destroy_buffer),
    {0},
};
