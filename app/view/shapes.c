// baton_view_geometry, baton_view_lines and baton_view_remove.
#include <stdlib.h>

#include "view/posting.h"

#define DEFAULT_POINT_SIZE 2
#define LARGEST_POINT 64
#define MOST_ROWS 100000000 // So that all of a shape's bytes can be counted in 32 bits.

#define INTEGERS                                                                \
    (~(1u << ELEMENT_FLOAT32 | 1u << ELEMENT_FLOAT16 | 1u << ELEMENT_BFLOAT16 | \
       1u << ELEMENT_FLOAT64 | 1u << ELEMENT_BOOL))

enum {
    POSITIONS,
    COLOURS,
    INDICES,
    ARRAY_COUNT
};

static const struct role roles[] = {
    {"positions", "N x 2, 3 or 4", 2, ANY_TYPE, 1u << 2 | 1u << 3 | 1u << 4, 0, MOST_ROWS},
    {"colours", "N x 1, 3 or 4", 2, ANY_TYPE, CHANNEL_COUNTS, 0, MOST_ROWS},
    {"triangles", "M x 3 integers", 2, INTEGERS, 1u << 3, 0, MOST_ROWS},
    {"edges", "M x 2 integers", 2, INTEGERS, 1u << 2, 0, MOST_ROWS},
};

// A shape that has been checked. Each of its arrays is described as an image, with no size if the
// shape lacks it.
struct request {
    struct stored_image arrays[ARRAY_COUNT];
    struct shape shape;
};

static uint32_t rows_in(const struct stored_image *array)
{
    return (uint32_t)array->size.width * (uint32_t)array->size.height;
}

static bool is_given(const baton_view_array *array)
{
    return array->data || array->shape[1] != 0;
}

static enum status describe_rows(const baton_view_array *array, struct role role, bool has_three,
                                 struct stored_image *out)
{
    role.dimensions += has_three;
    TRY(array_describe(array, &role, &out->array));
    const int64_t width = has_three ? array->shape[1] : 1;
    if (width * array->shape[0] > MOST_ROWS)
        return FAIL(STATUS_BAD_INPUT, "there cannot be more than %d %s", MOST_ROWS, role.name);
    out->size = (struct kernel_size){(int)width, (int)array->shape[0]};
    return STATUS_OK;
}

static enum status describe_colours(const baton_view_shapes *shapes, uint32_t count,
                                    struct stored_image *out)
{
    const int64_t *shape = shapes->colors.shape;
    if (!is_given(&shapes->colors))
        return shapes->scale
                   ? FAIL(STATUS_BAD_INPUT, "a range or a colour map needs colours to apply to")
                   : STATUS_OK;
    const bool is_map_of_greys =
        shape[2] == 1 && shape[0] != count && (double)shape[0] * (double)shape[1] == count;
    TRY(describe_rows(&shapes->colors, roles[COLOURS], shape[2] > 1 || is_map_of_greys, out));
    if (rows_in(out) != count && rows_in(out) != 1)
        return FAIL(STATUS_BAD_INPUT, "there are %u colours for %u positions", rows_in(out), count);
    return array_scale(shapes->scale, &out->array, &out->scale);
}

static enum status describe(const baton_view_shapes *shapes, enum shape_kind kind,
                            const baton_view_array *indices, struct request *out)
{
    struct stored_image *arrays = out->arrays;
    TRY(CHECK_RESERVED(shapes));
    if (!(shapes->point_size == 0 ||
          (shapes->point_size >= 1 && shapes->point_size <= LARGEST_POINT)))
        return FAIL(STATUS_BAD_INPUT, "%s is from 1 to %d pixels, not %g",
                    kind == SHAPE_LINES ? "a line's width" : "a point's size", LARGEST_POINT,
                    shapes->point_size);
    if (kind == SHAPE_LINES && is_given(&shapes->triangles))
        return FAIL(STATUS_BAD_INPUT, "lines have no triangles");
    TRY(describe_rows(&shapes->positions, roles[POSITIONS], shapes->positions.shape[2] > 1,
                      &arrays[POSITIONS]));
    const uint32_t count = rows_in(&arrays[POSITIONS]);
    TRY(describe_colours(shapes, count, &arrays[COLOURS]));
    if (indices)
        TRY(describe_rows(indices, roles[INDICES + (kind == SHAPE_LINES)], false,
                          &arrays[INDICES]));
    if (count == 0)
        memset(arrays, 0, sizeof out->arrays);

    const uint32_t elements =
        kind == SHAPE_LINES && !indices && count > 0 ? count - 1 : rows_in(&arrays[INDICES]);
    out->shape = (struct shape){
        .bytes = count * sizeof(struct stored_vertex) + elements * sizeof(uint32_t[3]),
        .kind = kind,
        .vertex_count = count,
        .element_count = elements,
        .point_size = shapes->point_size > 0 ? shapes->point_size : DEFAULT_POINT_SIZE,
    };
    return STATUS_OK;
}

