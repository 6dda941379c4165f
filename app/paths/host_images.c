// Images, composed by the C reference.
#include <string.h>

#include "base/clock.h"
#include "paths/images.h"
#include "reference/host_arrays.h"
#include "reference/reference.h"

struct host_images {
    struct images_path images;
    struct reference *effects;
    struct block *scratch; // Light on its way to the effects, and then OpenGL's flattened frame.
};

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct host_images *path = (struct host_images *)base;
    images_lay_out(&path->images, frame, path->images.tiles);
    struct compose_params params = path->images.layout;
    const struct reference_frame light = {path->scratch->address, params.rows, base->exposure,
                                          .values = frame->values};
    path->images.composed.start = clock_us();
    if (params.is_light)
        params.rows = path->scratch->address;
    reference_compose(params);
    if (params.is_light)
        reference_run(path->effects, &light);
    path->images.composed.end = clock_us();
    return STATUS_OK;
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    struct host_images *path = (struct host_images *)base;
    struct images_path *images = &path->images;
    if (!images_have_window(base))
        return STATUS_OK;
    void *rows = base->gl ? path->scratch->address : images->staging.mapped;
    reference_flatten((struct flatten_params){images->layout, rows});
    return base->gl ? images_present_with_gl(images, frame, rows)
                    : images_present_with_vulkan(images, frame, images->staging.handle);
}

static enum status read_last(struct path *base, struct block **pixels, size_t bytes)
{
    TRY(block_fit(pixels, ON_HOST, bytes));
    memcpy((*pixels)->address, ((struct images_path *)base)->frame->address, bytes);
    return STATUS_OK;
}

static enum status prepare(struct path *base)
{
    struct host_images *path = (struct host_images *)base;
    const struct settings *settings = base->settings;
    const struct extent size = settings->size;
    TRY(block_fit(&path->images.frame, ON_HOST, extent_pixels(size) * DISPLAY_PIXEL_BYTES));
    TRY(block_fit(&path->scratch, ON_HOST, extent_pixels(size) * LINEAR_PIXEL_BYTES));
    if (images_need_effects(&path->images)) {
        reference_destroy(&path->effects);
        path->effects = reference_create(&settings->effects, (int)size.width, (int)size.height);
        if (!path->effects)
            return FAIL_NO_MEMORY();
        path->images.effects_for = *settings;
    }
    return images_fit_window(&path->images);
}

static void release(struct path *base)
{
    struct host_images *path = (struct host_images *)base;
    reference_destroy(&path->effects);
    block_drop(&path->scratch);
    images_release(&path->images);
}

const struct path_type host_images_path = {
    .struct_size = sizeof(struct host_images),
    .start = images_find_gpu,
    .stop = release,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = images_finish_frame,
    .read_last = read_last,
};
