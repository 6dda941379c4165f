#include "cuda/scratch.h"

static enum status create_image(struct scratch *scratch, struct kernel_size size)
{
    const CUDA_ARRAY3D_DESCRIPTOR layout = {
        .Width = (size_t)size.width,
        .Height = (size_t)size.height,
        .Format = CU_AD_FORMAT_HALF,
        .NumChannels = 4,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST,
    };
    TRY(CU(cuArray3DCreate, &scratch->array, &layout));

    const CUDA_RESOURCE_DESC resource = {
        .resType = CU_RESOURCE_TYPE_ARRAY,
        .res.array.hArray = scratch->array,
    };
    const CUDA_TEXTURE_DESC sampling = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = CU_TR_FILTER_MODE_LINEAR,
        .flags = CU_TRSF_NORMALIZED_COORDINATES,
    };
    TRY(CU(cuSurfObjectCreate, &scratch->handles.surface, &resource));
    return CU(cuTexObjectCreate, &scratch->handles.texture, &resource, &sampling, NULL);
}

enum status scratch_create(struct scratch *scratch, const struct plan_scratch *request,
                           CUstream stream)
{
    if (request->size.width > 0)
        return create_image(scratch, request->size);
    TRY(CU(cuMemAlloc, &scratch->handles.address, request->bytes));
    return CU(cuMemsetD8Async, scratch->handles.address, 0, request->bytes, stream);
}

void scratch_destroy(struct scratch *scratch)
{
    if (scratch->handles.texture)
        CU(cuTexObjectDestroy, scratch->handles.texture);
    if (scratch->handles.surface)
        CU(cuSurfObjectDestroy, scratch->handles.surface);
    if (scratch->array)
        CU(cuArrayDestroy, scratch->array);
    if (scratch->handles.address)
        CU(cuMemFree, scratch->handles.address);
    *scratch = (struct scratch){0};
}
