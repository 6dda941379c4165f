// baton_view_show and baton_view_geometry, which check the caller's arrays and post them.
#include "base/text.h"
#include "view/calls.h"
#include "view/converter.h"
#include "view/thread.h"

#define DEFAULT_POINT_SIZE 2
#define LARGEST_POINT 64
#define MOST_ROWS 100000000 // So that all of the geometry's bytes can be counted in 32 bits.

#define FIRST_SERIAL 0x7fc1a5a57fc2b6b6 // Old pixels that a mark lands on are unlikely to match it.

#define FLOATS \
    (1u << ELEMENT_FLOAT32 | 1u << ELEMENT_FLOAT16 | 1u << ELEMENT_BFLOAT16 | 1u << ELEMENT_FLOAT64)
#define COLOURS (FLOATS | 1u << ELEMENT_UINT8 | 1u << ELEMENT_BOOL)
#define INDICES (~COLOURS)
#define CHANNEL_COUNTS (1u << 1 | 1u << 3 | 1u << 4)

_Static_assert(+ELEMENT_UINT8 == BATON_VIEW_UINT8 && +ELEMENT_UINT64 == BATON_VIEW_UINT64,
               "the types are numbered alike");

// What an array must be.
struct role {
    const char *name, *expected;
    int dimensions;
    uint32_t types, last_sizes; // Sets.
    int64_t least, most;        // Its other sizes.
};

static const struct role image_role = {
    "an image",
    "height x width x 1, 3 or 4 floats, bytes or bools, of up to 16384 a side",
    3,
    COLOURS,
    CHANNEL_COUNTS,
    1,
    MAX_SIDE};
static const struct role positions_role = {"positions", "N x 3 floats", 2, FLOATS, 1u << 3,
                                           0,           MOST_ROWS};
static const struct role colours_role = {
    "colours", "N x 1, 3 or 4 floats, bytes or bools", 2, COLOURS, CHANNEL_COUNTS, 0, MOST_ROWS};
static const struct role triangles_role = {
    "triangles", "M x 3 integers of 32 or 64 bits", 2, INDICES, 1u << 3, 0, MOST_ROWS};

static const struct {
    const char *name;
    int bytes;
} elements[ELEMENT_TYPE_COUNT] = {{"float32", 4}, {"float16", 2}, {"bfloat16", 2}, {"float64", 8},
                                  {"uint8", 1},   {"bool", 1},    {"int32", 4},    {"uint32", 4},
                                  {"int64", 8},   {"uint64", 8}};

static enum status check(const baton_view_array *array, const struct role *role)
{
    if ((unsigned)array->type >= ELEMENT_TYPE_COUNT)
        return FAIL(STATUS_BAD_INPUT, "%s cannot be of type %d", role->name, (int)array->type);
    bool fits = set_has(role->types, array->type);
    char shape[128] = "";
    for (int i = 0; i < role->dimensions; i++) {
        const int64_t size = array->shape[i];
        fits &= i + 1 < role->dimensions
                    ? size >= role->least && size <= role->most
                    : size > 0 && size <= 4 && set_has(role->last_sizes, (uint32_t)size);
        APPEND(shape, "%s%lld", i > 0 ? " x " : "", (long long)size);
    }
    if (!fits)
        return FAIL(STATUS_BAD_INPUT, "%s must be %s, not %s %s", role->name, role->expected, shape,
                    elements[array->type].name);
    return array->data || array->shape[0] == 0
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT, "the data of %s is NULL", role->name);
}

static enum status describe(const baton_view_array *array, const struct role *role,
                            struct strided_array *out)
{
    TRY(check(array, role));
    const int last = role->dimensions - 1;
    const int bytes = elements[array->type].bytes;
    *out = (struct strided_array){array->data, .type = (enum element_type)array->type,
                                  .element_bytes = bytes, .channels = (int)array->shape[last]};
    int64_t compact = 1;
    for (int i = last; i >= 0; compact *= array->shape[i--])
        out->strides[i == last ? 2 : i] = bytes * (array->strides ? array->strides[i] : compact);
    return STATUS_OK;
}

static enum status check_place(baton_view *view, struct place place, uint32_t flags)
{
    // Otherwise the host would read an address that it does not have.
    if (flags & BATON_VIEW_ON_GPU && place.device == ON_HOST)
        return FAIL(STATUS_UNAVAILABLE, "the array is on a GPU that this build of Baton cannot "
                                        "reach through CUDA: copy it to the host");
    return converter_prepare(&view->converter, place);
}

static enum status deliver(baton_view *view, struct inbox *inbox, struct place place,
                           struct staging_buffer *buffer, enum status converted, uint32_t flags)
{
    view_note_callers_gpu(view, place.device);
    if (place.shuns_kernels)
        view->shuns_kernels = true;
    TRY(inbox_post(inbox, place, buffer, converted));
    view->shows_images = inbox == &view->images;
    if (inbox == &view->images)
        view->has_pass = false;
    thread_wake();
    return flags & BATON_VIEW_WAIT ? gpu_event_await(&buffer->written) : STATUS_OK;
}

