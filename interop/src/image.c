// What every image has, whichever API it came from: CUDA's objects on it, and its teardown.
#include "image.h"

#include <stdlib.h>

#include "context.h"
#include "error.h"

baton_result baton_image_allocate(baton_context *context, baton_image **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for an image");
    (*out)->context = baton_context_retain(context);
    return BATON_OK;
}

baton_result baton_image_create_objects(baton_image *image)
{
    const CUDA_RESOURCE_DESC resource = {
        .resType = CU_RESOURCE_TYPE_ARRAY,
        .res.array.hArray = image->array,
    };
    const CUDA_TEXTURE_DESC sampling = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = CU_TR_FILTER_MODE_LINEAR,
        .flags = CU_TRSF_NORMALIZED_COORDINATES,
    };
    BATON_TRY(BATON_CU(image->context, cuSurfObjectCreate, &image->surface, &resource));
    return BATON_CU(image->context, cuTexObjectCreate, &image->texture, &resource, &sampling, NULL);
}

void baton_image_destroy_objects(baton_image *image)
{
    if (image->texture)
        BATON_CU(image->context, cuTexObjectDestroy, image->texture);
    if (image->surface)
        BATON_CU(image->context, cuSurfObjectDestroy, image->surface);
    image->texture = 0;
    image->surface = 0;
}

// Each goes before what it was made from. Destroying the import does not free the mapping.
static void remove_from_cuda(baton_image *image)
{
    const baton_context *context = image->context;
    if ((!image->import && !image->registration) || baton_context_enter_cuda(context) != BATON_OK)
        return;
    baton_image_destroy_objects(image);
    if (image->mapping)
        BATON_CU(context, cuMipmappedArrayDestroy, image->mapping);
    if (image->import)
        BATON_CU(context, cuDestroyExternalMemory, image->import);
    if (image->is_mapped)
        BATON_CU(context, cuGraphicsUnmapResources, 1, &image->registration, NULL);
    if (image->registration)
        BATON_CU(context, cuGraphicsUnregisterResource, image->registration);
    baton_context_leave_cuda(context, BATON_OK);
}

void baton_image_destroy(baton_image **handle)
{
    if (!handle || !*handle)
        return;
    baton_image *image = *handle;
    *handle = NULL;

    remove_from_cuda(image);
    const baton_context *context = image->context;
    if (image->vulkan_image) {
        context->vk.vkDestroyImage(context->params.device, image->vulkan_image, NULL);
        context->vk.vkFreeMemory(context->params.device, image->memory, NULL);
    }
    baton_context_destroy(&image->context);
    free(image);
}

VkImage baton_image_vulkan_image(const baton_image *image)
{
    return image->vulkan_image;
}

static bool is_in_reach_of_cuda(const baton_image *image)
{
    return !image->registration || image->is_mapped;
}

CUarray baton_image_cuda_array(const baton_image *image)
{
    return is_in_reach_of_cuda(image) ? image->array : NULL;
}

CUsurfObject baton_image_cuda_surface(const baton_image *image)
{
    return is_in_reach_of_cuda(image) ? image->surface : 0;
}

CUtexObject baton_image_cuda_texture(const baton_image *image)
{
    return is_in_reach_of_cuda(image) ? image->texture : 0;
}
