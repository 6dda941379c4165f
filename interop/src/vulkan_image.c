// An image in Vulkan's memory, which CUDA maps as an array.
#include <inttypes.h>

#include "context.h"
#include "error.h"
#include "formats.h"
#include "image.h"
#include "image_description.h"
#include "platform.h"

// The handle type is named twice: on the image, and on its memory.
static baton_result create_in_vulkan(const baton_context *context, VkImageCreateInfo create,
                                     VkImage *out)
{
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = baton_platform.memory_type,
    };
    create.pNext = &external;
    VkImage created = VK_NULL_HANDLE; // A call that fails leaves its output undefined.
    BATON_TRY(BATON_VK(context, vkCreateImage, context->params.device, &create, NULL, &created));
    *out = created;
    return BATON_OK;
}

static VkMemoryRequirements needs_of(const baton_context *context, VkImage image)
{
    const VkImageMemoryRequirementsInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
        .image = image,
    };
    VkMemoryRequirements2 answer = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    context->vk.vkGetImageMemoryRequirements2(context->params.device, &query, &answer);
    return answer.memoryRequirements;
}

// Before Vulkan 1.3, the only way to learn an image's size is to create one. No memory is bound to
// it.
static baton_result size_of(const baton_context *context, VkImageCreateInfo create,
                            VkDeviceSize *out)
{
    VkImage image = VK_NULL_HANDLE;
    BATON_TRY(create_in_vulkan(context, create, &image));
    *out = needs_of(context, image).size;
    context->vk.vkDestroyImage(context->params.device, image, NULL);
    return BATON_OK;
}

// An image's layout in memory cannot be queried, but an unexpected size shows that it differs from
// the one that CUDA will assume.
static baton_result check_size(const baton_context *context,
                               const baton_image_description *description, bool is_adopted,
                               VkDeviceSize actual)
{
    VkImageCreateInfo as_mapped = description->vulkan;
    as_mapped.mipLevels = description->cuda.numLevels;
    const bool maps_more_levels =
        context->cuda_context && as_mapped.mipLevels != description->vulkan.mipLevels;
    VkDeviceSize expected = actual;
    if (is_adopted)
        BATON_TRY(size_of(context, description->vulkan, &expected));
    if (expected != actual)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the VkImage was not created as params say");
    if (maps_more_levels)
        BATON_TRY(size_of(context, as_mapped, &expected));
    if (expected != actual)
        return BATON_FAIL(
            context, BATON_ERROR_UNSUPPORTED,
            "with this driver, an image with layers must have one mip level or all %u",
            as_mapped.mipLevels);
    return BATON_OK;
}

static baton_result map_in_cuda(baton_image *image, baton_image_description description)
{
    const baton_context *context = image->shared.context;
    description.cuda.offset = image->shared.memory.offset;
    BATON_TRY(BATON_CU(context, cuExternalMemoryGetMappedMipmappedArray, &image->mapping,
                       image->shared.memory.import, &description.cuda));
    image->level_count = description.vulkan.mipLevels;
    for (uint32_t level = 0; level < image->level_count; level++)
        BATON_TRY(BATON_CU(context, cuMipmappedArrayGetLevel, &image->arrays[level], image->mapping,
                           level));
    return baton_image_create_objects(image, description.read_flags);
}

static baton_result share(baton_image *image, const baton_image_description *description,
                          baton_memory_source source)
{
    const baton_context *context = image->shared.context;
    baton_memory *memory = &image->shared.memory;
    BATON_TRY(baton_memory_take(context, memory, source));

    image->vulkan_image = source.image;
    image->aspect = baton_format_aspect(description->vulkan.format);
    if (context->params.device && !source.image)
        BATON_TRY(create_in_vulkan(context, description->vulkan, &image->vulkan_image));
    baton_memory_user user = {.image = image->vulkan_image,
                              .must_be_dedicated = description->must_be_dedicated};
    if (user.image) {
        user.needs = needs_of(context, user.image);
        BATON_TRY(check_size(context, description, memory->is_adopted, user.needs.size));
    }

    if (baton_memory_is_new(source))
        BATON_TRY(baton_memory_allocate_in_vulkan(context, memory, &user));
    BATON_TRY(baton_memory_share(context, memory, &user));
    if (context->cuda_context)
        BATON_TRY(BATON_IN_CUDA(context, map_in_cuda(image, *description)));
    baton_report_info(context, "shared a %ux%u image in %" PRIu64 " bytes",
                      description->vulkan.extent.width, description->vulkan.extent.height,
                      memory->size);
    return BATON_OK;
}

static baton_result make_image(baton_context *context, const baton_image_params *params,
                               baton_memory_source source, baton_image **out)
{
    if (context->params.device || !source.exported)
        BATON_TRY(baton_vulkan_check_shares_memory(context));
    const VkExternalMemoryFeatureFlagBits way = source.exported
                                                    ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT
                                                    : VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    baton_image_description description;
    BATON_TRY(baton_image_describe(context, params, way, &description));

    *out = baton_shared_create(context, sizeof **out);
    const baton_result result =
        *out ? share(*out, &description, source) : BATON_ERROR_OUT_OF_MEMORY;
    if (result != BATON_OK)
        baton_image_destroy(out);
    return result;
}

baton_result baton_image_create(baton_context *context, const baton_image_params *params,
                                baton_image **out)
{
    BATON_BEGIN(context, out, context && params);
    return make_image(context, params, (baton_memory_source){0}, out);
}

baton_result baton_image_adopt(baton_context *context, const baton_image_params *params,
                               VkImage image, const baton_allocation *allocation, baton_image **out)
{
    BATON_BEGIN(context, out, context && params && image && allocation);
    if (!params->format || !params->usage)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "an image to adopt must state its format and usage");
    return make_image(context, params,
                      (baton_memory_source){.image = image, .allocation = allocation}, out);
}

baton_result baton_image_import(baton_context *context, const baton_image_params *params,
                                const baton_exported_memory *memory, baton_image **out)
{
    BATON_BEGIN(context, out, context && params && memory);
    if (memory->flags & BATON_MEMORY_FROM_CUDA)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "CUDA's memory can be imported only as a buffer");
    return make_image(context, params, (baton_memory_source){.exported = memory}, out);
}

baton_result baton_image_export(baton_image *image, baton_exported_memory *out)
{
    BATON_BEGIN(NULL, out, image);
    BATON_TRY(baton_memory_export(image->shared.context, &image->shared.memory, out));
    // Only dedicated memory is sure to be all image, since a pool may hold buffers too.
    out->is_image = (out->flags & BATON_MEMORY_DEDICATED) != 0;
    return BATON_OK;
}