// A closed view posts nothing, and in the child of a fork its lock may be held for ever.
static bool take_turn(baton_view *view)
{
    return baton_view_is_open(view) && pthread_mutex_lock(&view->posting) == 0;
}

static enum status end_turn(baton_view *view, enum status status)
{
    pthread_mutex_unlock(&view->posting);
    return status;
}

#define ONE_AT_A_TIME(view, call) (take_turn(view) ? end_turn(view, call) : (call))

static enum status show(baton_view *view, const baton_view_array *image, struct place place,
                        uint32_t flags)
{
    struct take_image_params params = {.target.is_light = flags & BATON_VIEW_LINEAR};
    TRY(view_check(view));
    if (!image || flags & ~(uint32_t)(BATON_VIEW_LINEAR | BATON_VIEW_WAIT | BATON_VIEW_ON_GPU))
        return FAIL(STATUS_BAD_INPUT, "the image is NULL, or a flag is not known");
    TRY(describe(image, &image_role, &params.source));
    if (!baton_view_is_open(view))
        return STATUS_OK;

    params.target.size = (struct kernel_size){(int)image->shape[1], (int)image->shape[0]};
    const size_t pixel_bytes = params.target.is_light ? LINEAR_PIXEL_BYTES : DISPLAY_PIXEL_BYTES;
    struct label label = {params.target,
                          .bytes = (size_t)(image->shape[0] * image->shape[1]) * pixel_bytes};
    const size_t marks_at = round_up(label.bytes, sizeof *params.marks);
    if (params.source.channels == 4) {
        static _Atomic uint64_t serial = FIRST_SERIAL;
        label.serial = params.serial = serial++;
        label.bytes = marks_at + sizeof *params.marks;
    }
    struct staging_buffer *buffer = NULL;
    TRY(find_place(image->data, &place));
    TRY(check_place(view, place, flags));
    TRY(inbox_begin(&view->images, place, label, &buffer));
    params.target.pixels = buffer->block->address;
    params.marks = label.serial ? (void *)((char *)params.target.pixels + marks_at) : NULL;
    return deliver(view, &view->images, place, buffer,
                   converter_take_image(&view->converter, place, params), flags);
}

baton_view_result baton_view_show(baton_view *view, const baton_view_array *image,
                                  struct CUstream_st *stream, uint32_t flags)
{
    return result_of(
        ONE_AT_A_TIME(view, show(view, image, (struct place){.stream = stream}, flags)));
}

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
    TRY(describe(&shapes->positions, &positions_role, &out->positions));
    if (is_given(&shapes->colors))
        TRY(describe(&shapes->colors, &colours_role, &out->colours));
    if (is_given(&shapes->colors) && shapes->colors.shape[0] != shapes->positions.shape[0])
        return FAIL(STATUS_BAD_INPUT, "there are %lld colours for %lld positions",
                    (long long)shapes->colors.shape[0], (long long)shapes->positions.shape[0]);
    if (is_given(&shapes->triangles))
        TRY(describe(&shapes->triangles, &triangles_role, &out->triangles));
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

static enum status set_geometry(baton_view *view, const baton_view_shapes *shapes,
                                struct place place, uint32_t flags)
{
    struct take_geometry_params params = {0};
    TRY(view_check(view));
    if (!shapes || flags & ~(uint32_t)(BATON_VIEW_WAIT | BATON_VIEW_ON_GPU))
        return FAIL(STATUS_BAD_INPUT, "the shapes are NULL, or a flag is not known");
    TRY(describe_shapes(shapes, &params));
    if (!baton_view_is_open(view))
        return STATUS_OK;

    const struct geometry geometry = {
        .bytes = params.vertex_count * sizeof(struct stored_vertex) +
                 params.triangle_count * sizeof(uint32_t[3]),
        .vertex_count = params.vertex_count,
        .triangle_count = params.triangle_count,
        .is_mesh = is_given(&shapes->triangles),
        .point_size = shapes->point_size > 0 ? shapes->point_size : DEFAULT_POINT_SIZE,
    };
    const struct label label = {.geometry = geometry,
                                .bytes = sizeof *params.target + geometry.bytes};
    struct staging_buffer *buffer = NULL;
    TRY(find_shapes(&params, &place));
    if (params.vertex_count > 0)
        TRY(check_place(view, place, flags));
    TRY(inbox_begin(&view->shapes, place, label, &buffer));
    params.target = buffer->block->address;
    return deliver(view, &view->shapes, place, buffer,
                   converter_take_geometry(&view->converter, place, params), flags);
}

baton_view_result baton_view_geometry(baton_view *view, const baton_view_shapes *shapes,
                                      struct CUstream_st *stream, uint32_t flags)
{
    return result_of(
        ONE_AT_A_TIME(view, set_geometry(view, shapes, (struct place){.stream = stream}, flags)));
}
