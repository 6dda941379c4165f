// Vulkan's memory and semaphores in CUDA. A GPU takes the caller's word for what they are; this
// checks it against what Vulkan made.
#include "stand_in/cuda/cuda_half.h"
#include "stand_in/timeline.h"

#define CUBE_FACES 6

struct memory_import {
    struct object object;
    struct hold hold;
};

struct semaphore_import {
    struct object object;
    struct hold hold;
};

// Its parent is its import.
struct mapping {
    struct object object;
    unsigned level_count;
    struct array *levels[PAYLOAD_MAX_LEVELS];
};

#define OWN_TYPE(name) BY_SYSTEM(name##_FD, name##_WIN32)

static struct hold take(system_handle handle, enum payload_kind kind)
{
    const struct hold hold = hold_import(handle);
    DEMAND(hold.payload->kind == kind, "the fd is of another kind");
    DEMAND(hold.payload->gpu == current_context()->gpu, "the fd is from another GPU");
    return hold;
}

// Memory ------------------------------------------------------------------------------------------

static CUresult import_memory(CUexternalMemory *out, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *claim)
{
    DEMAND(claim->type == OWN_TYPE(CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE),
           "the handle's type is wrong");
    struct memory_import *import = OBJECT_NEW(memory_import, current_primary_context());
    import->hold = take(claim->handle.BY_SYSTEM(fd, win32.handle), PAYLOAD_VULKAN_MEMORY);
    struct payload *payload = import->hold.payload;
    DEMAND(claim->size == payload->bytes, "the size is not Vulkan's allocationSize");
    DEMAND(claim->flags == (payload->is_dedicated ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0),
           "the APIs disagree on whether the memory is dedicated");
    payload->cuda_import_count++;
    *out = handle_of(import);
    return CUDA_SUCCESS;
}

static CUresult destroy_memory(CUexternalMemory handle)
{
    struct memory_import *import = OBJECT(memory_import, handle);
    current_context();
    import->hold.payload->cuda_import_count--;
    hold_release(&import->hold);
    object_free(import);
    return CUDA_SUCCESS;
}

static CUresult map_buffer(CUdeviceptr *out, CUexternalMemory handle,
                           const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *part)
{
    struct memory_import *import = OBJECT(memory_import, handle);
    struct payload *payload = import->hold.payload;
    current_context();
    DEMAND(!payload->is_dedicated || !payload->parts->image.format,
           "an image's tiling is opaque, so it has no pointer");
    DEMAND(part->offset + part->size <= payload->bytes, "the range is beyond the memory");
    struct range *range = range_new(import, bytes_of(payload) + part->offset, part->size);
    static struct usage untouched;
    range->payload = payload;
    range->usage = &untouched;
    *out = range->object.handle;
    return CUDA_SUCCESS;
}

// Each kind of channel is a run of VkFormats.
static bool is_same_format(VkFormat vulkan, const CUDA_ARRAY3D_DESCRIPTOR *cuda)
{
    static const struct {
        VkFormat first;
        unsigned channels, bits;
    } runs[] = {
        {VK_FORMAT_R8_UNORM, 1, 8},
        {VK_FORMAT_R8G8_UNORM, 2, 8},
        {VK_FORMAT_R8G8B8A8_UNORM, 4, 8},
        {VK_FORMAT_B8G8R8A8_UNORM, 4, 8},
        {VK_FORMAT_A8B8G8R8_UNORM_PACK32, 4, 8},
        {VK_FORMAT_R16_UNORM, 1, 16},
        {VK_FORMAT_R16G16_UNORM, 2, 16},
        {VK_FORMAT_R16G16B16A16_UNORM, 4, 16},
        {VK_FORMAT_R32_UINT, 1, 32},
        {VK_FORMAT_R32G32_UINT, 2, 32},
        {VK_FORMAT_R32G32B32A32_UINT, 4, 32},
    };
    static const struct {
        VkFormat vulkan;
        CUarray_format cuda;
    } single_words[] = {
        {VK_FORMAT_D16_UNORM, CU_AD_FORMAT_UNSIGNED_INT16},
        {VK_FORMAT_D32_SFLOAT, CU_AD_FORMAT_FLOAT},
        {VK_FORMAT_A2R10G10B10_UNORM_PACK32, CU_AD_FORMAT_UNSIGNED_INT32},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, CU_AD_FORMAT_UNSIGNED_INT32},
        {VK_FORMAT_A2B10G10R10_UINT_PACK32, CU_AD_FORMAT_UNSIGNED_INT32},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, CU_AD_FORMAT_UNSIGNED_INT32},
    };
    for (size_t i = 0; i < COUNT_OF(single_words); i++) {
        if (single_words[i].vulkan == vulkan)
            return single_words[i].cuda == cuda->Format && cuda->NumChannels == 1;
    }
    // UNORM, SNORM, the two SCALED, UINT, SINT, and SRGB or SFLOAT; or UINT, SINT and SFLOAT.
