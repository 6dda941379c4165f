#include "image_description.h"

#include "context.h"
#include "error.h"
#include "platform.h"

typedef struct shared_format {
    VkFormat vulkan;
    CUarray_format cuda;
    unsigned channels;
} shared_format;

// Matched by bit layout. The first is the default.
static const shared_format shared_formats[] = {
    {VK_FORMAT_R16G16B16A16_SFLOAT, CU_AD_FORMAT_HALF, 4},
    {VK_FORMAT_R32G32B32A32_SFLOAT, CU_AD_FORMAT_FLOAT, 4},
    {VK_FORMAT_R8G8B8A8_UNORM, CU_AD_FORMAT_UNSIGNED_INT8, 4},
};

static const VkImageUsageFlags default_usage =
    VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
    VK_IMAGE_USAGE_TRANSFER_DST_BIT;

static const shared_format *find_format(VkFormat format)
{
    if (format == VK_FORMAT_UNDEFINED)
        return &shared_formats[0];
    for (size_t i = 0; i < sizeof shared_formats / sizeof *shared_formats; i++) {
        if (shared_formats[i].vulkan == format)
            return &shared_formats[i];
    }
    return NULL;
}

static baton_result check_exportable(const baton_context *context, const VkImageCreateInfo *image)
{
    const VkPhysicalDeviceExternalImageFormatInfo external_query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = baton_platform_memory_handle,
    };
    const VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &external_query,
        .format = image->format,
        .type = image->imageType,
        .tiling = image->tiling,
        .usage = image->usage,
        .flags = image->flags,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES,
    };
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = &external,
    };
    const VkResult result = context->vk.vkGetPhysicalDeviceImageFormatProperties2(
        context->params.physical_device, &query, &answer);
    if (result != VK_ERROR_FORMAT_NOT_SUPPORTED)
        BATON_TRY(baton_vulkan_check(context, "vkGetPhysicalDeviceImageFormatProperties2", result));

    if (result != VK_SUCCESS || !(external.externalMemoryProperties.externalMemoryFeatures &
                                  VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this device cannot export VkFormat %d with usage 0x%x",
                          (int)image->format, image->usage);

    const VkExtent3D limit = answer.imageFormatProperties.maxExtent;
    if (image->extent.width > limit.width || image->extent.height > limit.height)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "%ux%u is beyond this device's limit of %ux%u", image->extent.width,
                          image->extent.height, limit.width, limit.height);
    return BATON_OK;
}

baton_result baton_image_describe(const baton_context *context, const baton_image_params *params,
                                  baton_image_description *out)
{
    BATON_TRY(BATON_CHECK_KNOWN(context, params, 0));
    if (params->width == 0 || params->height == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "an image cannot be %ux%u",
                          params->width, params->height);
    const shared_format *format = find_format(params->format);
    if (!format)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "VkFormat %d cannot be shared; use R16G16B16A16_SFLOAT, "
                          "R32G32B32A32_SFLOAT or R8G8B8A8_UNORM",
                          (int)params->format);
    const VkImageUsageFlags usage = params->usage ? params->usage : default_usage;

    out->vulkan = (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format->vulkan,
        .extent = {params->width, params->height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = usage,
        .initialLayout = VK_IMAGE_LAYOUT_UNDEFINED,
    };
    out->cuda = (CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC){
        .arrayDesc.Width = params->width,
        .arrayDesc.Height = params->height,
        .arrayDesc.Depth = 0, // 1 would be a 3D array, which is laid out differently.
        .arrayDesc.Format = format->cuda,
        .arrayDesc.NumChannels = format->channels,
        .arrayDesc.Flags = CUDA_ARRAY3D_SURFACE_LDST,
        .numLevels = 1,
    };
    if (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)
        out->cuda.arrayDesc.Flags |= CUDA_ARRAY3D_COLOR_ATTACHMENT;

    return check_exportable(context, &out->vulkan);
}
