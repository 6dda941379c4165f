// baton_view_show and baton_view_show_grid.
#include "base/text.h"
#include "view/posting.h"

static const struct role image_role = {
    "an image", "height x width x 1, 3 or 4, of up to 16384 a side", 3, ANY_TYPE, CHANNEL_COUNTS, 1,
    MAX_SIDE};

// A picture that has been checked. `image` is the batch's first, in the caller's memory.
struct batch {
    struct stored_image image;
    int count;
    size_t image_bytes; // Of one compact image.
    struct place place;
};

static enum status describe(const baton_view_picture *picture, uint32_t flags, struct batch *out)
{
    struct stored_image *image = &out->image;
    *out = (struct batch){.place.stream = picture->stream};
    TRY(CHECK_RESERVED(picture));
    if (picture->flags & ~(uint32_t)BATON_VIEW_ON_GPU)
        return FAIL(STATUS_BAD_INPUT, "a picture's only flag is BATON_VIEW_ON_GPU");
    if (picture->count < 0 || picture->count > MOST_IMAGES)
        return FAIL(STATUS_BAD_INPUT, "a batch has from 1 to %d images, not %lld", MOST_IMAGES,
                    (long long)picture->count);
    TRY(array_describe(&picture->array, &image_role, &image->array));
    TRY(array_scale(&picture->scale, &image->array, &image->scale));
    if (flags & BATON_VIEW_LINEAR && image->scale.colormap != COLORMAP_GRAY)
        return FAIL(STATUS_BAD_INPUT,
                    "a colour map's colours are finished, so they cannot be linear light");

    image->size = (struct kernel_size){(int)picture->array.shape[1], (int)picture->array.shape[0]};
    APPEND(image->caption, "%s", picture->caption ? picture->caption : "");
    out->count = picture->count > 0 ? (int)picture->count : 1;
    out->image_bytes = (size_t)image->size.width * (size_t)image->size.height *
                       (size_t)(image->array.channels * image->array.element_bytes);
    return STATUS_OK;
}

static size_t room_for(const struct batch *batch)
{
    return round_up(batch->image_bytes * (size_t)batch->count, sizeof(uint64_t));
}

// *first is set to the place of the first picture that is on a GPU, if any is.
static enum status measure(baton_view *view, const baton_view_picture *pictures, int count,
                           uint32_t flags, struct label *label, struct place *first)
{
    for (int i = 0; i < count; i++) {
        struct batch batch;
        TRY(describe(&pictures[i], flags, &batch));
        TRY(find_place(batch.image.array.data, &batch.place));
        TRY(array_check_place(view, batch.place, flags | pictures[i].flags));
        if (first->device == ON_HOST)
            *first = batch.place;
        if (batch.place.device != ON_HOST && batch.place.device != first->device)
            return FAIL(
                STATUS_BAD_INPUT,
                "a grid's images may be on the host and one GPU, not on cuda:%d and cuda:%d",
                first->device, batch.place.device);
        first->shuns_kernels |= batch.place.shuns_kernels;
        label->bytes[part_for(batch.place)] += room_for(&batch);
        label->image_count += batch.count;
        if (label->image_count > MOST_IMAGES)
            return FAIL(STATUS_BAD_INPUT, "a grid has at most %d images", MOST_IMAGES);
    }
    for (int part = 0; part < PART_COUNT; part++)
        label->bytes[part] +=
            label->bytes[part] > 0 ? (size_t)label->image_count * sizeof(struct survey) : 0;
    label->bytes[HOST_PART] += (size_t)label->image_count * sizeof(struct stored_image);
    return STATUS_OK;
}

static void note_batch(const struct batch *batch, size_t offset, struct stored_image *out)
{
    for (int i = 0; i < batch->count; i++) {
        out[i] = batch->image;
        out[i].array = array_compacted(batch->image.array, NULL, batch->image.size.width);
        out[i].part = part_for(batch->place);
        out[i].offset = offset + (size_t)i * batch->image_bytes;
    }
}

// Each picture is read on its own stream, which waits for the stream before it. One event on the
// last stream then marks the end of them all.
static enum status convert(baton_view *view, const baton_view_picture *pictures, int count,
                           uint32_t flags, struct staging_buffer *buffer, struct place *last)
{
    const size_t survey_bytes = (size_t)buffer->label.image_count * sizeof(struct survey);
    size_t used[PART_COUNT] = {0};
    for (int i = 0, index = 0; i < count; i++) {
        struct batch batch;
        TRY(describe(&pictures[i], flags, &batch));
        TRY(find_place(batch.image.array.data, &batch.place));
        const int part = part_for(batch.place);
        char *memory = buffer->parts[part]->address;
        if (part == GPU_PART && batch.place.stream != last->stream) {
            TRY(gpu_event_set(&buffer->written, *last));
            last->stream = batch.place.stream;
            TRY(gpu_event_follow(&buffer->written, &view->converter, *last));
        }
        if (used[part] == 0) {
            TRY(converter_clear(&view->converter, batch.place, memory, survey_bytes));
            used[part] = survey_bytes;
        }

        struct take_images_params params = array_survey_params(&batch.image);
        params.count = batch.count;
        params.image_stride = pictures[i].stride * params.source.element_bytes;
        params.copies = memory + used[part];
        params.surveys = (struct survey *)memory + index;
        TRY(converter_take_images(&view->converter, batch.place, params));
        note_batch(&batch, used[part], images_in(buffer) + index);
        used[part] += room_for(&batch);
        index += batch.count;
    }
    return STATUS_OK;
}

static enum status post(baton_view *view, const baton_view_picture *pictures, int count,
                        uint32_t flags)
{
    struct label label = {.is_light = flags & BATON_VIEW_LINEAR};
    struct place place = {.device = ON_HOST};
    struct staging_buffer *buffer = NULL;
    TRY(measure(view, pictures, count, flags, &label, &place));
    TRY(inbox_begin(&view->images, place, label, &buffer));
    const enum status converted = convert(view, pictures, count, flags, buffer, &place);
    return array_deliver(view, &view->images, place, buffer, converted, flags);
}

static enum status show(baton_view *view, const baton_view_picture *pictures, int count,
                        uint32_t flags)
{
    TRY(view_check(view));
    if (!pictures || count < 1 ||
        flags & ~(uint32_t)(BATON_VIEW_LINEAR | BATON_VIEW_WAIT | BATON_VIEW_ON_GPU))
        return FAIL(STATUS_BAD_INPUT, "the images are NULL or none, or a flag is not known");
    if (array_take_turn(view))
        return array_end_turn(view, post(view, pictures, count, flags));
    for (int i = 0; i < count; i++) // A mistake is the same whether or not the window is open.
        TRY(describe(&pictures[i], flags, &(struct batch){0}));
    return STATUS_OK;
}

baton_view_result baton_view_show_grid(baton_view *view, const baton_view_picture *pictures,
                                       int count, uint32_t flags)
{
    return result_of(show(view, pictures, count, flags));
}

baton_view_result baton_view_show(baton_view *view, const baton_view_array *image,
                                  struct CUstream_st *stream, uint32_t flags)
{
    return result_of(
        show(view, image ? &(baton_view_picture){*image, .stream = stream} : NULL, 1, flags));
}
