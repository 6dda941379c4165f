#include "files/formats/formats.h"

#define FILE_HEADER_BYTES 14
#define OS2_HEADER_BYTES 12
#define ADOBE_HEADER_BYTES 56
#define V5_HEADER_BYTES 124
#define BIT_MASKS 3

static enum status keep_profile(struct bytes file, struct samples *out)
{
    const struct bytes rest =
        bytes_from(file, FILE_HEADER_BYTES + (uint64_t)little_endian_at(file, 126, 4));
    const uint32_t bytes = little_endian_at(file, 130, 4);
    out->colour.is_unreadable = bytes > rest.size;
    return bytes > rest.size ? STATUS_OK : samples_keep_profile(out, rest.data, bytes);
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

    // stb_image would misread these.
    if (header_bytes == OS2_HEADER_BYTES && bits <= 8)
        return FAIL_UNSUPPORTED("an OS/2 BMP with a palette");
    if (compression != 0 && compression != BIT_MASKS)
        return FAIL_UNSUPPORTED("a compressed BMP");
    if (compression == BIT_MASKS && header_bytes == ADOBE_HEADER_BYTES)
        return FAIL_UNSUPPORTED("a BMP with bit masks in a 56-byte header");

    const struct cursor pixels = {file, little_endian_at(file, 10, 4)};
    if (pixels.at < FILE_HEADER_BYTES + OS2_HEADER_BYTES ||
        !cursor_has(&pixels, round_up((size_t)width * bits, 32) / 8 * height))
        return FAIL_CUT_SHORT();
    if (header_bytes == V5_HEADER_BYTES && HAS_AT(file, 70, "DEBM"))
        TRY(keep_profile(file, out));
    return read_with_stb((struct bytes){0}, file, out);
}
