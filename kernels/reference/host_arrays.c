#include "host_arrays.h"

#include "parallel.h"

static void take_row(void *argument, int y)
{
    const struct take_image_params *params = argument;
    for (int x = 0; x < params->target.size.width; x++)
        take_pixel(params, x, y);
}

void reference_take_image(struct take_image_params params)
{
    parallel_rows(params.target.size.width, params.target.size.height, take_row, &params);
}

static void compose_row(void *argument, int y)
{
    const struct compose_params *params = argument;
    const size_t first = (size_t)y * (size_t)params->frame.size.width;
    for (int x = 0; x < params->frame.size.width; x++) {
        if (params->source.is_light)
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
    for (int x = 0; x < params->frame.size.width; x++)
        flatten_pixel(params, x, y);
}

void reference_flatten(struct flatten_params params)
{
    parallel_rows(params.frame.size.width, params.frame.size.height, flatten_row, &params);
}

void reference_take_geometry(struct take_geometry_params params)
{
    struct geometry_header header = {0};
    find_origin(&params, header.origin);
    for (uint32_t i = 0; i < params.vertex_count; i++)
        take_vertex(&params, i, header.origin, header.bounds);
    for (uint32_t i = 0; i < params.triangle_count; i++)
        take_triangle(&params, i);
    *params.target = header;
}
