// The first page of a TIFF.
#include <stdarg.h>
#include <stdlib.h>

#include <tiffio.h>

#include "base/text.h"
#include "files/formats/formats.h"
#include "files/formats/tiff_source.h"

static _Thread_local char first_error[256];
static _Thread_local bool is_cut_short, has_unnamed_sample;

static void on_error(const char *module, const char *format, va_list arguments)
{
    (void)module;
    if (!*first_error)
        vsnprintf(first_error, sizeof first_error, format, arguments);
}

// libtiff only warns of a tag or a JPEG that is cut short, and of a missing ExtraSamples tag.
static void on_warning(const char *module, const char *format, va_list arguments)
{
    char message[256];
    (void)module;
    vsnprintf(message, sizeof message, format, arguments);
    is_cut_short |= strstr(message, "IO error") || strstr(message, "remature end");
    has_unnamed_sample |= strstr(message, "ExtraSamples doesn't match") != NULL;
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

// libtiff reports a missing feature in the same way as damage, so only its words tell them apart.
static enum status fail_as_libtiff_says(void)
{
    static const char *const lacks[] = {"not supported", "not implemented", "not configured",
                                        "an not handle", "annot handle"};
    for (size_t i = 0; i < COUNT_OF(lacks); i++) {
        if (strstr(first_error, lacks[i]))
            return FAIL(STATUS_BAD_INPUT,
                        "this libtiff cannot decode it (%s); export it another way", first_error);
    }
    return FAIL_DAMAGED(first_error);
}

// Returns false if the samples cannot be used as they are stored.
static bool describe(TIFF *tiff, struct bytes profile, struct samples *out)
{
    const uint16_t kind = short_tag(tiff, TIFFTAG_PHOTOMETRIC);
    const uint16_t bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
    const bool is_float = short_tag(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);

    out->type = is_float    ? (bits == 16 ? SAMPLE_HALF : SAMPLE_FLOAT)
                : bits == 8 ? SAMPLE_8
                            : SAMPLE_16;
    out->max_value = bits < 16 ? (1u << bits) - 1 : 0;
    out->channels = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    // GDAL and tifffile may call a picture grey, and its green and blue extra samples.
    const bool has_bands = kind == PHOTOMETRIC_MINISBLACK && extra_count >= 2 &&
                           extras[0] == EXTRASAMPLE_UNSPECIFIED &&
                           extras[1] == EXTRASAMPLE_UNSPECIFIED && !HAS_AT(profile, 16, "GRAY");
    out->model = kind == PHOTOMETRIC_RGB || has_bands ? MODEL_RGB
                 : kind == PHOTOMETRIC_SEPARATED      ? MODEL_CMYK
                                                      : MODEL_GREY;
    out->is_inverted = kind == PHOTOMETRIC_MINISWHITE;
    if (has_bands)
        APPEND(out->remark, "the first three of its %u bands are taken for red, green and blue",
               out->channels);

    // An extra sample that is marked as unspecified is a saved selection. One that the file does
    // not describe at all is alpha.
    const int next = has_bands ? 2 : 0;
    if (extra_count > next && out->channels > out->model &&
        (extras[next] != EXTRASAMPLE_UNSPECIFIED || (has_unnamed_sample && !has_bands)))
        out->alpha = extras[next] == EXTRASAMPLE_ASSOCALPHA ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
    return (kind <= PHOTOMETRIC_RGB || kind == PHOTOMETRIC_SEPARATED) &&
           out->channels >= out->model;
}

// A strip is treated as a tile as wide as the picture. A tile has all the channels, or only one.
struct tile {
    uint8_t *data;
    uint64_t left, top, width, height;
    size_t plane, plane_count;
    size_t bits; // Of a sample.
};

// libtiff puts samples of whole bytes in the host's order. Others are packed, highest bit first.
// Only a sample's highest 16 bits are taken, which is more precision than a half float keeps.
static uint16_t whole_number_in(struct bytes row, size_t index, size_t bits)
{
    if (bits % 8 == 0)
        return (uint16_t)little_endian_at(row, (index + 1) * bits / 8 - 2, 2);
    const size_t kept = bits < 16 ? bits : 16;
    return (uint16_t)(big_endian_at(row, index * bits / 8, 4) << index * bits % 8 >> (32 - kept));
}

static void copy_sample(struct bytes row, size_t index, size_t bits, enum sample_type type,
                        void *out)
{
    if (type == SAMPLE_16) {
        *(uint16_t *)out = whole_number_in(row, index, bits);
    } else if (bits == 64) {
        double value;
        memcpy(&value, row.data + index * sizeof value, sizeof value);
        *(float *)out = (float)value;
    } else {
        memcpy(out, row.data + index * bits / 8, bits / 8);
    }
}

static void place_tile(const struct tile *tile, const struct samples *out)
{
    const size_t sample_bytes = samples_pixel_bytes(out) / out->channels;
    const size_t channels = out->channels / tile->plane_count;
    const size_t row_bytes = round_up(tile->width * channels * tile->bits, 8) / 8;
    for (uint64_t y = 0; y < tile->height && tile->top + y < out->size.height; y++) {
        const struct bytes from = {tile->data + y * row_bytes, row_bytes};
        uint8_t *to = samples_row(out, tile->top + y);
        for (uint64_t x = 0; x < tile->width && tile->left + x < out->size.width; x++) {
            const size_t first = (tile->left + x) * out->channels + tile->plane;
            for (size_t i = 0; i < channels; i++)
                copy_sample(from, x * channels + i, tile->bits, out->type,
                            to + (first + i) * sample_bytes);
        }
    }
}

static enum status read_tiles(TIFF *tiff, uint8_t *room, struct samples *out)
{
    const bool is_tiled = TIFFIsTiled(tiff);
    const bool has_planes = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    tmsize_t (*const read)(TIFF *, uint32_t, void *, tmsize_t) =
        is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    struct tile tile = {
        .data = room,
        .width = is_tiled ? long_tag(tiff, TIFFTAG_TILEWIDTH) : out->size.width,
        .height = long_tag(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
        .plane_count = has_planes ? out->channels : 1,
        .bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE),
    };
    uint32_t index = 0;
    for (tile.plane = 0; tile.plane < tile.plane_count; tile.plane++) {
        for (tile.top = 0; tile.top < out->size.height; tile.top += tile.height) {
            for (tile.left = 0; tile.left < out->size.width; tile.left += tile.width) {
                if (read(tiff, index++, room, -1) < 0)
                    return fail_as_libtiff_says();
                place_tile(&tile, out);
            }
        }
    }
    return STATUS_OK;
}

static enum status read_as_stored(TIFF *tiff, struct samples *out)
{
    const tmsize_t bytes = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (bytes <= 0)
        return fail_as_libtiff_says();
    uint8_t *tile = calloc((size_t)bytes, 1);
    const enum status status = tile ? read_tiles(tiff, tile, out) : FAIL_NO_MEMORY();
    free(tile);
    return status;
}

// libtiff makes 8-bit RGBA of palettes and YCbCr, but drops their alpha.
static enum status read_as_rgba(TIFF *tiff, struct samples *stored, struct samples *out)
{
    char obstacle[1024];
    if (!TIFFRGBAImageOK(tiff, obstacle))
        return FAIL(STATUS_BAD_INPUT, "this libtiff cannot decode it (%s); export it another way",
                    obstacle);
    if (!TIFFReadRGBAImageOriented(tiff, out->size.width, out->size.height, out->data,
                                   short_tag(tiff, TIFFTAG_ORIENTATION), true))
        return fail_as_libtiff_says();
    if (stored->alpha == ALPHA_NONE)
        return STATUS_OK;
    if (stored->type != SAMPLE_8)
        return FAIL_UNSUPPORTED("a TIFF of this kind with alpha that is not of 8 bits");
    TRY(samples_allocate(stored, out->size.width, out->size.height));
    TRY(read_as_stored(tiff, stored));
    for (size_t i = 0; i < extent_pixels(out->size); i++)
        ((uint8_t *)out->data)[4 * i + 3] =
            ((uint8_t *)stored->data)[i * stored->channels + stored->model];
    out->alpha = stored->alpha;
    return STATUS_OK;
}

static enum status decode(TIFF *tiff, struct bytes file, struct samples *out)
{
    // A camera's raw file is a TIFF whose first page is a preview.
    if (long_tag(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE || HAS_AT(file, 8, "CR\2") ||
        TIFFGetField(tiff, TIFFTAG_DNGVERSION, &(uint8_t *){NULL}))
        return FAIL_UNSUPPORTED("a camera's raw file");
    const uint16_t format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT);
    const uint16_t bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
    if (format == SAMPLEFORMAT_INT || format >= SAMPLEFORMAT_COMPLEXINT)
        return FAIL_UNSUPPORTED("a TIFF of signed or complex numbers");
    if (format == SAMPLEFORMAT_IEEEFP ? bits != 16 && bits != 32 && bits != 64 : bits > 32)
        return FAIL_UNSUPPORTED("a TIFF with numbers of this many bits");
    // libtiff would convert Lab, but to colours that are far from right.
    if (short_tag(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CIELAB)
        return FAIL_UNSUPPORTED("a TIFF in Lab");
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &(uint16_t){0}))
        return FAIL_DAMAGED("it does not say what its samples are");

    uint32_t bytes = 0;
    const void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &bytes, &profile);
    struct samples stored = {0};
    const bool is_plain = describe(tiff, (struct bytes){profile, bytes}, &stored);
    *out = is_plain
               ? stored
               : (struct samples){.channels = 4, .model = MODEL_RGB, .alpha = ALPHA_PREMULTIPLIED};
    TRY(samples_allocate(out, long_tag(tiff, TIFFTAG_IMAGEWIDTH),
                         long_tag(tiff, TIFFTAG_IMAGELENGTH)));
    out->orientation = orientation_from_tag(short_tag(tiff, TIFFTAG_ORIENTATION));
    const enum status status =
        is_plain ? read_as_stored(tiff, out) : read_as_rgba(tiff, &stored, out);
    samples_free(&stored);
    TRY(status);
    if (is_cut_short)
        return FAIL_DAMAGED("a part of it ends early");
    return samples_keep_profile(out, profile, bytes);
}

enum status read_tiff(struct picture_file file, struct samples *out)
{
    *first_error = '\0';
    is_cut_short = has_unnamed_sample = false;
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_warning);
    TIFF *tiff = tiff_open_bytes(&(struct tiff_source){.bytes = file.bytes});
    if (!tiff)
        return fail_as_libtiff_says();
    const enum status status = decode(tiff, file.bytes, out);
    TIFFClose(tiff);
    if (status == STATUS_OK)
        samples_settle_floats(out, file.floats, FLOATS_SRGB);
    return status;
}