#define KINDS(u, s, last)                                          \
    {CU_AD_FORMAT_##u, CU_AD_FORMAT_##s,   0, 0, CU_AD_FORMAT_##u, \
     CU_AD_FORMAT_##s, CU_AD_FORMAT_##last}
    static const unsigned kinds[][7] = {
        KINDS(UNSIGNED_INT8, SIGNED_INT8, UNSIGNED_INT8),
        KINDS(UNSIGNED_INT16, SIGNED_INT16, HALF),
        {CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_FLOAT},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const unsigned kind = vulkan - runs[i].first;
        if (kind < 7 && kinds[runs[i].bits / 16][kind] == cuda->Format &&
            runs[i].channels == cuda->NumChannels)
            return true;
    }
    return false;
}

static void check_mirrors(const VkImageCreateInfo *image,
                          const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *claim)
{
    const CUDA_ARRAY3D_DESCRIPTOR *array = &claim->arrayDesc;
    const bool is_cube = image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    const bool is_layered = array->Flags & CUDA_ARRAY3D_LAYERED;
    const size_t slices = image->imageType == VK_IMAGE_TYPE_3D ? image->extent.depth : 0;
    DEMAND(image->format && image->tiling == VK_IMAGE_TILING_OPTIMAL, "no tiled image is bound");
    DEMAND(is_same_format(image->format, array), "the APIs disagree on the format");
    DEMAND(array->Width == image->extent.width && array->Height == image->extent.height &&
               claim->numLevels == image->mipLevels,
           "the APIs disagree on the size or the levels");
    DEMAND(array->Depth == (is_cube || is_layered ? image->arrayLayers : slices) &&
               (is_layered || image->arrayLayers == (is_cube ? CUBE_FACES : 1)),
           "the APIs disagree on the layers");
    DEMAND(!!(array->Flags & CUDA_ARRAY3D_CUBEMAP) == is_cube &&
               !(array->Flags & CUDA_ARRAY3D_COLOR_ATTACHMENT) ==
                   !(image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
           "the APIs disagree on whether it is a cube or a colour attachment");
}

static size_t side_at(size_t side, unsigned level)
{
    return side >> level ? side >> level : 1;
}

static CUresult map_image(CUmipmappedArray *out, CUexternalMemory handle,
                          const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *claim)
{
    struct memory_import *import = OBJECT(memory_import, handle);
    struct payload *payload = import->hold.payload;
    current_context();
    struct part *part = part_around(payload, claim->offset);
    DEMAND(claim->offset == part->offset, "the APIs disagree on the offset");
    check_mirrors(&part->image, claim);
    const bool is_3d = part->image.imageType == VK_IMAGE_TYPE_3D;

    struct mapping *mapping = OBJECT_NEW(mapping, import);
    mapping->level_count = claim->numLevels;
    for (unsigned level = 0; level < mapping->level_count; level++) {
        const VkSubresourceLayout *layout = &part->levels[level];
        struct array *array = mapping->levels[level] = OBJECT_NEW(array, mapping);
        *array = (struct array){
            .object = array->object,
            .bytes = bytes_of(payload) + claim->offset + layout->offset,
            .width = side_at(claim->arrayDesc.Width, level),
            .height = side_at(claim->arrayDesc.Height, level),
            .layers = is_3d ? side_at(claim->arrayDesc.Depth, level) : part->image.arrayLayers,
            .pixel_bytes = pixel_bytes_of(&claim->arrayDesc),
            .row_bytes = layout->rowPitch,
            .layer_bytes = is_3d ? layout->depthPitch : layout->arrayPitch,
            .has_surfaces = claim->arrayDesc.Flags & CUDA_ARRAY3D_SURFACE_LDST,
            .usage = &part->usage,
        };
    }
    *out = handle_of(mapping);
    return CUDA_SUCCESS;
}

static CUresult get_level(CUarray *out, CUmipmappedArray handle, unsigned level)
{
    if (OBJECT_IF_ANY(array, handle) && level == 0) { // It is from OpenGL.
        *out = (CUarray)handle;
        return CUDA_SUCCESS;
    }
    const struct mapping *mapping = OBJECT(mapping, handle);
    DEMAND(level < mapping->level_count, "there is no such level");
    *out = handle_of(mapping->levels[level]);
    return CUDA_SUCCESS;
}

static CUresult destroy_mapping(CUmipmappedArray handle)
{
    struct mapping *mapping = OBJECT(mapping, handle);
    current_context();
    usage_check_is_over(mapping->levels[0]->usage);
    for (unsigned level = 0; level < mapping->level_count; level++)
        object_free(mapping->levels[level]);
    object_free(mapping);
    return CUDA_SUCCESS;
}

// Semaphores --------------------------------------------------------------------------------------

struct timeline *timeline_of(CUexternalSemaphore semaphore)
{
    return OBJECT(semaphore_import, semaphore)->hold.payload->timeline;
}

static CUresult import_semaphore(CUexternalSemaphore *out,
                                 const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *claim)
{
    struct semaphore_import *import = OBJECT_NEW(semaphore_import, current_primary_context());
    import->hold = take(claim->handle.BY_SYSTEM(fd, win32.handle), PAYLOAD_SEMAPHORE);
    struct timeline *timeline = import->hold.payload->timeline;
    DEMAND(claim->type == (timeline->is_binary
                               ? OWN_TYPE(CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE)
                               : OWN_TYPE(CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE)),
           "the APIs disagree on whether it is a timeline");
    timeline->cuda_import_count++;
    *out = handle_of(import);
    return CUDA_SUCCESS;
}

static CUresult destroy_semaphore(CUexternalSemaphore handle)
{
    struct semaphore_import *import = OBJECT(semaphore_import, handle);
    current_context();
    usage_check_is_over(&(struct usage){.latest = timeline_of(handle)->latest_signal});
    timeline_of(handle)->cuda_import_count--;
    hold_release(&import->hold);
    object_free(import);
    return CUDA_SUCCESS;
}

const struct entry import_entries[] = {
    ENTRY("cuImportExternalMemory", import_memory),
    ENTRY("cuDestroyExternalMemory", destroy_memory),
    ENTRY("cuExternalMemoryGetMappedBuffer", map_buffer),
    ENTRY("cuExternalMemoryGetMappedMipmappedArray", map_image),
    ENTRY("cuMipmappedArrayGetLevel", get_level),
    ENTRY("cuMipmappedArrayDestroy", destroy_mapping),
    ENTRY("cuImportExternalSemaphore", import_semaphore),
    ENTRY("cuDestroyExternalSemaphore", destroy_semaphore),
    {0},
};
