#include "files/formats/formats.h"
#include "files/formats/openexr.h"
#include "reference/encoding.h"

// EXR's colours are premultiplied.
enum status write_exr(FILE *stream, const struct saved_frame *frame)
{
    const uint16_t *pixels = frame->pixels;
    struct picture premultiplied = {0};
    if (frame->has_transparency && !frame->is_premultiplied) {
        TRY(picture_allocate(frame->size, &premultiplied));
        for (size_t i = 0; i < 4 * extent_pixels(frame->size); i++)
            premultiplied.pixels[i] =
                i % 4 == 3
                    ? pixels[i]
                    : half_from_float(half_to_float(pixels[i]) * half_to_float(pixels[i | 3]));
        pixels = premultiplied.pixels;
    }
    const char *complaint = exr_write(stream, (int)frame->size.width, (int)frame->size.height,
                                      pixels, frame->has_transparency);
    picture_free(&premultiplied);
    return complaint ? FAIL(STATUS_FAILED, "%s", complaint) : STATUS_OK;
}
