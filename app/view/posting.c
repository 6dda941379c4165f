#include "view/posting.h"

#include "base/text.h"
#include "view/thread.h"

_Static_assert(+ELEMENT_UINT8 == BATON_VIEW_UINT8 && +ELEMENT_UINT16 == BATON_VIEW_UINT16,
               "the types are numbered alike");

static const struct {
    const char *name;
    int bytes;
} elements[ELEMENT_TYPE_COUNT] = {{"float32", 4}, {"float16", 2}, {"bfloat16", 2}, {"float64", 8},
                                  {"uint8", 1},   {"bool", 1},    {"int32", 4},    {"uint32", 4},
                                  {"int64", 8},   {"uint64", 8},  {"int8", 1},     {"int16", 2},
                                  {"uint16", 2}};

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

enum status array_describe(const baton_view_array *array, const struct role *role,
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

struct strided_array array_compacted(struct strided_array array, const void *data, int width)
{
    const int64_t pixel = (int64_t)array.channels * array.element_bytes;
    return (struct strided_array){data,
                                  {width * pixel, pixel, array.element_bytes},
                                  array.type,
                                  array.element_bytes,
                                  array.channels};
}

enum status array_scale(const baton_view_scale *given, const struct strided_array *array,
                        struct scale *out)
{
    static const char *const colormaps[COLORMAP_COUNT] = {"viridis", "turbo", "coolwarm", "gray",
                                                          "labels"};
    const baton_view_scale wanted = given ? *given : (baton_view_scale){0};
    const bool has_ends = wanted.low != 0 || wanted.high != 0;
    int colormap = COLORMAP_GRAY;
    TRY(CHECK_RESERVED(&wanted));
    if (has_ends &&
        (wanted.is_auto || !isfinite(wanted.high - wanted.low) || wanted.low == wanted.high))
        return FAIL(STATUS_BAD_INPUT,
                    "a range is automatic, or has two finite ends that differ, not %g and %g",
                    wanted.low, wanted.high);
    if (wanted.colormap)
        TRY(find_name(colormaps, COLORMAP_COUNT, "colour map", wanted.colormap, &colormap));
    if (colormap != COLORMAP_GRAY && array->channels != 1)
        return FAIL(STATUS_BAD_INPUT, "a colour map is for one channel, and these colours have %d",
                    array->channels);

    const bool has_no_own_range = is_integer_type(array->type) && array->channels == 1 &&
                                  array->type != ELEMENT_UINT8 && array->type != ELEMENT_UINT16;
    *out = (struct scale){
        .low = wanted.low,
        .high = has_ends ? wanted.high : full_scale_of(array->type),
        .colormap = (enum colormap)colormap,
        .is_default = !has_ends && !wanted.is_auto,
        .is_auto = wanted.is_auto || (!has_ends && has_no_own_range),
    };
    return STATUS_OK;
}

// A value that rounds to black or to white does not count as clipped.
struct take_images_params array_survey_params(const struct stored_image *image)
{
    const double margin = (image->scale.high - image->scale.low) / 510;
    return (struct take_images_params){image->array, .size = image->size, .count = 1,
                                       .floor = key_of(image->scale.low - margin),
                                       .ceiling = key_of(image->scale.high + margin)};
}

enum status array_check_place(baton_view *view, struct place place, uint32_t flags)
{
    // Otherwise the host would read an address that it does not have.
    if (flags & BATON_VIEW_ON_GPU && place.device == ON_HOST)
        return FAIL(STATUS_UNAVAILABLE, "the array is on a GPU that this build of Baton cannot "
                                        "reach through CUDA: copy it to the host");
    return converter_prepare(&view->converter, place);
}

enum status array_deliver(baton_view *view, struct inbox *inbox, struct place place,
                          struct staging_buffer *buffer, enum status converted, uint32_t flags)
{
    view_note_callers_gpu(view, place.device);
    if (place.shuns_kernels)
        view->shuns_kernels = true;
    TRY(inbox_post(inbox, place, buffer, converted));
    if (!(flags & ARRAY_KEEPS_CONTENT))
        view->shows_images = inbox == &view->images;
    if (inbox != &view->images)
        view->is_framing_due = true;
    if (inbox == &view->images)
        view->has_pass = false;
    thread_wake();
    return flags & BATON_VIEW_WAIT ? gpu_event_await(&buffer->written) : STATUS_OK;
}

// In the child of a fork, the lock may be held for ever.
bool array_take_turn(baton_view *view)
{
    return baton_view_is_open(view) && pthread_mutex_lock(&view->posting) == 0;
}

enum status array_end_turn(baton_view *view, enum status status)
{
    pthread_mutex_unlock(&view->posting);
    return status;
}
