#include <png.h>

#include "files/formats/formats.h"

// libpng adds the chunk that says sRGB.
enum status write_png(FILE *stream, const struct saved_frame *frame)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = frame->size.width,
        .height = frame->size.height,
        .format = PNG_FORMAT_RGBA,
    };
    return png_image_write_to_stdio(&image, stream, false, frame->pixels, 0, NULL)
               ? STATUS_OK
               : FAIL(STATUS_FAILED, "%s", image.message);
}
