#include <math.h>

#include <png.h>

#include "base/text.h"
#include "files/formats/formats.h"

#define UNIT 1e5f // Of gAMA and cHRM.

// Baton parses these chunks itself, since what libpng makes of them differs between versions.
static const png_byte own_chunks[][5] = {"cICP", "sRGB", "gAMA", "cHRM", "eXIf"};

struct reader {
    png_structp png;
    png_infop info;
    struct bytes rest;
    struct samples *out;
    char message[256]; // The latest error or warning.
    bool has_pixels, has_codes, is_srgb, has_bad_profile;
    struct colour_tag from_codes;
    float gamma;
    struct primaries primaries;
};

static void on_warning(png_structp png, const char *message)
{
    struct reader *reader = png_get_error_ptr(png);
    snprintf(reader->message, sizeof reader->message, "%s", message);
    reader->has_bad_profile |= starts_with(message, "iCCP");
}

static void on_error(png_structp png, const char *message)
{
    on_warning(png, message);
    png_longjmp(png, 1);
}

static void on_read(png_structp png, png_bytep data, size_t count)
{
    struct reader *reader = png_get_io_ptr(png);
    if (count > reader->rest.size)
        png_error(png, "its pixels end early");
    if (count > 0)
        memcpy(data, reader->rest.data, count);
    reader->rest = bytes_from(reader->rest, count);
}

// Gives whether the picture can be read without knowing more of the chunk.
static int on_chunk(png_structp png, png_unknown_chunkp chunk)
{
    struct reader *reader = png_get_user_chunk_ptr(png);
    const struct bytes data = {chunk->data, chunk->size};
    const char *name = (const char *)chunk->name;
    if (starts_with(reader->message, name)) // libpng has warned of this chunk's checksum.
        return 1;
    if (!strcmp(name, "cICP") && data.size == 4) {
        reader->has_codes = true;
        reader->from_codes = colour_tag_from_codes(data.data[0], data.data[1]);
        reader->from_codes.is_narrow_range = !data.data[3];
    }
    reader->is_srgb |= !strcmp(name, "sRGB");
    if (!strcmp(name, "gAMA"))
        reader->gamma = (float)big_endian_at(data, 0, 4) / UNIT;
    for (size_t i = 0; !strcmp(name, "cHRM") && i < 8; i++) // White comes first.
        reader->primaries.xy[(i + 6) % 8] = (float)big_endian_at(data, 4 * i, 4) / UNIT;
    if (!strcmp(name, "eXIf"))
        reader->out->orientation = exif_orientation(data);
    return name[0] >= 'a';
}

// The colour chunks are tried in the specification's order of precedence.
static enum status settle_colour(const struct reader *reader, struct colour_tag *colour)
{
    png_charp name = NULL;
    png_bytep profile = NULL;
    png_uint_32 bytes = 0;
    if (reader->has_codes) {
        *colour = reader->from_codes;
    } else if (png_get_iCCP(reader->png, reader->info, &name, &(int){0}, &profile, &bytes)) {
        return samples_keep_profile(reader->out, profile, bytes);
    } else if (reader->has_bad_profile) {
        colour->is_unreadable = true;
    } else if (!reader->is_srgb) {
        // Writers put 1/2.2 on what is sRGB.
        const bool means_srgb =
            fabsf(reader->gamma - 1 / 2.2f) < 0.001f && primaries_are_usual(reader->primaries);
        colour->primaries = reader->primaries;
        if (reader->gamma > 0 && !means_srgb) {
            colour->transfer = TRANSFER_POWER;
            colour->exponent = 1 / reader->gamma;
        }
    }
    return STATUS_OK;
}

static enum status decode(struct reader *reader, struct samples *out)
{
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, reader, on_read);
    png_set_read_user_chunk_fn(png, reader, on_chunk);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, *own_chunks, COUNT_OF(own_chunks));
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    TRY(samples_check_size(png_get_image_width(png, info), png_get_image_height(png, info)));
    TRY(settle_colour(reader, &out->colour));

    png_set_expand(png);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    out->type = png_get_bit_depth(png, info) == 16 ? SAMPLE_16 : SAMPLE_8;
    samples_set_channels(out, png_get_channels(png, info));
    TRY(samples_allocate(out, png_get_image_width(png, info), png_get_image_height(png, info)));
    for (size_t row = 0; row < (size_t)passes * out->size.height; row++)
        png_read_row(png, samples_row(out, row % out->size.height), NULL);

    reader->has_pixels = true;
    png_read_end(png, info); // EXIF may come last.
    return STATUS_OK;
}

static enum status try_to_decode(struct reader *reader)
{
    if (setjmp(png_jmpbuf(reader->png)) == 0)
        return decode(reader, reader->out);
    if (starts_with(reader->message, "CgBI"))
        return FAIL_UNSUPPORTED("Apple's CgBI variant");
    return reader->has_pixels ? STATUS_OK : FAIL_DAMAGED(reader->message);
}

enum status read_png(struct picture_file file, struct samples *out)
{
    struct reader reader = {.rest = file.bytes, .out = out};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    const enum status status = reader.info ? try_to_decode(&reader) : FAIL_NO_MEMORY();
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return status;
}
