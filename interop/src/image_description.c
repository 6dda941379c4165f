#include "image_description.h"

#include "context.h"
#include "error.h"
#include "formats.h"
#include "image.h"
#include "platform.h"

#define CUBE_FACES 6

static uint32_t full_chain(VkExtent3D size)
{
    uint32_t levels = 0;
    for (uint32_t side = size.width | size.height | size.depth; side > 0; side >>= 1)
        levels++;
    return levels;
}

// Once an image has any mips, NVIDIA's Vulkan driver spaces its layers for a full chain of them.
// CUDA spaces them for the levels that it is told of, so with the true count, every layer but the
// first can be in the wrong place.
static uint32_t levels_to_map(const VkImageCreateInfo *image)
{
    return image->arrayLayers > 1 && image->mipLevels > 1 ? full_chain(image->extent)
                                                          : image->mipLevels;
}

static baton_result check_shape(const baton_context *context, const VkImageCreateInfo *image,
                                bool is_always_layered)
{
    const VkImageCreateFlags allowed = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                       VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT |
                                       VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    const VkExtent3D size = image->extent;
    if (size.width == 0 || size.height == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "an image cannot be %ux%u",
                          size.width, size.height);
    if (image->mipLevels > BATON_MAX_LEVELS || image->mipLevels > full_chain(size))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a %ux%u image cannot have %u mip levels", size.width, size.height,
                          image->mipLevels);
    if (image->flags & ~allowed)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "an image with create_flags 0x%x cannot be shared",
                          image->flags & ~allowed);
    if (image->imageType == VK_IMAGE_TYPE_3D && (image->arrayLayers > 1 || is_always_layered))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "an image with a depth is 3D, and cannot have layers or be a cube map");
    if (image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT &&
        (size.width != size.height || image->arrayLayers % CUBE_FACES != 0))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a cube map must be square, with a multiple of 6 layers");
    return BATON_OK;
}

static VkImageUsageFlags default_usage(const baton_context *context, VkFormat format)
{
    VkFormatProperties properties = {0};
    if (context->params.device)
        context->vk.vkGetPhysicalDeviceFormatProperties(context->params.physical_device, format,
                                                        &properties);
    const VkFormatFeatureFlags features = properties.optimalTilingFeatures;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                              VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return usage;
}

static CUDA_ARRAY3D_DESCRIPTOR describe_array(const VkImageCreateInfo *image, baton_format format,
                                              bool is_always_layered)
{
    const bool is_cube = image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    const bool is_layered = is_always_layered || image->arrayLayers > (is_cube ? CUBE_FACES : 1);
    const bool is_drawn_to = image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const uint32_t slices = image->imageType == VK_IMAGE_TYPE_3D ? image->extent.depth : 0;
    return (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = image->extent.width,
        .Height = image->extent.height,
        // Without either flag, a depth of 1 would be a 3D array, which is laid out differently.
        .Depth = is_cube || is_layered ? image->arrayLayers : slices,
        .Format = format.cuda,
        .NumChannels = format.channels,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST | (is_cube ? CUDA_ARRAY3D_CUBEMAP : 0) |
                 (is_layered ? CUDA_ARRAY3D_LAYERED : 0) |
                 (is_drawn_to ? CUDA_ARRAY3D_COLOR_ATTACHMENT : 0),
    };
}

static baton_result ask_device(const baton_context *context, VkExternalMemoryFeatureFlagBits way,
                               const char *format_name, baton_image_description *description)
{
    const VkImageCreateInfo *image = &description->vulkan;
    const VkPhysicalDeviceExternalImageFormatInfo external_query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = baton_platform.memory_type,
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

    const VkExternalMemoryFeatureFlags features =
        external.externalMemoryProperties.externalMemoryFeatures;
    if (result != VK_SUCCESS || !(features & way))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this device cannot share %s as a %s image with usage 0x%x", format_name,
                          image->imageType == VK_IMAGE_TYPE_3D ? "3D" : "2D", image->usage);
    // In shared blocks, NVIDIA's driver lays a depth attachment out in a way that CUDA does not.
    description->must_be_dedicated =
        features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT ||
        baton_format_aspect(image->format) == VK_IMAGE_ASPECT_DEPTH_BIT;

    const VkImageFormatProperties *limits = &answer.imageFormatProperties;
    if (image->extent.width > limits->maxExtent.width ||
        image->extent.height > limits->maxExtent.height)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "%ux%u is beyond this device's limit of %ux%u", image->extent.width,
                          image->extent.height, limits->maxExtent.width, limits->maxExtent.height);
    if (image->imageType == VK_IMAGE_TYPE_3D && image->extent.depth > limits->maxExtent.depth)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "a depth of %u is beyond this device's limit of %u", image->extent.depth,
                          limits->maxExtent.depth);
    if (image->mipLevels > limits->maxMipLevels || image->arrayLayers > limits->maxArrayLayers)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this device shares at most %u mip levels and %u layers",
                          limits->maxMipLevels, limits->maxArrayLayers);
    return BATON_OK;
}

baton_result baton_image_describe(const baton_context *context, const baton_image_params *params,
                                  VkExternalMemoryFeatureFlagBits way, baton_image_description *out)
{
    BATON_TRY(BATON_CHECK_KNOWN(
        context, params, (params->flags & ~(uint32_t)BATON_IMAGE_LAYERED) | params->reserved_half));
    const bool is_cube = params->create_flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    const uint32_t default_layers = is_cube ? CUBE_FACES : 1;
    baton_format format;
    BATON_TRY(baton_format_find(
        context, params->format ? params->format : VK_FORMAT_R16G16B16A16_SFLOAT, &format));

    const VkImageCreateInfo vulkan = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = params->create_flags,
        .imageType = params->depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format.vulkan,
        .extent = {params->width, params->height, params->depth ? params->depth : 1},
        .mipLevels = params->mip_levels ? params->mip_levels : 1,
        .arrayLayers = params->layers ? params->layers : default_layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = params->usage ? params->usage : default_usage(context, format.vulkan),
        .initialLayout = VK_IMAGE_LAYOUT_UNDEFINED,
    };
    BATON_TRY(check_shape(context, &vulkan, params->flags & BATON_IMAGE_LAYERED));
    *out = (baton_image_description){
        .vulkan = vulkan,
        .cuda.arrayDesc = describe_array(&vulkan, format, params->flags & BATON_IMAGE_LAYERED),
        .cuda.numLevels = levels_to_map(&vulkan),
        .read_flags = format.read_flags,
    };
    return context->params.device ? ask_device(context, way, format.name, out) : BATON_OK;
}
