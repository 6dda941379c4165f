// What the tests of <baton/view.h> share. They run on the stand-in driver, and on a GPU.
#pragma once

#include "hardware/gpu_test.h"

#include <baton/view.h>

#include "base/settings.h"
#include "gpu/memory/block.h"
#include "reference/encoding.h"

#define assert_view(call) \
    require((call) == BATON_VIEW_OK, "%s: %s", #call, baton_view_error_message())

static const char *const view_paths[] = {"cpu", "vulkan", "gl", "copy"};
#define FOR_EACH_PATH(path)                                                                  \
    for (const char *const *(path) = view_paths; (path) < view_paths + COUNT_OF(view_paths); \
         (path)++)

static inline void assert_view_error(baton_view_result result, baton_view_result expected,
                                     const char *cause)
{
    assert_contains(baton_view_error_message(), cause);
    assert_int_equal(result, expected);
}

static inline bool is_on_stand_in(void)
{
    const char *driver = getenv("VK_DRIVER_FILES");
    return driver && strstr(driver, "stand_in");
}

static inline void print_line(const char *line)
{
    fputs(line, stderr);
}

// Headless, under validation, with no effects.
static inline baton_view *open_view(const char *path, int width, int height)
{
    const baton_view_params params = {width, height, BATON_VIEW_HEADLESS | BATON_VIEW_VALIDATE,
                                      .path = path};
    baton_view *view = NULL;
    baton_view_set_log(print_line);
    assert_view(baton_view_open(&params, &view));
    assert_view(baton_view_set_effects(view, &(baton_view_effects){0}));
    return view;
}

// Its pixels are the view's.
static inline struct image read_view(baton_view *view)
{
    baton_view_pixels pixels;
    assert_view(baton_view_read(view, &pixels));
    return (struct image){pixels.width, pixels.height, (uint8_t *)pixels.rgba};
}

// A copy on CUDA's first GPU, or on the host. Drop it.
static inline struct block *copy_of(const void *data, size_t bytes, bool is_on_gpu)
{
    struct block *block = NULL;
    assert_ok(block_create(is_on_gpu ? 0 : ON_HOST, bytes, &block));
    if (is_on_gpu)
        assert_ok(block_copy(&(struct block){(void *)data, .device = ON_HOST}, block, bytes));
    else
        memcpy(block->address, data, bytes);
    return block;
}

enum {
    AUX_WIDTH = 321,
    AUX_HEIGHT = 181,
};

// How many pixels one unit is, at a depth of 1.
static inline double focal_pixels(void)
{
    return AUX_HEIGHT / 2.0 / tan(19 * acos(-1) / 180);
}

struct aux_images {
    float depth[AUX_HEIGHT][AUX_WIDTH];
    uint16_t normal[AUX_HEIGHT][AUX_WIDTH][4], motion[AUX_HEIGHT][AUX_WIDTH][2];
};

static inline int fetch(const baton_view_frame *frame, void *to, const void *from, size_t bytes)
{
    if (frame->device >= 0)
        return CU(cuMemcpyDtoHAsync, to, (CUdeviceptr)from, bytes, frame->stream) ||
               CU(cuStreamSynchronize, frame->stream);
    memcpy(to, from, bytes);
    return 0;
}

static inline int fetch_aux_images(const baton_view_frame *frame, void *user)
{
    struct aux_images *out = user;
    return fetch(frame, out->depth, frame->depth.pointer, sizeof out->depth) ||
           fetch(frame, out->normal, frame->normal.pointer, sizeof out->normal) ||
           fetch(frame, out->motion, frame->motion.pointer, sizeof out->motion);
}

static inline void render_aux_images(baton_view *view, struct aux_images *out)
{
    const baton_view_pass pass = {
        fetch_aux_images, out, .pointers = BATON_VIEW_DEPTH | BATON_VIEW_NORMAL | BATON_VIEW_MOTION,
        .run_on_host = fetch_aux_images};
    assert_view(baton_view_render(view, &pass));
}