static size_t compact_bytes(const struct stored_image *array)
{
    return round_up((size_t)rows_in(array) *
                        (size_t)(array->array.channels * array->array.element_bytes),
                    sizeof(uint64_t));
}

// The shape is converted on a GPU if any of its arrays is there. This also sets each array's part.
static enum status find_shape(struct request *request, struct place *out)
{
    out->device = ON_HOST;
    for (struct stored_image *each = request->arrays; each < request->arrays + ARRAY_COUNT;
         each++) {
        struct place place = *out;
        if (rows_in(each) == 0)
            continue;
        TRY(find_place(each->array.data, &place));
        each->part = part_for(place);
        if (place.device != ON_HOST && out->device != ON_HOST && place.device != out->device)
            return FAIL(
                STATUS_BAD_INPUT,
                "a shape's arrays may be on the host and one GPU, not on cuda:%d and cuda:%d",
                out->device, place.device);
        if (place.device != ON_HOST)
            *out = place;
    }
    return STATUS_OK;
}

// Packs host arrays into the buffer's pinned part, and queues their copy to the GPU part's end.
static enum status send_to_gpu(baton_view *view, struct place place, struct request *request,
                               struct staging_buffer *buffer)
{
    const size_t *bytes = buffer->label.bytes;
    char *pinned = buffer->parts[HOST_PART]->address;
    char *on_gpu = (char *)buffer->parts[GPU_PART]->address + bytes[GPU_PART] - bytes[HOST_PART];
    size_t used = 0;
    TRY(gpu_event_await(&buffer->written)); // Only a caller who is very far ahead waits here.
    for (struct stored_image *each = request->arrays; each < request->arrays + ARRAY_COUNT;
         each++) {
        if (rows_in(each) == 0 || each->part == GPU_PART)
            continue;
        struct take_images_params copy = array_survey_params(each);
        copy.copies = pinned + used;
        copy.surveys = &each->survey;
        reference_take_images(copy);
        each->array = array_compacted(each->array, on_gpu + used, each->size.width);
        used += compact_bytes(each);
    }
    return converter_upload(&view->converter, place, on_gpu, pinned, used);
}

static struct rows rows_of(const struct stored_image *array)
{
    struct rows rows = {array->array, (uint32_t)array->size.width};
    if (rows_in(array) == 1) // A single row serves for every position.
        rows.array.strides[0] = 0;
    return rows;
}

static enum status convert(baton_view *view, struct place place, struct request *request,
                           struct staging_buffer *buffer)
{
    const struct stored_image *arrays = request->arrays;
    const struct shape *shape = &request->shape;
    struct geometry_header *header = buffer->parts[part_for(place)]->address;
    if (buffer->label.is_pinned)
        TRY(send_to_gpu(view, place, request, buffer));
    if (rows_in(&arrays[COLOURS]) > 0) {
        struct take_images_params survey = array_survey_params(&arrays[COLOURS]);
        survey.surveys = &header->colours;
        TRY(converter_clear(&view->converter, place, survey.surveys, sizeof *survey.surveys));
        TRY(converter_take_images(&view->converter, place, survey));
    }
    const struct take_geometry_params params = {
        rows_of(&arrays[POSITIONS]),
        rows_of(&arrays[COLOURS]),
        rows_in(&arrays[INDICES]) > 0 ? arrays[INDICES].array : (struct strided_array){0},
        shape->vertex_count,
        shape->element_count,
        shape->kind != SHAPE_POINTS,
        arrays[COLOURS].scale,
        header};
    return converter_take_geometry(&view->converter, place, params);
}

