// An image that Vulkan allocates and exports, and CUDA imports and maps.
#include <inttypes.h>

#include "context.h"
#include "error.h"
#include "image.h"
#include "image_description.h"
#include "platform.h"

static baton_result find_device_local_type(const baton_context *context, uint32_t allowed_types,
                                           uint32_t *out)
{
    VkPhysicalDeviceMemoryProperties memory;
    context->vk.vkGetPhysicalDeviceMemoryProperties(context->params.physical_device, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if ((allowed_types & 1u << i) &&
            (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)) {
            *out = i;
            return BATON_OK;
        }
    }
    return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "no device-local memory suits this image");
}

static baton_result create_in_vulkan(baton_image *image, VkImageCreateInfo create)
{
    const baton_context *context = image->context;
    VkDevice device = context->params.device;

    // The handle type is named twice: on the image, and on its memory.
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = baton_platform_memory_handle,
    };
    create.pNext = &external;
    VkImage created = VK_NULL_HANDLE; // A call that fails leaves its output undefined.
    BATON_TRY(BATON_VK(context, vkCreateImage, device, &create, NULL, &created));
    image->vulkan_image = created;

    VkMemoryRequirements needs;
    context->vk.vkGetImageMemoryRequirements(device, image->vulkan_image, &needs);
    image->memory_size = needs.size; // Tiling pads it, so this is not width * height * bytes.

    // Always dedicated: some devices demand it, and CUDA must be told the same.
    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .image = image->vulkan_image,
    };
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = &dedicated,
        .handleTypes = baton_platform_memory_handle,
    };
    VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &export,
        .allocationSize = image->memory_size,
    };
    BATON_TRY(find_device_local_type(context, needs.memoryTypeBits, &allocate.memoryTypeIndex));
    VkDeviceMemory memory = VK_NULL_HANDLE;
    BATON_TRY(BATON_VK(context, vkAllocateMemory, device, &allocate, NULL, &memory));
    image->memory = memory;
    return BATON_VK(context, vkBindImageMemory, device, image->vulkan_image, image->memory, 0);
}

static baton_result import_into_cuda(baton_image *image,
                                     const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *layout)
{
    const baton_context *context = image->context;
    BATON_TRY(
        baton_platform_share_memory(context, image->memory, image->memory_size, &image->import));
    BATON_TRY(BATON_CU(context, cuExternalMemoryGetMappedMipmappedArray, &image->mapping,
                       image->import, layout));
    BATON_TRY(BATON_CU(context, cuMipmappedArrayGetLevel, &image->array, image->mapping, 0));
    return baton_image_create_objects(image);
}

static baton_result share(baton_image *image, const baton_image_description *description)
{
    const baton_context *context = image->context;
    BATON_TRY(create_in_vulkan(image, description->vulkan));
    BATON_TRY(baton_context_enter_cuda(context));
    BATON_TRY(baton_context_leave_cuda(context, import_into_cuda(image, &description->cuda)));
    baton_report_info(context, "imported a %ux%u image of %" PRIu64 " bytes",
                      description->vulkan.extent.width, description->vulkan.extent.height,
                      image->memory_size);
    return BATON_OK;
}

baton_result baton_image_create(baton_context *context, const baton_image_params *params,
                                baton_image **out)
{
    if (out)
        *out = NULL;
    if (!context || !params || !out)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "context, params and out must not be NULL");
    BATON_TRY(baton_context_check_can_share(context));
    baton_image_description description;
    BATON_TRY(baton_image_describe(context, params, &description));

    baton_image *image = NULL;
    BATON_TRY(baton_image_allocate(context, &image));
    baton_image_set_owner(image, BATON_OWNER_VULKAN);

    const baton_result result = share(image, &description);
    if (result != BATON_OK)
        baton_image_destroy(&image);
    *out = image;
    return result;
}
