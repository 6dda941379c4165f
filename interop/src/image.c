// An image that Vulkan allocates and exports, and CUDA imports and maps.
#include "image.h"

#include <inttypes.h>
#include <stdlib.h>

#include "context.h"
#include "error.h"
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

    const CUDA_RESOURCE_DESC resource = {
        .resType = CU_RESOURCE_TYPE_ARRAY,
        .res.array.hArray = image->array,
    };
    const CUDA_TEXTURE_DESC sampling = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = CU_TR_FILTER_MODE_LINEAR,
        .flags = CU_TRSF_NORMALIZED_COORDINATES,
    };
    BATON_TRY(BATON_CU(context, cuSurfObjectCreate, &image->surface, &resource));
    return BATON_CU(context, cuTexObjectCreate, &image->texture, &resource, &sampling, NULL);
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

    baton_image *image = calloc(1, sizeof *image);
    if (!image)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for an image");
    image->context = baton_context_retain(context);
    baton_image_set_owner(image, BATON_OWNER_VULKAN);

    const baton_result result = share(image, &description);
    if (result != BATON_OK)
        baton_image_destroy(&image);
    *out = image;
    return result;
}

// Each goes before what it was made from. Destroying the import does not free the mapping.
static void remove_from_cuda(const baton_image *image)
{
    const baton_context *context = image->context;
    if (!image->import || baton_context_enter_cuda(context) != BATON_OK)
        return;
    if (image->texture)
        BATON_CU(context, cuTexObjectDestroy, image->texture);
    if (image->surface)
        BATON_CU(context, cuSurfObjectDestroy, image->surface);
    if (image->mapping)
        BATON_CU(context, cuMipmappedArrayDestroy, image->mapping);
    baton_context_leave_cuda(context, BATON_CU(context, cuDestroyExternalMemory, image->import));
}

void baton_image_destroy(baton_image **handle)
{
    if (!handle || !*handle)
        return;
    baton_image *image = *handle;
    *handle = NULL;

    remove_from_cuda(image);
    const baton_context *context = image->context;
    context->vk.vkDestroyImage(context->params.device, image->vulkan_image, NULL);
    context->vk.vkFreeMemory(context->params.device, image->memory, NULL);
    baton_context_destroy(&image->context);
    free(image);
}

VkImage baton_image_vulkan_image(const baton_image *image)
{
    return image->vulkan_image;
}

CUarray baton_image_cuda_array(const baton_image *image)
{
    return image->array;
}

CUsurfObject baton_image_cuda_surface(const baton_image *image)
{
    return image->surface;
}

CUtexObject baton_image_cuda_texture(const baton_image *image)
{
    return image->texture;
}
