// What the GPU tests share.
#pragma once

#include "cuda/driver.h"
#include "support/images.h"
#include "support/shell.h"

#define assert_baton(call) assert_ok(BATON(call))

// Exits with the status that CTest reports as a skip.
static inline void skip_all_without_gpu(void)
{
    baton_context *context = NULL;
    const baton_result result = baton_context_create(&(baton_context_params){0}, &context);
    if (result == BATON_ERROR_NO_DRIVER || result == BATON_ERROR_NO_DEVICE) {
        printf("skipped: %s\n", baton_error_message());
        exit(77);
    }
    baton_context_destroy(&context);
}

// A cmocka group's set-up: a scratch folder that holds scene.hdr and scene.jpg.
static inline int write_pictures(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_scene_hdr("scene.hdr", 640, 360);
    write_scene_jpeg("scene.jpg", 333, 500);
    return 0;
}

// Between packed rows on the host and an array, in order on `stream`.
static inline void copy_array(CUarray array, void *host, size_t row_bytes, size_t rows,
                              bool to_array, CUstream stream)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = to_array ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY,
        .srcHost = host,
        .srcArray = array,
        .srcPitch = row_bytes,
        .dstMemoryType = to_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST,
        .dstHost = host,
        .dstArray = array,
        .dstPitch = row_bytes,
        .WidthInBytes = row_bytes,
        .Height = rows,
    };
    assert_ok(CU(cuMemcpy2DAsync, &copy, stream));
}
