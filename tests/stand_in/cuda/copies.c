// Fills, and copies of whole arrays and of any part of a buffer.
#include <string.h>

#include "stand_in/cuda/cuda_half.h"

static void *buffer_on(CUstream stream, CUdeviceptr address, size_t bytes)
{
    current_context();
    return range_touch(address, bytes, &stream_of(stream)->agent);
}

static CUresult fill_buffer(CUdeviceptr address, unsigned char value, size_t bytes, CUstream stream)
{
    memset(buffer_on(stream, address, bytes), value, bytes);
    return CUDA_SUCCESS;
}

static CUresult write_buffer(CUdeviceptr address, const void *host, size_t bytes, CUstream stream)
{
    memcpy(buffer_on(stream, address, bytes), host, bytes);
    return CUDA_SUCCESS;
}

static CUresult read_buffer(void *host, CUdeviceptr address, size_t bytes, CUstream stream)
{
    memcpy(host, buffer_on(stream, address, bytes), bytes);
    return CUDA_SUCCESS;
}

static CUresult copy_buffer(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return write_buffer(to, buffer_on(stream, from, bytes), bytes, stream);
}

static CUresult copy_3d(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    const bool is_upload = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY;
    struct array *array = OBJECT(array, is_upload ? copy->dstArray : copy->srcArray);
    const size_t row = array->width * array->pixel_bytes;
    DEMAND(copy->WidthInBytes == row && copy->Height == array->height &&
               copy->Depth == array->layers && (is_upload ? copy->srcPitch : copy->dstPitch) == row,
           "a copy is not of the array's size");
    current_context();
    array_touch(array, &stream_of(stream)->agent);
    if (is_upload)
        array_write(array, array->layers, copy->srcHost);
    else
        array_read(array, array->layers, copy->dstHost);
    return CUDA_SUCCESS;
}

// Pageable memory is allowed. It makes the host wait, though, so a frame's copies must not use it.
static CUresult copy_2d(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    const void *host = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY ? copy->srcHost : copy->dstHost;
    if (range_around((uintptr_t)host, 1) || setting("WANTS_PINNED"))
        buffer_on(stream, (uintptr_t)host, copy->WidthInBytes * copy->Height);
    const CUDA_MEMCPY3D same = {
        .srcHost = copy->srcHost,
        .srcArray = copy->srcArray,
        .srcPitch = copy->srcPitch,
        .dstMemoryType = copy->dstMemoryType,
        .dstHost = copy->dstHost,
        .dstArray = copy->dstArray,
        .dstPitch = copy->dstPitch,
        .WidthInBytes = copy->WidthInBytes,
        .Height = copy->Height,
        .Depth = 1,
    };
    return copy_3d(&same, stream);
}

const struct entry copy_entries[] = {
    ENTRY("cuMemsetD8Async", fill_buffer),
    ENTRY("cuMemcpyHtoDAsync", write_buffer),
    ENTRY("cuMemcpyDtoHAsync", read_buffer),
    ENTRY("cuMemcpy2DAsync", copy_2d),
    ENTRY("cuMemcpyDtoDAsync", copy_buffer),
    ENTRY("cuMemcpy3DAsync", copy_3d),
    {0},
};
