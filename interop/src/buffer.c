// A buffer, in memory from either API, which CUDA maps as a pointer.
#include "buffer.h"

#include <inttypes.h>

#include "context.h"
#include "error.h"
#include "platform.h"

#define DEFAULT_USAGE                                                        \
    (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | \
     VK_BUFFER_USAGE_TRANSFER_DST_BIT)

static baton_result ask_device(const baton_context *context, VkBufferUsageFlags usage,
                               bool is_import, baton_memory_user *user)
{
    const VkPhysicalDeviceExternalBufferInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = usage,
        .handleType = baton_platform.memory_type,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    context->vk.vkGetPhysicalDeviceExternalBufferProperties(context->params.physical_device, &query,
                                                            &answer);
    const VkExternalMemoryFeatureFlags features =
        answer.externalMemoryProperties.externalMemoryFeatures;
    if (!(features & (is_import ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT
                                : VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT)))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this device cannot share a buffer with usage 0x%x", usage);
    user->must_be_dedicated = features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
    user->has_device_address = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    return BATON_OK;
}

// Creates the VkBuffer, unless it is the caller's, and finds what it needs.
static baton_result prepare_in_vulkan(baton_buffer *buffer, VkBufferUsageFlags usage,
                                      bool is_import, baton_memory_user *user)
{
    const baton_context *context = buffer->shared.context;
    BATON_TRY(baton_vulkan_check_shares_memory(context));
    BATON_TRY(ask_device(context, usage, is_import, user));
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = baton_platform.memory_type,
    };
    const VkBufferCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = &external,
        .size = buffer->size,
        .usage = usage,
    };
    if (!user->buffer)
        BATON_TRY(BATON_VK(context, vkCreateBuffer, context->params.device, &create, NULL,
                           &user->buffer));
    buffer->vulkan_buffer = user->buffer;
    context->vk.vkGetBufferMemoryRequirements(context->params.device, user->buffer, &user->needs);
    if (user->needs.size < buffer->size)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the VkBuffer is smaller than params say");
    return BATON_OK;
}

// All of the allocation is mapped, since a part would have to be aligned to pages.
static baton_result map_in_cuda(baton_buffer *buffer)
{
    const baton_context *context = buffer->shared.context;
    const baton_memory *memory = &buffer->shared.memory;
    if (!memory->has_vmm) {
        const CUDA_EXTERNAL_MEMORY_BUFFER_DESC range = {.size = memory->size};
        return BATON_CU(context, cuExternalMemoryGetMappedBuffer, &buffer->mapping, memory->import,
                        &range);
    }
    const CUmemAccessDesc access = {
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = context->cuda_device},
        .flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
    };
    BATON_TRY(BATON_CU(context, cuMemAddressReserve, &buffer->mapping, memory->size, 0, 0, 0));
    BATON_TRY(BATON_CU(context, cuMemMap, buffer->mapping, memory->size, 0, memory->vmm, 0));
    buffer->is_backed = true;
    return BATON_CU(context, cuMemSetAccess, buffer->mapping, memory->size, &access, 1);
}

// Destroying an import does not free what was mapped from it.
static baton_result unmap(const baton_buffer *buffer)
{
    const baton_context *context = buffer->shared.context;
    const baton_memory *memory = &buffer->shared.memory;
    if (!memory->has_vmm)
        return BATON_CU(context, cuMemFree, buffer->mapping);
    if (buffer->is_backed)
        BATON_CU(context, cuMemUnmap, buffer->mapping, memory->size);
    return BATON_CU(context, cuMemAddressFree, buffer->mapping, memory->size);
}

