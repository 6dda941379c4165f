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

struct fitting {
    struct fit_image_params params;
    uint64_t *rows;
};

static void fit_row(void *argument, int y)
{
    const struct fitting *job = argument;
    const int width = job->params.target.size.width;
    for (int x = 0; x < width; x++)
        job->rows[(size_t)y * (size_t)width + (size_t)x] = fitted_pixel(&job->params, x, y);
}

void reference_fit_image(struct fit_image_params params, void *rows)
{
    parallel_rows(params.target.size.width, params.target.size.height, fit_row,
                  &(struct fitting){params, rows});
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
