// The first page of a TIFF.
#include <stdarg.h>
#include <stdlib.h>

#include <tiffio.h>

#include "files/formats/formats.h"

static _Thread_local char first_error[256];
static _Thread_local bool is_cut_short;

static void on_error(const char *module, const char *format, va_list arguments)
{
    (void)module;
    if (!*first_error)
        vsnprintf(first_error, sizeof first_error, format, arguments);
}

// libtiff only warns of a tag or a JPEG that is cut short.
static void on_warning(const char *module, const char *format, va_list arguments)
{
    char message[256];
    (void)module;
    vsnprintf(message, sizeof message, format, arguments);
    is_cut_short |= strstr(message, "IO error") || strstr(message, "remature end");
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

// Gives false if the samples are not ones that can be taken as they are stored.
static bool describe(TIFF *tiff, struct samples *out)
{
    const uint16_t kind = short_tag(tiff, TIFFTAG_PHOTOMETRIC);
    const uint16_t bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
    const bool is_float = short_tag(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);

    out->type = is_float     ? (bits == 16 ? SAMPLE_HALF : SAMPLE_FLOAT)
                : bits == 16 ? SAMPLE_16
                             : SAMPLE_8;
    out->channels = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    out->model = kind == PHOTOMETRIC_RGB         ? MODEL_RGB
                 : kind == PHOTOMETRIC_SEPARATED ? MODEL_CMYK
                                                 : MODEL_GREY;
    out->is_inverted = kind == PHOTOMETRIC_MINISWHITE;
    if (extra_count > 0 && out->channels > out->model && extras[0] != EXTRASAMPLE_UNSPECIFIED)
        out->alpha = extras[0] == EXTRASAMPLE_ASSOCALPHA ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
    return (kind <= PHOTOMETRIC_RGB || kind == PHOTOMETRIC_SEPARATED) &&
           out->channels >= out->model &&
           8 * samples_pixel_bytes(out) == (size_t)bits * out->channels;
}

// A strip is taken for a tile as wide as the picture. Each has all the channels, or only one.
static enum status read_tiles(TIFF *tiff, uint8_t *tile, struct samples *out)
{
    const struct extent size = out->size;
    const bool is_tiled = TIFFIsTiled(tiff);
    const uint64_t width = is_tiled ? long_tag(tiff, TIFFTAG_TILEWIDTH) : size.width;
    const uint64_t height = long_tag(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const size_t planes =
        short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? out->channels : 1;
    const size_t pixel_bytes = samples_pixel_bytes(out);
    const size_t part_bytes = pixel_bytes / planes;
    uint32_t index = 0;
    for (size_t plane = 0; plane < planes; plane++) {
        for (uint64_t top = 0; top < size.height; top += height) {
            for (uint64_t left = 0; left < size.width; left += width, index++) {
                if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, tile, -1) <
                    0)
                    return FAIL_DAMAGED(first_error);
                for (uint64_t y = 0; y < height && top + y < size.height; y++) {
                    uint8_t *row = (uint8_t *)samples_row(out, top + y) + plane * part_bytes;
                    for (uint64_t x = 0; x < width && left + x < size.width; x++)
                        memcpy(row + (left + x) * pixel_bytes, tile + (y * width + x) * part_bytes,
                               part_bytes);
                }
            }
        }
    }
    return STATUS_OK;
}

static enum status read_as_stored(TIFF *tiff, struct samples *out)
{
    const tmsize_t bytes = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (bytes <= 0)
        return FAIL_DAMAGED(first_error);
    uint8_t *tile = calloc((size_t)bytes, 1);
    const enum status status = tile ? read_tiles(tiff, tile, out) : FAIL_NO_MEMORY();
    free(tile);
    return status;
}

static enum status decode(TIFF *tiff, struct bytes file, struct samples *out)
{
    // A camera's raw file is a TIFF whose first page is a preview.
    if (long_tag(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE || HAS_AT(file, 8, "CR\2") ||
        TIFFGetField(tiff, TIFFTAG_DNGVERSION, &(uint8_t *){NULL}))
        return FAIL_UNSUPPORTED("a camera's raw file");
    if (short_tag(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT)
        return FAIL_UNSUPPORTED("a TIFF of signed numbers");

    // libtiff makes 8-bit RGBA of the rest: palettes, YCbCr, Lab, and fewer bits than 8.
    char obstacle[1024];
    const bool is_plain = describe(tiff, out);
    if (!is_plain && !TIFFRGBAImageOK(tiff, obstacle))
        return FAIL(STATUS_BAD_INPUT, "libtiff cannot decode it (%s)", obstacle);
    if (!is_plain)
        *out = (struct samples){.channels = 4, .model = MODEL_RGB, .alpha = ALPHA_PREMULTIPLIED};
    TRY(samples_allocate(out, long_tag(tiff, TIFFTAG_IMAGEWIDTH),
                         long_tag(tiff, TIFFTAG_IMAGELENGTH)));
    const uint16_t orientation = short_tag(tiff, TIFFTAG_ORIENTATION);
    out->orientation = orientation_from_tag(orientation);
    if (is_plain)
        TRY(read_as_stored(tiff, out));
    else if (!TIFFReadRGBAImageOriented(tiff, out->size.width, out->size.height, out->data,
                                        orientation, true))
        return FAIL_DAMAGED(first_error);
    if (is_cut_short)
        return FAIL_DAMAGED("a part of it ends early");

    uint32_t bytes = 0;
    const void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &bytes, &profile);
    return samples_keep_profile(out, profile, bytes);
}

enum status read_tiff(struct picture_file file, struct samples *out)
{
    *first_error = '\0';
    is_cut_short = false;
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_warning);
    TIFF *tiff = TIFFOpen(file.path, "r");
    if (!tiff)
        return FAIL_DAMAGED(first_error);
    const enum status status = decode(tiff, file.bytes, out);
    TIFFClose(tiff);
    // A TIFF does not say what its floats are, so their range has to.
    out->is_scene_light = status == STATUS_OK && samples_exceed_white(out);
    if (out->is_scene_light) {
        out->colour.transfer = TRANSFER_POWER;
        out->colour.exponent = 1;
    }
    return status;
}
