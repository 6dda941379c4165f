#include "files/formats/formats.h"

#define FILE_HEADER_BYTES 14
#define OS2_HEADER_BYTES 12
#define ADOBE_HEADER_BYTES 56
#define V5_HEADER_BYTES 124

// Kinds of compression.
#define RUNS_OF_BYTES 1
#define RUNS_OF_NIBBLES 2
#define BIT_MASKS 3

// The codes that may follow a run length of 0. Code 0 ends a row, and a code above JUMP is a count
// of single pixels.
#define END_OF_PICTURE 1
#define JUMP 2

static enum status keep_profile(struct bytes file, struct samples *out)
{
    const struct bytes rest =
        bytes_from(file, FILE_HEADER_BYTES + (uint64_t)little_endian_at(file, 126, 4));
    const uint32_t bytes = little_endian_at(file, 130, 4);
    out->colour.is_unreadable = bytes > rest.size;
    return bytes > rest.size ? STATUS_OK : samples_keep_profile(out, rest.data, bytes);
}

// A palette's entry is blue, green, red and a spare byte. Rows may be coded longer than they are.
static void paint(const struct samples *out, uint64_t x, uint64_t y, struct bytes palette,
                  size_t index)
{
    for (size_t i = 0; i < 3 && x < out->size.width && y < out->size.height; i++)
        ((uint8_t *)samples_row(out, y))[3 * x + i] = byte_at(palette, 4 * index + 2 - i);
}

// A run is a count, and a byte that holds one index or two that alternate. Pixels that the runs
// skip have the palette's first colour.
static enum status read_runs(struct cursor cursor, struct bytes palette, uint32_t bits,
                             struct samples *out)
{
    for (size_t i = 0; i < extent_pixels(out->size); i++)
        paint(out, i % out->size.width, i / out->size.width, palette, 0);
    for (uint64_t x = 0, y = 0; y < out->size.height;) {
        const uint8_t length = cursor_take(&cursor);
        const uint8_t code = cursor_take(&cursor);
        if (!cursor_has(&cursor, 0))
            return FAIL_CUT_SHORT();
        if (length > 0 || code > JUMP) {
            const uint32_t count = length > 0 ? length : code;
            for (uint32_t i = 0; i < count; i++) {
                const uint8_t byte =
                    length > 0 ? code : byte_at(cursor.file, cursor.at + i * bits / 8);
                paint(out, x++, y, palette, bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4);
            }
            cursor.at += length > 0 ? 0 : round_up((size_t)count * bits, 16) / 8;
        } else if (code == JUMP) {
            x += cursor_take(&cursor);
            y += cursor_take(&cursor);
        } else {
            x = 0;
            y = code == END_OF_PICTURE ? out->size.height : y + 1;
        }
    }
    return STATUS_OK;
}

enum status read_bmp(struct picture_file source, struct samples *out)
{
    const struct bytes file = source.bytes;
    const uint32_t header_bytes = little_endian_at(file, FILE_HEADER_BYTES, 4);
    const int side_bytes = header_bytes == OS2_HEADER_BYTES ? 2 : 4;
    const uint32_t width = little_endian_at(file, 18, side_bytes);
    const uint32_t signed_height = little_endian_at(file, 18 + side_bytes, side_bytes);
    const uint32_t height = signed_height > INT32_MAX ? -signed_height : signed_height;
    const uint32_t bits = little_endian_at(file, 20 + 2 * side_bytes, 2);
    const uint32_t compression = side_bytes == 4 ? little_endian_at(file, 30, 4) : 0;
    TRY(samples_check_size(width, height));
    if (header_bytes == V5_HEADER_BYTES && HAS_AT(file, 70, "DEBM"))
        TRY(keep_profile(file, out));

    const struct cursor pixels = {file, little_endian_at(file, 10, 4)};
    if ((compression == RUNS_OF_BYTES && bits == 8) ||
        (compression == RUNS_OF_NIBBLES && bits == 4)) {
        samples_set_channels(out, 3);
        out->orientation.mirrors_y = signed_height == height;
        TRY(samples_allocate(out, width, height));
        return read_runs(pixels, bytes_from(file, FILE_HEADER_BYTES + (uint64_t)header_bytes), bits,
                         out);
    }

    // stb_image would misread the three kinds that are refused here.
    if (header_bytes == OS2_HEADER_BYTES && bits <= 8)
        return FAIL_UNSUPPORTED("an OS/2 BMP with a palette");
    if (compression != 0 && compression != BIT_MASKS)
        return FAIL_UNSUPPORTED("a BMP that is compressed in this way");
    if (compression == BIT_MASKS && header_bytes == ADOBE_HEADER_BYTES)
        return FAIL_UNSUPPORTED("a BMP with bit masks in a 56-byte header");

    if (pixels.at < FILE_HEADER_BYTES + OS2_HEADER_BYTES ||
        !cursor_has(&pixels, round_up((size_t)width * bits, 32) / 8 * height))
        return FAIL_CUT_SHORT();
    return read_with_stb((struct bytes){0}, file, out);
}