static baton_result share(baton_buffer *buffer, const baton_buffer_params *params,
                          baton_memory_source source)
{
    const baton_context *context = buffer->shared.context;
    baton_memory *memory = &buffer->shared.memory;
    const bool is_new = baton_memory_is_new(source);
    const bool is_cudas = is_new && params->flags & BATON_BUFFER_ALLOCATE_IN_CUDA;
    BATON_TRY(baton_memory_take(context, memory, source));
    if (is_cudas)
        BATON_TRY(baton_context_check_has_cuda(context));

    buffer->size = params->size;
    baton_memory_user user = {.buffer = source.buffer, .needs.size = params->size};
    const bool is_import = source.exported || is_cudas;
    if (context->params.device || !is_import)
        BATON_TRY(prepare_in_vulkan(buffer, params->usage ? params->usage : DEFAULT_USAGE,
                                    is_import, &user));

    if (is_new)
        BATON_TRY(is_cudas ? BATON_IN_CUDA(context, baton_memory_allocate_in_cuda(context, memory,
                                                                                  user.needs.size))
                           : baton_memory_allocate_in_vulkan(context, memory, &user));
    BATON_TRY(baton_memory_share(context, memory, &user));
    if (context->cuda_context) {
        BATON_TRY(BATON_IN_CUDA(context, map_in_cuda(buffer)));
        buffer->pointer = buffer->mapping + memory->offset;
    }
    baton_report_info(context, "shared a buffer of %" PRIu64 " bytes", buffer->size);
    return BATON_OK;
}

static baton_result make_buffer(baton_context *context, const baton_buffer_params *params,
                                baton_memory_source source, baton_buffer **out)
{
    BATON_TRY(BATON_CHECK_KNOWN(context, params,
                                params->flags & ~(uint32_t)BATON_BUFFER_ALLOCATE_IN_CUDA));
    if (params->size == 0 || params->size > INT64_MAX)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a buffer cannot have %" PRIu64 " bytes", params->size);

    *out = baton_shared_create(context, sizeof **out);
    const baton_result result = *out ? share(*out, params, source) : BATON_ERROR_OUT_OF_MEMORY;
    if (result != BATON_OK)
        baton_buffer_destroy(out);
    return result;
}

baton_result baton_buffer_create(baton_context *context, const baton_buffer_params *params,
                                 baton_buffer **out)
{
    BATON_BEGIN(context, out, context && params);
    return make_buffer(context, params, (baton_memory_source){0}, out);
}

baton_result baton_buffer_adopt(baton_context *context, const baton_buffer_params *params,
                                VkBuffer buffer, const baton_allocation *allocation,
                                baton_buffer **out)
{
    BATON_BEGIN(context, out, context && params && buffer && allocation);
    if (!params->usage || params->flags & BATON_BUFFER_ALLOCATE_IN_CUDA)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a buffer to adopt must state its usage, and be in Vulkan's memory");
    return make_buffer(context, params,
                       (baton_memory_source){.buffer = buffer, .allocation = allocation}, out);
}

baton_result baton_buffer_import(baton_context *context, const baton_buffer_params *params,
                                 const baton_exported_memory *memory, baton_buffer **out)
{
    BATON_BEGIN(context, out, context && params && memory);
    if (memory->is_image)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "the memory is an image's, whose tiling is opaque: for a pointer, copy "
                          "the image to a shared buffer");
    return make_buffer(context, params, (baton_memory_source){.exported = memory}, out);
}

baton_result baton_buffer_export(baton_buffer *buffer, baton_exported_memory *out)
{
    BATON_BEGIN(NULL, out, buffer);
    return baton_memory_export(buffer->shared.context, &buffer->shared.memory, out);
}

void baton_buffer_destroy(baton_buffer **handle)
{
    if (!handle || !*handle)
        return;
    baton_buffer *buffer = *handle;
    *handle = NULL;

    const baton_context *context = buffer->shared.context;
    if (buffer->mapping)
        (void)BATON_IN_CUDA(context, unmap(buffer));
    if (buffer->vulkan_buffer && !buffer->shared.memory.is_adopted)
        context->vk.vkDestroyBuffer(context->params.device, buffer->vulkan_buffer, NULL);
    baton_shared_destroy(&buffer->shared);
}

VkBuffer baton_buffer_vulkan_buffer(const baton_buffer *buffer)
{
    return buffer->vulkan_buffer;
}

CUdeviceptr baton_buffer_cuda_pointer(const baton_buffer *buffer)
{
    return baton_shared_is_in_reach_of_cuda(&buffer->shared) ? buffer->pointer : 0;
}

VkDeviceSize baton_buffer_size(const baton_buffer *buffer)
{
    return baton_shared_is_in_reach_of_cuda(&buffer->shared) ? buffer->size : 0;
}

void baton_buffer_set_owner(baton_buffer *buffer, baton_owner owner)
{
    buffer->shared.turn = (baton_turn){.owner = owner};
}
