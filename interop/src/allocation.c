#include "allocation.h"

#include <inttypes.h>

#include "context.h"
#include "error.h"
#include "platform.h"

// Vulkan's side -----------------------------------------------------------------------------------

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
    return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "no device-local memory suits it");
}

// Imports the memory's handle if it has one, and otherwise allocates for export.
static baton_result create_in_vulkan(const baton_context *context, baton_memory *memory,
                                     const baton_memory_user *user)
{
    const void *rights = memory->handle ? NULL : baton_platform.memory_rights;
    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .pNext = rights,
        .image = user->image,
        .buffer = user->buffer,
    };
    const VkMemoryAllocateFlagsInfo flags = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .pNext = memory->flags & BATON_MEMORY_DEDICATED ? &dedicated : rights,
        .flags = user->has_device_address ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0,
    };
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = &flags,
        .handleTypes = baton_platform.memory_type,
    };
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = memory->handle ? (const void *)&flags : &export,
        .allocationSize = memory->size,
        .memoryTypeIndex = memory->type,
    };
    VkDevice device = context->params.device;
    VkDeviceMemory created = VK_NULL_HANDLE; // A call that fails leaves its output undefined.
    BATON_TRY(memory->handle
                  ? baton_platform_import_memory(context, memory->handle, allocate, &created)
                  : BATON_VK(context, vkAllocateMemory, device, &allocate, NULL, &created));
    memory->vulkan = created;
    return user->image
               ? BATON_VK(context, vkBindImageMemory, device, user->image, created, memory->offset)
               : BATON_VK(context, vkBindBufferMemory, device, user->buffer, created,
                          memory->offset);
}

baton_result baton_memory_allocate_in_vulkan(const baton_context *context, baton_memory *memory,
                                             const baton_memory_user *user)
{
    memory->size = user->needs.size;        // Tiling pads it: it is not width * height * bytes.
    memory->flags = BATON_MEMORY_DEDICATED; // Always, as some devices demand it.
    BATON_TRY(find_device_local_type(context, user->needs.memoryTypeBits, &memory->type));
    return create_in_vulkan(context, memory, user);
}

static baton_result import_into_vulkan(const baton_context *context, baton_memory *memory,
                                       const baton_memory_user *user)
{
    // Vulkan cannot be asked which types suit an opaque handle.
    if (memory->flags & BATON_MEMORY_FROM_CUDA)
        BATON_TRY(find_device_local_type(context, user->needs.memoryTypeBits, &memory->type));
    return create_in_vulkan(context, memory, user);
}

// CUDA's side -------------------------------------------------------------------------------------

baton_result baton_memory_allocate_in_cuda(const baton_context *context, baton_memory *memory,
                                           uint64_t size)
{
    int is_supported = 0;
    BATON_TRY(BATON_CU(context, cuDeviceGetAttribute, &is_supported, baton_platform.can_export_vmm,
                       context->cuda_device));
    if (!is_supported)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "CUDA cannot export its own memory on this device");

    const CUmemAllocationProp properties = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = context->cuda_device},
        .requestedHandleTypes = baton_platform.vmm_type,
        .win32HandleMetaData = baton_platform.vmm_attributes,
    };
    size_t step = 0;
    BATON_TRY(BATON_CU(context, cuMemGetAllocationGranularity, &step, &properties,
                       CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    memory->size = (size + step - 1) / step * step;
    memory->flags = BATON_MEMORY_FROM_CUDA;
    BATON_TRY(BATON_CU(context, cuMemCreate, &memory->vmm, memory->size, &properties, 0));
    memory->has_vmm = true;
    return BATON_OK;
}

static baton_result import_into_cuda(const baton_context *context, baton_memory *memory)
{
    if (memory->flags & BATON_MEMORY_FROM_CUDA) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how CUDA takes an fd.
        void *handle = (void *)memory->handle; // Only this import leaves its fd open.
        BATON_TRY(BATON_CU(context, cuMemImportFromShareableHandle, &memory->vmm, handle,
                           baton_platform.vmm_type));
        memory->has_vmm = true;
        return BATON_OK;
    }
    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC description = {
        .size = memory->size,
        .flags = memory->flags & BATON_MEMORY_DEDICATED ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0,
    };
    return baton_platform_cuda_import_memory(context, memory->handle, description, &memory->import);
}

// Memory from elsewhere ---------------------------------------------------------------------------

baton_result baton_vulkan_export_memory(baton_context *context, VkDeviceMemory memory,
                                        baton_handle *out)
{
    BATON_BEGIN(context, out, context && memory);
    BATON_TRY(baton_vulkan_check_shares_memory(context));
    return baton_platform_export_memory(context, memory, out);
}

static baton_result adopt(const baton_context *context, baton_memory *memory,
                          const baton_allocation *allocation)
{
    BATON_TRY(BATON_CHECK_KNOWN(context, allocation,
                                allocation->flags & ~(uint32_t)BATON_MEMORY_DEDICATED));
    if (!allocation->memory)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "the allocation has no memory");
    *memory = (baton_memory){
        .size = allocation->size,
        .offset = allocation->offset,
        .type = allocation->memory_type,
        .flags = allocation->flags,
        .is_adopted = true,
        .vulkan = allocation->memory,
    };
    return allocation->handle > 0
               ? baton_platform_duplicate(context, allocation->handle, &memory->handle)
               : BATON_OK;
}

