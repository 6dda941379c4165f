#include "vulkan/resources.h"

#include <string.h>

#include "vulkan/commands.h"

struct memory_request {
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags required, preferred;
    const void *next;
};

static bool find_memory_type(const struct gpu *gpu, uint32_t allowed_types,
                             VkMemoryPropertyFlags flags, uint32_t *out)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->adapter.handle, &memory);
    for (*out = 0; *out < memory.memoryTypeCount; ++*out) {
        if ((allowed_types & 1u << *out) &&
            (memory.memoryTypes[*out].propertyFlags & flags) == flags)
            return true;
    }
    return false;
}

static enum status allocate(const struct gpu *gpu, const struct memory_request *request,
                            VkDeviceMemory *out)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = request->next,
        .allocationSize = request->needs.size,
    };
    const uint32_t types = request->needs.memoryTypeBits;
    if (!find_memory_type(gpu, types, request->required | request->preferred,
                          &info.memoryTypeIndex) &&
        !find_memory_type(gpu, types, request->required, &info.memoryTypeIndex))
        return FAIL(STATUS_UNAVAILABLE, "the GPU has no memory type with flags 0x%x",
                    request->required);
    return VK(vkAllocateMemory, gpu->device, &info, NULL, out);
}

static VkImageAspectFlags aspect_of(VkFormat format)
{
    return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

enum status gpu_create_view(const struct gpu *gpu, VkImage image, VkFormat format, VkImageView *out)
{
    const VkImageViewCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {.aspectMask = aspect_of(format), .levelCount = 1, .layerCount = 1},
    };
    return VK(vkCreateImageView, gpu->device, &create, NULL, out);
}

static enum status back_image(const struct gpu *gpu, bool exportable, struct gpu_image *image)
{
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .pNext = exportable ? &export : NULL,
        .image = image->handle,
    };
    struct memory_request request = {
        .preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        .next = &dedicated,
    };
    vkGetImageMemoryRequirements(gpu->device, image->handle, &request.needs);
    image->memory_size = request.needs.size;
    TRY(allocate(gpu, &request, &image->memory));
    return VK(vkBindImageMemory, gpu->device, image->handle, image->memory, 0);
}

enum status gpu_image_create(const struct gpu *gpu, const struct gpu_image_params *params,
                             struct gpu_image *image)
{
    const uint32_t limit = gpu->adapter.properties.limits.maxImageDimension2D;
    if (params->size.width > limit || params->size.height > limit)
        return FAIL(STATUS_UNAVAILABLE, "%ux%u is beyond this GPU's limit of %u pixels a side",
                    params->size.width, params->size.height, limit);

    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = params->exportable ? &external : NULL,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = params->format,
        .extent = {params->size.width, params->size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = params->samples ? params->samples : VK_SAMPLE_COUNT_1_BIT,
        .usage = params->usage,
    };
    TRY(VK(vkCreateImage, gpu->device, &create, NULL, &image->handle));
    TRY(back_image(gpu, params->exportable, image));
    return gpu_create_view(gpu, image->handle, params->format, &image->view);
}

void gpu_image_destroy(const struct gpu *gpu, struct gpu_image *image)
{
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
    *image = (struct gpu_image){0};
}

enum status gpu_create_sampler(const struct gpu *gpu, VkFilter filter, VkSampler *out)
{
    const VkSamplerCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    return VK(vkCreateSampler, gpu->device, &create, NULL, out);
}

static enum status create_buffer(const struct gpu *gpu, size_t bytes, VkBufferUsageFlags usage,
                                 struct memory_request request, struct gpu_buffer *buffer)
{
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    TRY(VK(vkCreateBuffer, gpu->device, &create, NULL, &buffer->handle));
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &request.needs);
    TRY(allocate(gpu, &request, &buffer->memory));
    return VK(vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0);
}

enum status gpu_host_buffer_create(const struct gpu *gpu, size_t bytes, struct gpu_buffer *buffer)
{
    const struct memory_request request = {
        .required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        .preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT, // Reading uncached memory is very slow.
    };
    TRY(create_buffer(gpu, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, request, buffer));
    return VK(vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

enum status gpu_device_buffer_create(const struct gpu *gpu, size_t bytes, VkBufferUsageFlags usage,
                                     struct gpu_buffer *buffer)
{
    const struct memory_request request = {.preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    return create_buffer(gpu, bytes, usage, request, buffer);
}

void gpu_buffer_destroy(const struct gpu *gpu, struct gpu_buffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (struct gpu_buffer){0};
}

static enum status begin_fill(const struct gpu *gpu, const void *data, size_t bytes,
                              struct gpu_buffer *staging)
{
    TRY(gpu_host_buffer_create(gpu, bytes, staging));
    memcpy(staging->mapped, data, bytes);
    return gpu_begin(gpu->setup_commands);
}

enum status gpu_fill_image(const struct gpu *gpu, VkImage image, struct extent size,
                           const void *pixels, size_t bytes)
{
    struct gpu_buffer staging = {0};
    enum status status = begin_fill(gpu, pixels, bytes, &staging);
    if (status == STATUS_OK) {
        record_upload(gpu->setup_commands, staging.handle, image, size);
        record_transition(gpu->setup_commands, image, USE_COPY_TARGET, USE_SHADER_READ);
        status = gpu_run_setup(gpu);
    }
    gpu_buffer_destroy(gpu, &staging);
    return status;
}

enum status gpu_fill_buffer(const struct gpu *gpu, VkBuffer buffer, const void *data, size_t bytes)
{
    struct gpu_buffer staging = {0};
    enum status status = begin_fill(gpu, data, bytes, &staging);
    if (status == STATUS_OK) {
        vkCmdCopyBuffer(gpu->setup_commands, staging.handle, buffer, 1,
                        &(VkBufferCopy){.size = bytes});
        record_barrier(gpu->setup_commands, USE_COPY_TARGET, USE_ANY);
        status = gpu_run_setup(gpu);
    }
    gpu_buffer_destroy(gpu, &staging);
    return status;
}
