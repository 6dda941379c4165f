#include "gpu/cuda/scratch.h"

enum status scratch_create_image(struct scratch *scratch, struct extent size, uint32_t slot_image)
{
    scratch->row_bytes = size.width * plan_texel_bytes((int)slot_image);
    scratch->rows = size.height;
    const CUDA_ARRAY3D_DESCRIPTOR layout = {
        .Width = size.width,
        .Height = size.height,
        .Format = slot_image == OUTPUT  ? CU_AD_FORMAT_UNSIGNED_INT8
                  : slot_image == DEPTH ? CU_AD_FORMAT_FLOAT
                                        : CU_AD_FORMAT_HALF,
        .NumChannels = slot_image == DEPTH    ? 1
                       : slot_image == MOTION ? 2
                                              : 4,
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
    const struct extent size = {(uint32_t)request->size.width, (uint32_t)request->size.height};
    if (size.width > 0)
        return scratch_create_image(scratch, size, INPUT);
    TRY(CU(cuMemAlloc, &scratch->handles.address, request->bytes));
    if (request->contents)
        return CU(cuMemcpyHtoDAsync, scratch->handles.address, request->contents, request->bytes,
                  stream);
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

enum status scratch_upload(const struct scratch *image, const void *host, CUstream stream)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_HOST,
        .srcHost = host,
        .srcPitch = image->row_bytes,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = image->array,
        .WidthInBytes = image->row_bytes,
        .Height = image->rows,
    };
    return CU(cuMemcpy2DAsync, &copy, stream);
}

enum status scratch_download(const struct scratch *image, void *host, CUstream stream)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = image->array,
        .dstMemoryType = CU_MEMORYTYPE_HOST,
        .dstHost = host,
        .dstPitch = image->row_bytes,
        .WidthInBytes = image->row_bytes,
        .Height = image->rows,
    };
    return CU(cuMemcpy2DAsync, &copy, stream);
}
