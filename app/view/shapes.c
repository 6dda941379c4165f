// baton_view_geometry.
#include "view/arrays.h"

#define DEFAULT_POINT_SIZE 2
#define LARGEST_POINT 64
#define MOST_ROWS 100000000 // So that all of the geometry's bytes can be counted in 32 bits.

#define FLOATS \
    (1u << ELEMENT_FLOAT32 | 1u << ELEMENT_FLOAT16 | 1u << ELEMENT_BFLOAT16 | 1u << ELEMENT_FLOAT64)
#define INDICES \
    (1u << ELEMENT_INT32 | 1u << ELEMENT_UINT32 | 1u << ELEMENT_INT64 | 1u << ELEMENT_UINT64)

static const struct role positions_role = {"positions", "N x 3 floats", 2, FLOATS, 1u << 3,
                                           0,           MOST_ROWS};
static const struct role colours_role = {"colours", "N x 1, 3 or 4", 2, ANY_TYPE, CHANNEL_COUNTS,
                                         0,         MOST_ROWS};
static const struct role triangles_role = {
    "triangles", "M x 3 integers of 32 or 64 bits", 2, INDICES, 1u << 3, 0, MOST_ROWS};

static bool is_given(const baton_view_array *array)
{
    return array->data || array->shape[1] != 0;
}

static enum status describe_shapes(const baton_view_shapes *shapes,
                                   struct take_geometry_params *out)
{
    TRY(CHECK_RESERVED(shapes));
    if (!(shapes->point_size == 0 ||
          (shapes->point_size >= 1 && shapes->point_size <= LARGEST_POINT)))
        return FAIL(STATUS_BAD_INPUT, "a point's size is from 1 to %d pixels, not %g",
                    LARGEST_POINT, shapes->point_size);
    TRY(array_describe(&shapes->positions, &positions_role, &out->positions));
    if (is_given(&shapes->colors))
        TRY(array_describe(&shapes->colors, &colours_role, &out->colours));
    if (is_given(&shapes->colors) && shapes->colors.shape[0] != shapes->positions.shape[0])
        return FAIL(STATUS_BAD_INPUT, "there are %lld colours for %lld positions",
                    (long long)shapes->colors.shape[0], (long long)shapes->positions.shape[0]);
    if (is_given(&shapes->colors))
        TRY(array_scale(shapes->scale, &out->colours, &out->scale));
    else if (shapes->scale)
        return FAIL(STATUS_BAD_INPUT, "a range or a colour map needs colours to apply to");
    if (is_given(&shapes->triangles))
        TRY(array_describe(&shapes->triangles, &triangles_role, &out->triangles));
    out->vertex_count = (uint32_t)shapes->positions.shape[0];
    out->triangle_count = is_given(&shapes->triangles) && out->vertex_count > 0
                              ? (uint32_t)shapes->triangles.shape[0]
                              : 0;
    return STATUS_OK;
}

// Where a kernel was given the host's memory, it would fault.
static enum status find_shapes(const struct take_geometry_params *params, struct place *out)
{
    const void *others[] = {params->colours.data,
                            params->triangle_count > 0 ? params->triangles.data : NULL};
    out->device = ON_HOST;
    if (params->vertex_count > 0)
        TRY(find_place(params->positions.data, out));
    const int device = out->device;
    for (size_t i = 0; i < COUNT_OF(others) && params->vertex_count > 0; i++) {
        if (others[i])
            TRY(find_place(others[i], out));
        if (out->device != device)
            return FAIL(STATUS_BAD_INPUT, "the %s must be on the same device as the positions",
                        i == 0 ? "colours" : "triangles");
    }
    return STATUS_OK;
}

static enum status convert(baton_view *view, struct place place, const struct stored_image *colours,
                           struct take_geometry_params params)
{
    struct take_images_params survey = array_survey_params(colours);
    survey.surveys = &params.target->colours;
    TRY(converter_clear(&view->converter, place, params.target, sizeof *params.target));
    if (colours->size.height > 0)
        TRY(converter_take_images(&view->converter, place, survey));
    return converter_take_geometry(&view->converter, place, params);
}

static enum status post(baton_view *view, const baton_view_shapes *shapes,
                        struct take_geometry_params params, struct place place, uint32_t flags)
{
    const struct geometry geometry = {
        .bytes = params.vertex_count * sizeof(struct stored_vertex) +
                 params.triangle_count * sizeof(uint32_t[3]),
        .vertex_count = params.vertex_count,
        .triangle_count = params.triangle_count,
        .is_mesh = is_given(&shapes->triangles),
        .point_size = shapes->point_size > 0 ? shapes->point_size : DEFAULT_POINT_SIZE,
    };
    const struct kernel_size column = {1, params.colours.data ? (int)params.vertex_count : 0};
    struct label label = {.geometry = geometry, .colours = {params.colours, column, params.scale}};
    struct staging_buffer *buffer = NULL;
    TRY(find_shapes(&params, &place));
    if (params.vertex_count > 0)
        TRY(array_check_place(view, place, flags));
    label.colours.part = part_for(place);
    label.bytes[part_for(place)] = sizeof *params.target + geometry.bytes;
    TRY(inbox_begin(&view->shapes, place, label, &buffer));
    params.target = buffer->parts[part_for(place)]->address;
    return array_deliver(view, &view->shapes, place, buffer,
                         convert(view, place, &label.colours, params), flags);
}

static enum status set_geometry(baton_view *view, const baton_view_shapes *shapes,
                                struct place place, uint32_t flags)
{
    struct take_geometry_params params = {0};
    TRY(view_check(view));
    if (!shapes || flags & ~(uint32_t)(BATON_VIEW_WAIT | BATON_VIEW_ON_GPU))
        return FAIL(STATUS_BAD_INPUT, "the shapes are NULL, or a flag is not known");
    TRY(describe_shapes(shapes, &params));
    return array_take_turn(view) ? array_end_turn(view, post(view, shapes, params, place, flags))
                                 : STATUS_OK;
}

baton_view_result baton_view_geometry(baton_view *view, const baton_view_shapes *shapes,
                                      struct CUstream_st *stream, uint32_t flags)
{
    return result_of(set_geometry(view, shapes, (struct place){.stream = stream}, flags));
}