static enum status post(baton_view *view, struct named_shape *named, struct request request,
                        struct place place, uint32_t flags)
{
    struct label label = {.shape = request.shape, .colours = request.arrays[COLOURS]};
    struct staging_buffer *buffer = NULL;
    TRY(find_shape(&request, &place));
    if (request.shape.vertex_count > 0)
        TRY(array_check_place(view, place, flags));
    for (int i = 0; place.device != ON_HOST && i < ARRAY_COUNT; i++)
        label.bytes[HOST_PART] +=
            request.arrays[i].part == HOST_PART ? compact_bytes(&request.arrays[i]) : 0;
    label.is_pinned = label.bytes[HOST_PART] > 0;
    label.colours.part = part_for(place);
    label.bytes[part_for(place)] = sizeof(struct geometry_header) +
                                   round_up(request.shape.bytes, sizeof(uint64_t)) +
                                   label.bytes[HOST_PART];
    TRY(inbox_begin(&named->inbox, place, label, &buffer));
    return array_deliver(view, &named->inbox, place, buffer, convert(view, place, &request, buffer),
                         flags);
}

// Names -------------------------------------------------------------------------------------------

static struct named_shape *find_named(baton_view *view, const char *name)
{
    for (int i = 0; i < view->shape_count; i++) {
        if (view->named[i]->is_in_use && !strcmp(view->named[i]->name, name))
            return view->named[i];
    }
    return NULL;
}

// The place of a shape that has been removed is reused first.
static enum status find_unused(baton_view *view, struct named_shape **out)
{
    int i = 0;
    while (i < view->shape_count && view->named[i]->is_in_use)
        i++;
    if (i == MOST_SHAPES)
        return FAIL(STATUS_BAD_INPUT,
                    "a view has at most %d shapes: remove one, or use its name again", MOST_SHAPES);
    if (i == view->shape_count) {
        view->named[i] = calloc(1, sizeof **out);
        if (!view->named[i])
            return FAIL_NO_MEMORY();
        pthread_mutex_init(&view->named[i]->inbox.lock, NULL);
        view->named[i]->inbox.converter = &view->converter;
        view->shape_count++;
    }
    *out = view->named[i];
    return STATUS_OK;
}

static enum status replace(baton_view *view, const char *name, const struct request *request,
                           struct place place, uint32_t flags)
{
    struct named_shape *named = find_named(view, name);
    if (!named)
        TRY(find_unused(view, &named));
    TRY(post(view, named, *request, place, flags));
    snprintf(named->name, sizeof named->name, "%s", name);
    named->is_in_use = true;
    return STATUS_OK;
}

static enum status set_shape(baton_view *view, const baton_view_shapes *shapes,
                             enum shape_kind kind, const baton_view_array *indices,
                             struct CUstream_st *stream, uint32_t flags)
{
    struct request request = {0};
    TRY(view_check(view));
    if (!shapes || flags & ~(uint32_t)(BATON_VIEW_WAIT | BATON_VIEW_ON_GPU))
        return FAIL(STATUS_BAD_INPUT, "the shapes are NULL, or a flag is not known");
    const char *name = shapes->name ? shapes->name : "";
    if (strlen(name) >= SHAPE_NAME_BYTES)
        return FAIL(STATUS_BAD_INPUT, "a shape's name has at most %d bytes", SHAPE_NAME_BYTES - 1);
    TRY(describe(shapes, kind, indices, &request));
    return array_take_turn(view)
               ? array_end_turn(
                     view, replace(view, name, &request, (struct place){.stream = stream}, flags))
               : STATUS_OK;
}

baton_view_result baton_view_geometry(baton_view *view, const baton_view_shapes *shapes,
                                      struct CUstream_st *stream, uint32_t flags)
{
    const bool is_mesh = shapes && is_given(&shapes->triangles);
    return result_of(set_shape(view, shapes, is_mesh ? SHAPE_MESH : SHAPE_POINTS,
                               is_mesh ? &shapes->triangles : NULL, stream, flags));
}

baton_view_result baton_view_lines(baton_view *view, const baton_view_shapes *shapes,
                                   const baton_view_array *edges, struct CUstream_st *stream,
                                   uint32_t flags)
{
    return result_of(set_shape(view, shapes, SHAPE_LINES, edges, stream, flags));
}

// An empty shape replaces the removed one. A view that is showing images goes on showing them.
static enum status remove_shape(baton_view *view, const char *name)
{
    struct named_shape *named = find_named(view, name);
    if (!named)
        return STATUS_OK;
    TRY(post(view, named, (struct request){0}, (struct place){0}, ARRAY_KEEPS_CONTENT));
    named->is_in_use = false;
    return STATUS_OK;
}

baton_view_result baton_view_remove(baton_view *view, const char *name)
{
    const enum status status = view_check(view);
    return result_of(status == STATUS_OK && array_take_turn(view)
                         ? array_end_turn(view, remove_shape(view, name ? name : ""))
                         : status);
}
