// What a view says of the caller's numbers, in its window and in the log.
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "view/state.h"

// Describes the first image that its default range does not suit, if there is one.
static bool describe_clipping(const struct image_set *set, char *out, size_t room)
{
    for (int i = 0; !set->is_light && i < set->count; i++) {
        const struct stored_image *image = &set->images[i];
        const double share =
            image->survey.clipped_count / ((double)image->size.width * image->size.height);
        if (!image->scale.is_default || image->scale.is_auto ||
            image->scale.colormap == COLORMAP_LABELS || share <= 0.25)
            continue;
        text_append(out, room,
                    "%s%sthe values run from %g to %g, and %.0f%% are clipped to 0 to %g: "
                    "give range=(low, high) or range=\"auto\"",
                    image->caption, *image->caption ? ": " : "",
                    number_of_key(~image->survey.lowest_inverted),
                    number_of_key(image->survey.highest), 100 * share, image->scale.high);
        return true;
    }
    return false;
}

void view_check_values(baton_view *view, const struct image_set *set)
{
    char clipping[sizeof view->viewer.notes.advice] = "";
    if (!view->has_told_of_clipping && describe_clipping(set, clipping, sizeof clipping)) {
        notice("%s", clipping);
        view->has_told_of_clipping = true;
    }
    for (int i = 0; set == &view->shown && i < set->count && !view->has_told_of_blank_alpha; i++) {
        view->has_told_of_blank_alpha = !(set->images[i].survey.alphas & ALPHA_ABOVE_ZERO);
        if (view->has_told_of_blank_alpha)
            notice(
                "an image's alpha is 0 everywhere, so a window shows its colours, but a PNG of it "
                "will look blank: give three channels, or set the alpha");
    }
}

baton_view_pixel view_pixel_under_pointer(const baton_view *view)
{
    const struct input *input = &view->viewer.display.input;
    int pixel[2] = {0};
    const int image =
        input->has_pointer && view->viewer.notes.are_of_images && !input_is_on_control(input)
            ? images_pixel_at(&view->shown, engine_settings(view->engine).size, &input->look,
                              (double[]){input->pointer_x, input->pointer_y}, pixel)
            : -1;
    return image < 0 ? (baton_view_pixel){0} : (baton_view_pixel){true, image, pixel[0], pixel[1]};
}

// A float is written with the fewest digits that read back as the same value.
static void write_element(char out[32], enum element_type type, uint64_t bits)
{
    const double number = number_of(type, bits);
    if (type == ELEMENT_UINT64)
        snprintf(out, 32, "%" PRIu64, bits);
    else if (type > ELEMENT_FLOAT64)
        snprintf(out, 32, "%" PRId64, type == ELEMENT_INT64 ? (int64_t)bits : (int64_t)number);
    for (int digits = 6; type <= ELEMENT_FLOAT64 && digits <= 17; digits++) {
        snprintf(out, 32, "%.*g", digits, number);
        if (type == ELEMENT_FLOAT64 ? strtod(out, NULL) == number
                                    : type != ELEMENT_FLOAT32 || strtof(out, NULL) == number)
            return;
    }
}

static enum status describe_pixel(baton_view *view, baton_view_pixel pixel, struct hud_notes *notes)
{
    const struct stored_image *image = &view->shown.images[pixel.image];
    struct strided_array array = image->array;
    uint64_t elements[4];
    TRY(inbox_read(&view->images, image->part,
                   image->offset +
                       (size_t)(pixel.y * array.strides[0] + pixel.x * array.strides[1]),
                   elements, (size_t)array.strides[1]));
    array.data = (const char *)elements;
    APPEND(notes->under_pointer, " x %d, y %d:", pixel.x, pixel.y);
    for (int c = 0; c < array.channels; c++) {
        char text[32];
        write_element(text, array.type, bits_at(&array, 0, 0, c));
        APPEND(notes->under_pointer, " %s ", text);
    }
    return STATUS_OK;
}

enum status view_write_notes(baton_view *view, enum content content)
{
    struct hud_notes *notes = &view->viewer.notes;
    const struct input *input = &view->viewer.display.input;
    const bool are_images = content >= CONTENT_LIGHT;
    if (!view_has_screen(view))
        return STATUS_OK;
    *notes = (struct hud_notes){are_images                    ? &view->shown
                                : content == CONTENT_GEOMETRY ? &view->colours
                                                              : NULL,
                                .are_of_images = are_images};
    if (notes->set && !(are_images && input->look.has_auto_range) &&
        describe_clipping(notes->set, notes->advice, sizeof notes->advice) && are_images &&
        !view->viewer.params.leaves_keys)
        APPEND(notes->advice, ", or press R");
    const baton_view_pixel pixel = view_pixel_under_pointer(view);
    return pixel.is_there ? describe_pixel(view, pixel, notes) : STATUS_OK;
}
