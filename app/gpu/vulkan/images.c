#include "gpu/platform.h"
#include "gpu/vulkan/names.h"
#include "gpu/vulkan/resources.h"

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
    return VK_CREATE(vkCreateImageView, gpu->device, &create, out);
}

static enum status back_image(const struct gpu *gpu, bool exportable, struct gpu_image *image)
{
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = gpu_platform.memory_type,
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
    TRY(memory_allocate(gpu, &request, &image->memory));
    return VK(vkBindImageMemory, gpu->device, image->handle, image->memory, 0);
}

enum status gpu_image_create(const struct gpu *gpu, const struct gpu_image_params *params,
                             struct gpu_image *image)
{
    TRY(extent_check_gpu_limit(params->size, gpu->adapter.properties.limits.maxImageDimension2D));

    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = gpu_platform.memory_type,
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
    TRY(VK_CREATE(vkCreateImage, gpu->device, &create, &image->handle));
    TRY(GPU_NAME(gpu, IMAGE, image->handle, params->name));
    TRY(back_image(gpu, params->exportable, image));
    return gpu_create_view(gpu, image->handle, params->format, &image->view);
}

enum status gpu_frame_image_create(const struct gpu *gpu, struct extent size, uint32_t slot_image,
                                   struct gpu_image *image)
{
    const struct gpu_image_params params = {
        .name = slot_image_name(slot_image),
        .size = size,
        .format = slot_image_format(slot_image),
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    return gpu_image_create(gpu, &params, image);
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
    return VK_CREATE(vkCreateSampler, gpu->device, &create, out);
}