static bool are_known_to_differ(const uint8_t a[VK_UUID_SIZE], const uint8_t b[VK_UUID_SIZE])
{
    static const uint8_t unknown[VK_UUID_SIZE] = {0};
    return memcmp(a, unknown, VK_UUID_SIZE) != 0 && memcmp(b, unknown, VK_UUID_SIZE) != 0 &&
           memcmp(a, b, VK_UUID_SIZE) != 0;
}

static baton_result import(const baton_context *context, baton_memory *memory,
                           const baton_exported_memory *exported)
{
    const uint32_t known = BATON_MEMORY_DEDICATED | BATON_MEMORY_FROM_CUDA;
    BATON_TRY(baton_check_known(context, exported->flags & ~known, NULL, 0));
    if (exported->handle <= 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "the memory has no handle");
    if (exported->flags == known)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "CUDA's memory is never dedicated");

    baton_gpu_identity own;
    BATON_TRY(baton_context_identify(context, &own));
    if (are_known_to_differ(exported->device_uuid, own.uuid))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the memory is on another GPU: choose the context's by its device_uuid");
    if (are_known_to_differ(exported->driver_uuid, own.driver_uuid))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the memory is from another Vulkan driver");
    *memory = (baton_memory){
        .size = exported->size,
        .offset = exported->offset,
        .type = exported->memory_type,
        .flags = exported->flags,
        .is_imported = true,
    };
    return baton_platform_duplicate(context, exported->handle, &memory->handle);
}

baton_result baton_memory_take(const baton_context *context, baton_memory *memory,
                               baton_memory_source source)
{
    if (source.exported)
        return import(context, memory, source.exported);
    return source.allocation ? adopt(context, memory, source.allocation) : BATON_OK;
}

// Between the APIs --------------------------------------------------------------------------------

static baton_result check_fit(const baton_context *context, const baton_memory *memory,
                              const baton_memory_user *user)
{
    const VkMemoryRequirements *needs = &user->needs;
    const bool is_dedicated = memory->flags & BATON_MEMORY_DEDICATED;
    if (memory->offset >= memory->size || needs->size > memory->size - memory->offset)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "%" PRIu64 " bytes at offset %" PRIu64 " do not fit in %" PRIu64
                          ": the size must be that of the whole allocation",
                          needs->size, memory->offset, memory->size);
    if (is_dedicated && memory->offset > 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "dedicated memory has no offset");
    if (needs->alignment > 0 && memory->offset % needs->alignment != 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the offset must be a multiple of %" PRIu64, needs->alignment);
    const bool has_type = needs->memoryTypeBits && !(memory->flags & BATON_MEMORY_FROM_CUDA);
    if (has_type &&
        (memory->type >= VK_MAX_MEMORY_TYPES || !(needs->memoryTypeBits >> memory->type & 1)))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "memory type %u does not suit these params", memory->type);
    if (user->must_be_dedicated && !is_dedicated)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "it can be shared only from a dedicated Vulkan allocation");
    return BATON_OK;
}

static baton_result get_handle(const baton_context *context, baton_memory *memory)
{
    if (memory->handle)
        return BATON_OK;
    return memory->has_vmm ? BATON_IN_CUDA(context, baton_platform_vmm_export(context, memory->vmm,
                                                                              &memory->handle))
                           : baton_platform_export_memory(context, memory->vulkan, &memory->handle);
}

baton_result baton_memory_share(const baton_context *context, baton_memory *memory,
                                const baton_memory_user *user)
{
    BATON_TRY(check_fit(context, memory, user));
    if (context->params.device && !memory->vulkan) {
        BATON_TRY(get_handle(context, memory));
        BATON_TRY(import_into_vulkan(context, memory, user));
    }
    if (context->cuda_context && !memory->has_vmm) {
        BATON_TRY(get_handle(context, memory));
        BATON_TRY(BATON_IN_CUDA(context, import_into_cuda(context, memory)));
    }
    baton_platform_close_if_renewable(&memory->handle);
    return BATON_OK;
}

baton_result baton_memory_export(const baton_context *context, baton_memory *memory,
                                 baton_exported_memory *out)
{
    if (memory->is_imported || memory->size == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "what was imported or registered cannot be exported");
    baton_exported_memory exported = {
        .size = memory->size,
        .offset = memory->offset,
        .memory_type = memory->type,
        .flags = memory->flags,
    };
    baton_gpu_identity own;
    BATON_TRY(baton_context_identify(context, &own));
    memcpy(exported.device_uuid, own.uuid, VK_UUID_SIZE);
    memcpy(exported.driver_uuid, own.driver_uuid, VK_UUID_SIZE);
    BATON_TRY(get_handle(context, memory));
    const baton_result result = baton_platform_duplicate(context, memory->handle, &exported.handle);
    baton_platform_close_if_renewable(&memory->handle);
    if (result == BATON_OK)
        *out = exported;
    return result;
}

// The API that imported the memory releases it before the API that allocated it.
void baton_memory_free(const baton_context *context, baton_memory *memory)
{
    if (memory->import)
        (void)BATON_IN_CUDA(context, BATON_CU(context, cuDestroyExternalMemory, memory->import));
    if (memory->vulkan && !memory->is_adopted)
        context->vk.vkFreeMemory(context->params.device, memory->vulkan, NULL);
    if (memory->has_vmm)
        (void)BATON_IN_CUDA(context, BATON_CU(context, cuMemRelease, memory->vmm));
    baton_handle_close(&memory->handle);
    *memory = (baton_memory){0};
}
