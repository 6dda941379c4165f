// Memory from cuMemCreate, which Vulkan can import.
#include <unistd.h>

#include "stand_in/cuda/cuda_half.h"

#define GRANULARITY ((size_t)2 << 20)

struct allocation {
    struct object object;
    struct hold hold;
};

static CUresult get_granularity(size_t *out)
{
    *out = GRANULARITY;
    return CUDA_SUCCESS;
}

static CUresult keep(CUmemGenericAllocationHandle *out, struct hold hold)
{
    DEMAND(hold.payload->kind == PAYLOAD_CUDA_MEMORY, "the fd is of another kind");
    struct allocation *allocation = OBJECT_NEW(allocation, current_primary_context());
    allocation->hold = hold;
    *out = allocation->object.handle;
    return CUDA_SUCCESS;
}

static CUresult create(CUmemGenericAllocationHandle *out, size_t bytes,
                       const CUmemAllocationProp *properties)
{
    DEMAND(bytes % GRANULARITY == 0, "the size is not a multiple of the granularity");
    DEMAND(properties->requestedHandleTypes ==
               BY_SYSTEM(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_HANDLE_TYPE_WIN32),
           "the handle's type must be asked for at creation");
    DEMAND(!properties->win32HandleMetaData == !IS_WINDOWS, "only an NT handle has attributes");
    return keep(out, hold_create((struct payload){
                         PAYLOAD_CUDA_MEMORY, gpu_of(properties->location.id), .bytes = bytes}));
}

// Unlike other imports, it leaves the fd to the caller.
static CUresult import(CUmemGenericAllocationHandle *out, intptr_t handle)
{
    return keep(out, hold_import(BY_SYSTEM(dup((int)handle), (HANDLE)handle)));
}

static CUresult export(system_handle *out, CUmemGenericAllocationHandle allocation)
{
    *out = hold_export(&OBJECT(allocation, allocation)->hold);
    return CUDA_SUCCESS;
}

static CUresult release(CUmemGenericAllocationHandle handle)
{
    struct allocation *allocation = OBJECT(allocation, handle);
    hold_release(&allocation->hold);
    object_free(allocation);
    return CUDA_SUCCESS;
}

static CUresult reserve(void **out, size_t bytes)
{
    *out = addresses_reserve(bytes);
    range_new(NULL, *out, bytes)->is_accessible = false;
    return CUDA_SUCCESS;
}

static CUresult map(void *start, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle)
{
    struct range *range = OBJECT(range, start);
    struct allocation *allocation = OBJECT(allocation, handle);
    DEMAND(offset == 0 && bytes == range->bytes && bytes == allocation->hold.payload->bytes,
           "all of the memory must be mapped");
    addresses_map(start, &allocation->hold);
    range->object.parent = &allocation->object;
    range->usage = &allocation->hold.payload->parts->usage;
    return CUDA_SUCCESS;
}

static CUresult grant_access(void *start)
{
    struct range *range = OBJECT(range, start);
    range->is_accessible = range->object.parent != NULL;
    return CUDA_SUCCESS;
}

static CUresult unmap(void *start)
{
    struct range *range = OBJECT(range, start);
    DEMAND(range->object.parent, "the range is not mapped");
    usage_check_is_over(range->usage);
    range->object.parent = NULL;
    return grant_access(start);
}

static CUresult unreserve(void *start, size_t bytes)
{
    struct range *range = OBJECT(range, start);
    DEMAND(!range->object.parent && bytes == range->bytes, "the range is still mapped");
    object_free(range);
    addresses_free(start, bytes);
    return CUDA_SUCCESS;
}

const struct entry vmm_entries[] = {
    ENTRY("cuMemGetAllocationGranularity", get_granularity),
    ENTRY("cuMemCreate", create),
    ENTRY("cuMemImportFromShareableHandle", import),
    ENTRY("cuMemExportToShareableHandle", export),
    ENTRY("cuMemRelease", release),
    ENTRY("cuMemAddressReserve", reserve),
    ENTRY("cuMemMap", map),
    ENTRY("cuMemSetAccess", grant_access),
    ENTRY("cuMemUnmap", unmap),
    ENTRY("cuMemAddressFree", unreserve),
    {0},
};
