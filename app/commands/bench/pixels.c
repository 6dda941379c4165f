#include "commands/bench/pixels.h"

#include <stdlib.h>

#include "base/frame.h"
#include "reference/reference.h"

#define CLOSE_STEPS 3 // A path is within 1 of the vulkan path, and that within 2 of the cpu path.
#define LEAST_SHARE_IF_DRAWN_APART 0.99

struct pixel_check pixels_compare(const uint8_t *actual, const uint8_t *expected,
                                  struct extent size, bool is_drawn_alike)
{
    struct pixel_check check = {.is_done = true};
    size_t close = 0;
    for (size_t pixel = 0; pixel < extent_pixels(size); pixel++) {
        int difference = 0;
        // --verify stamps the alpha with the frame's number, so only the colours count.
        for (size_t i = pixel * DISPLAY_PIXEL_BYTES; i < pixel * DISPLAY_PIXEL_BYTES + 3; i++) {
            const int step = abs(actual[i] - expected[i]);
            difference = step > difference ? step : difference;
        }
        close += difference <= CLOSE_STEPS;
        if (difference > check.largest_difference)
            check.largest_difference = difference;
    }
    check.share_close = (double)close / (double)extent_pixels(size);
    check.has_passed = check.share_close >= (is_drawn_alike ? 1 : LEAST_SHARE_IF_DRAWN_APART);
    return check;
}

enum status pixels_match_reference(const uint8_t *actual, const struct picture *picture,
                                   const struct effects *effects)
{
    const struct extent size = picture->size;
    struct reference *reference = reference_create(effects, (int)size.width, (int)size.height);
    const struct reference_frame frame = {
        .input = picture->pixels,
        .output = calloc(extent_pixels(size), DISPLAY_PIXEL_BYTES),
        .exposure = &(struct exposure){0},
    };
    struct pixel_check check = {0};
    if (reference && frame.output) {
        reference_run(reference, &frame);
        check = pixels_compare(actual, frame.output, size, true);
    }
    reference_destroy(&reference);
    free(frame.output);
    if (!check.is_done)
        return FAIL_NO_MEMORY();
    return check.has_passed ? STATUS_OK
                            : FAIL(STATUS_FAILED, "the pixels are wrong, by up to %d of 255",
                                   check.largest_difference);
}

enum status pixels_verdict(const struct results *results)
{
    for (const struct group *group = results->groups; group; group = group->next) {
        for (int id = 0; id < PATH_ID_COUNT; id++) {
            const struct series *series = group->series[id];
            if (series && series->pixels.is_done && !series->pixels.has_passed)
                return FAIL(STATUS_FAILED,
                            "on %s, the %s path's pixels are wrong, by up to %d of 255",
                            conditions_text(&group->conditions).text, path_names[id],
                            series->pixels.largest_difference);
        }
    }
    return STATUS_OK;
}
