// CUDA's own memory, and the surfaces and textures on any array.
#include <pthread.h>
#include <stdlib.h>

#include "stand_in/cuda/cuda_half.h"
#include "stand_in/kernels.h"

size_t pixel_bytes_of(const CUDA_ARRAY3D_DESCRIPTOR *layout)
{
    switch (layout->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return layout->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        return 2 * (size_t)layout->NumChannels;
    default:
        return 4 * (size_t)layout->NumChannels;
    }
}

struct array *array_new(void *parent, size_t width, size_t height, size_t pixel_bytes)
{
    struct array *array = OBJECT_NEW(array, parent);
    *array = (struct array){
        .object = array->object,
        .bytes = calloc(width * height, pixel_bytes),
        .width = width,
        .height = height,
        .layers = 1,
        .pixel_bytes = pixel_bytes,
        .row_bytes = width * pixel_bytes,
        .has_surfaces = true,
        .usage = &array->own_usage,
    };
    DEMAND(array->bytes, "the host has run out of memory");
    return array;
}

void array_free(struct array *array)
{
    free(array->bytes);
    object_free(array);
}

static CUresult create_array(CUarray *out, const CUDA_ARRAY3D_DESCRIPTOR *layout)
{
    if (!budget_take(layout->Width * layout->Height * pixel_bytes_of(layout)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    struct array *array =
        array_new(current_primary_context(), layout->Width, layout->Height, pixel_bytes_of(layout));
    array->has_surfaces = layout->Flags & CUDA_ARRAY3D_SURFACE_LDST;
    *out = handle_of(array);
    return CUDA_SUCCESS;
}

static CUresult destroy_array(CUarray handle)
{
    struct array *array = OBJECT(array, handle);
    DEMAND(array->object.parent == &current_primary_context()->object,
           "the array is not the caller's to destroy");
    usage_check_is_over(array->usage);
    budget_return(array->row_bytes * array->height);
    array_free(array);
    return CUDA_SUCCESS;
}

// A view on a mapping's array is the mapping's child.
static CUresult create_view(unsigned long long *out, const CUDA_RESOURCE_DESC *resource)
{
    const struct object *context = &current_primary_context()->object;
    struct object *parent = NULL;
    uintptr_t handle = 0;
    if (resource->resType == CU_RESOURCE_TYPE_ARRAY) {
        struct object *array = &OBJECT(array, resource->res.array.hArray)->object;
        parent = array->parent == context ? array : array->parent;
        handle = array->handle;
    } else {
        parent = object_get("mapping", (uintptr_t)resource->res.mipmap.hMipmappedArray, __func__);
    }
    struct view *view = OBJECT_NEW(view, parent);
    view->array = handle;
    *out = view->object.handle;
    return CUDA_SUCCESS;
}

static CUresult create_surface(CUsurfObject *out, const CUDA_RESOURCE_DESC *resource)
{
    DEMAND(OBJECT(array, resource->res.array.hArray)->has_surfaces, "it needs SURFACE_LDST");
    return create_view(out, resource);
}

static CUresult destroy_view(unsigned long long view)
{
    current_context();
    object_free(OBJECT(view, view));
    return CUDA_SUCCESS;
}

struct range *range_new(void *parent, void *start, size_t bytes)
{
    DEMAND(start, "the host has run out of memory");
    struct range *range = OBJECT_NEW(range, parent);
    range->object.handle = (uintptr_t)start;
    range->bytes = bytes;
    range->usage = &range->own_usage;
    range->is_accessible = true;
    return range;
}

static CUresult allocate(void **out, size_t bytes)
{
    if (!budget_take(bytes))
        return CUDA_ERROR_OUT_OF_MEMORY;
    range_new(current_primary_context(), *out = calloc(bytes, 1), bytes);
    return CUDA_SUCCESS;
}

// Also for what was mapped from an import.
static void *managed; // There is room for one such allocation.
static pthread_t manager;

bool another_thread_has_managed_memory(void)
{
    return managed && !pthread_equal(manager, pthread_self());
}

static CUresult free_memory(void *start)
{
    if (start == managed)
        managed = NULL;
    struct range *range = OBJECT(range, start);
    current_context();
    usage_check_is_over(range->usage);
    const size_t own_bytes = range->usage == &range->own_usage ? range->bytes : 0;
    object_free(range);
    budget_return(own_bytes);
    if (own_bytes > 0)
        free(start);
    return CUDA_SUCCESS;
}

static CUresult pin(void *host, size_t bytes)
{
    range_new(current_primary_context(), host, bytes);
    return CUDA_SUCCESS;
}

static CUresult unpin(void *host)
{
    struct range *range = OBJECT(range, host);
    current_context();
    usage_check_is_over(range->usage);
    object_free(range);
    return CUDA_SUCCESS;
}

static CUresult allocate_managed(void **out, size_t bytes)
{
    const CUresult result = allocate(out, bytes);
    managed = *out;
    manager = pthread_self();
    return result;
}

// The view asks these three, in this order.
static CUresult describe_pointer(unsigned count, const CUpointer_attribute *questions,
                                 void **answers, CUdeviceptr address)
{
    DEMAND(count == 3 && questions[0] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
           "it knows no other question");
    const struct range *range = range_around(address, 1);
    *(unsigned *)answers[0] = range ? CU_MEMORYTYPE_DEVICE : 0;
    *(bool *)answers[2] = range && handle_of(range) == managed;
    for (int *device = answers[1];
         range && gpu_of(*device) != ((struct context *)range->object.parent)->gpu;)
        ++*device;
    return CUDA_SUCCESS;
}

static CUresult report_memory(size_t *unused, size_t *total)
{
    *unused = *total = budget_left();
    return CUDA_SUCCESS;
}

const struct entry memory_entries[] = {
    ENTRY("cuArray3DCreate", create_array),
    ENTRY("cuArrayDestroy", destroy_array),
    ENTRY("cuSurfObjectCreate", create_surface),
    ENTRY("cuSurfObjectDestroy", destroy_view),
    ENTRY("cuTexObjectCreate", create_view),
    ENTRY("cuTexObjectDestroy", destroy_view),
    ENTRY("cuMemAlloc", allocate),
    ENTRY("cuMemAllocManaged", allocate_managed),
    ENTRY("cuMemFree", free_memory),
    ENTRY("cuMemHostAlloc", allocate),
    ENTRY("cuMemFreeHost", free_memory),
    ENTRY("cuMemHostRegister", pin),
    ENTRY("cuMemHostUnregister", unpin),
    ENTRY("cuPointerGetAttributes", describe_pointer),
    ENTRY("cuMemGetInfo", report_memory),
    {0},
};
