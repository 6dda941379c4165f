// What every image has, whichever API it came from: CUDA's objects on it, and its teardown.
#include "image.h"

#include "context.h"
#include "error.h"

baton_result baton_image_create_objects(baton_image *image, unsigned read_flags)
{
    const baton_context *context = image->shared.context;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
    for (uint32_t level = 0; level < image->level_count; level++) {
        resource.res.array.hArray = image->arrays[level];
        BATON_TRY(BATON_CU(context, cuSurfObjectCreate, &image->surfaces[level], &resource));
    }

    const CUfilter_mode filter =
        read_flags & CU_TRSF_READ_AS_INTEGER ? CU_TR_FILTER_MODE_POINT : CU_TR_FILTER_MODE_LINEAR;
    CUDA_TEXTURE_DESC sampling = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = filter,
        .flags = CU_TRSF_NORMALIZED_COORDINATES | read_flags,
    };
    resource.res.array.hArray = image->arrays[0];
    if (image->mapping && image->level_count > 1) {
        resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        resource.res.mipmap.hMipmappedArray = image->mapping;
        sampling.mipmapFilterMode = filter;
        sampling.maxMipmapLevelClamp = (float)(image->level_count - 1);
    }
    return BATON_CU(context, cuTexObjectCreate, &image->texture, &resource, &sampling, NULL);
}

void baton_image_destroy_objects(baton_image *image)
{
    if (image->texture)
        BATON_CU(image->shared.context, cuTexObjectDestroy, image->texture);
    image->texture = 0;
    for (uint32_t level = 0; level < image->level_count; level++) {
        if (image->surfaces[level])
            BATON_CU(image->shared.context, cuSurfObjectDestroy, image->surfaces[level]);
        image->surfaces[level] = 0;
    }
}

// Destroying an import does not free what was mapped from it.
static baton_result unmap(baton_image *image)
{
    baton_image_destroy_objects(image);
    return image->mapping ? BATON_CU(image->shared.context, cuMipmappedArrayDestroy, image->mapping)
                          : BATON_OK;
}

// Each object is destroyed before the one that it was made from.
void baton_image_destroy(baton_image **handle)
{
    if (!handle || !*handle)
        return;
    baton_image *image = *handle;
    *handle = NULL;

    const baton_context *context = image->shared.context;
    if (image->mapping || image->arrays[0])
        (void)BATON_IN_CUDA(context, unmap(image));
    if (image->vulkan_image && !image->shared.memory.is_adopted)
        context->vk.vkDestroyImage(context->params.device, image->vulkan_image, NULL);
    baton_shared_destroy(&image->shared);
}

VkImage baton_image_vulkan_image(const baton_image *image)
{
    return image->vulkan_image;
}

static bool has_level(const baton_image *image, uint32_t level)
{
    return baton_shared_is_in_reach_of_cuda(&image->shared) && level < image->level_count;
}

CUarray baton_image_cuda_level_array(const baton_image *image, uint32_t level)
{
    return has_level(image, level) ? image->arrays[level] : NULL;
}

CUsurfObject baton_image_cuda_level_surface(const baton_image *image, uint32_t level)
{
    return has_level(image, level) ? image->surfaces[level] : 0;
}

CUarray baton_image_cuda_array(const baton_image *image)
{
    return baton_image_cuda_level_array(image, 0);
}

CUsurfObject baton_image_cuda_surface(const baton_image *image)
{
    return baton_image_cuda_level_surface(image, 0);
}

CUtexObject baton_image_cuda_texture(const baton_image *image)
{
    return has_level(image, 0) ? image->texture : 0;
}

void baton_image_set_owner(baton_image *image, baton_owner owner)
{
    image->shared.turn = (baton_turn){.owner = owner};
}
