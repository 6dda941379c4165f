#include <png.h>
#include <zlib.h>

#include "base/frame.h"
#include "files/formats/formats.h"

static void on_error(png_structp png, png_const_charp message)
{
    failure_record("%s", message);
    png_longjmp(png, 1);
}

static enum status write_rows(png_structp png, png_infop info, const struct saved_frame *frame)
{
    if (setjmp(png_jmpbuf(png)))
        return STATUS_FAILED;
    png_set_IHDR(png, info, frame->size.width, frame->size.height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    if (frame->is_hurried) {
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
        png_set_compression_strategy(png, Z_RLE);
    }
    png_write_info(png, info);
    for (size_t y = 0; y < frame->size.height; y++)
        png_write_row(png,
                      (png_const_bytep)frame->pixels + y * frame->size.width * DISPLAY_PIXEL_BYTES);
    png_write_end(png, info);
    return STATUS_OK;
}

enum status write_png(FILE *stream, const struct saved_frame *frame)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    const enum status status = info ? write_rows(png, info, frame) : FAIL_NO_MEMORY();
    png_destroy_write_struct(&png, &info);
    return status;
}
