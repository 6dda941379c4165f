// What the GPU tests share.
#pragma once

#include "gpu/cuda/interop.h"
#include "support/images.h"
#include "support/own_memory.h"
#include "support/shell.h"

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

// A cmocka group's set-up: a scratch folder that holds scene.hdr, scene.jpg and cutout.png.
static inline int write_pictures(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_scene_hdr("scene.hdr", 640, 360);
    write_scene_jpeg("scene.jpg", 333, 500);
    write_cutout_png("cutout.png", 301, 177, 0x00ff00);
    return 0;
}

// For a function that the program has no use for.
static inline baton_cuda_function find_cuda_function(const char *name, int version)
{
    baton_cuda_function function = NULL;
    assert_baton(baton_cuda_load_function(name, version, &function));
    return function;
}
