#include "host_arrays.h"

#include <pthread.h>

#include "parallel.h"

#define PIECE_PIXELS 4096

struct taking {
    struct take_images_params params;
    int pieces; // Of each image.
    pthread_mutex_t lock;
};

static void take_piece(void *argument, int number)
{
    struct taking *taking = argument;
    const struct take_images_params params = taking->params;
    const int image = number / taking->pieces, first = number % taking->pieces * PIECE_PIXELS;
    struct survey own = {0}, *all = &params.surveys[image];
    for (int i = first; i < first + PIECE_PIXELS && i < params.size.width * params.size.height; i++)
        take_pixel(&params, image, (uint32_t)i, &own);

    pthread_mutex_lock(&taking->lock);
    if (own.highest > all->highest)
        all->highest = own.highest;
    if (own.lowest_inverted > all->lowest_inverted)
        all->lowest_inverted = own.lowest_inverted;
    all->clipped_count += own.clipped_count;
    all->alphas |= own.alphas;
    pthread_mutex_unlock(&taking->lock);
}

void reference_take_images(struct take_images_params params)
{
    const int pixels = params.size.width * params.size.height;
    struct taking taking = {params, (pixels + PIECE_PIXELS - 1) / PIECE_PIXELS,
                            PTHREAD_MUTEX_INITIALIZER};
    parallel_rows(pixels / taking.pieces, params.count * taking.pieces, take_piece, &taking);
}

static void compose_row(void *argument, int y)
{
    const struct compose_params *params = argument;
    const size_t first = (size_t)y * (size_t)params->frame.size.width;
    for (int x = 0; x < params->frame.size.width; x++) {
        if (params->is_light)
            ((uint64_t *)params->rows)[first + (size_t)x] = composed_pixel(params, x, y);
        else
            ((uint32_t *)params->rows)[first + (size_t)x] = (uint32_t)composed_pixel(params, x, y);
    }
}

void reference_compose(struct compose_params params)
{
    parallel_rows(params.frame.size.width, params.frame.size.height, compose_row, &params);
}

static void flatten_row(void *argument, int y)
{
    const struct flatten_params *params = argument;
    for (int x = 0; x < params->composed.frame.size.width; x++)
        flatten_pixel(params, x, y);
}

void reference_flatten(struct flatten_params params)
{
    const struct kernel_size size = params.composed.frame.size;
    parallel_rows(size.width, size.height, flatten_row, &params);
}

void reference_sample_geometry(struct take_geometry_params params)
{
    if (!needs_origin(&params))
        return;
    for (uint32_t slot = 0; slot < SAMPLE_SIZE; slot++)
        take_sample(&params, slot);
    for (uint32_t slot = 0; slot < SAMPLE_SIZE; slot++)
        offer_as_origin(&params, slot);
}

void reference_take_geometry(struct take_geometry_params params)
{
    const struct scale colours = scale_in_use(params.scale, &params.target->colours);
    for (uint32_t slot = 0; !needs_origin(&params) && slot < SAMPLE_SIZE; slot++)
        take_sample_with_no_origin(&params, slot);
    for (uint32_t i = 0; i < params.vertex_count; i++)
        take_vertex(&params, i, &colours);
    for (uint32_t i = 0; i < params.element_count; i++)
        take_element(&params, i);
}
