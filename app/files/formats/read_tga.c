#include "files/formats/formats.h"

#define HEADER_BYTES 18
#define HAS_RUNS 8
#define ALPHA_BITS 0x0f
#define RIGHT_TO_LEFT 0x10

// A TGA can be recognised by its header's fields, which have few valid values.
bool looks_like_tga(struct bytes file)
{
    const int kind = byte_at(file, 2) & ~HAS_RUNS;
    const int bits = byte_at(file, 16);
    return file.size >= HEADER_BYTES && file.data[1] == (kind == 1) && kind >= 1 && kind <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

static bool has_pixels(struct bytes file, uint64_t pixels)
{
    const uint64_t pixel_bytes = (byte_at(file, 16) + 7) / 8;
    const uint32_t palette_bytes = little_endian_at(file, 5, 2) * ((byte_at(file, 7) + 7) / 8);
    struct cursor cursor = {file, HEADER_BYTES + byte_at(file, 0) +
                                      (byte_at(file, 1) ? palette_bytes : 0)};
    if (!(byte_at(file, 2) & HAS_RUNS))
        return cursor_has(&cursor, pixels * pixel_bytes);

    for (uint64_t done = 0; done < pixels && cursor_has(&cursor, 0);) {
        const uint8_t packet = cursor_take(&cursor);
        const uint64_t count = (packet & 0x7f) + 1;
        cursor.at += (packet & 0x80 ? 1 : count) * pixel_bytes;
        done += count;
    }
    return cursor_has(&cursor, 0);
}

// Some writers store real alpha but declare none, so it is padding only if its bytes are all 0 too.
static bool alpha_is_padding(struct bytes file, const struct samples *samples)
{
    const uint8_t *last = (const uint8_t *)samples->data + samples->channels - 1;
    bool is_padding = !(byte_at(file, 17) & ALPHA_BITS);
    for (size_t i = 0; i < extent_pixels(samples->size) && is_padding; i++)
        is_padding = last[i * samples->channels] == 0;
    return is_padding;
}

enum status read_tga(struct picture_file file, struct samples *out)
{
    const uint64_t width = little_endian_at(file.bytes, 12, 2);
    const uint64_t height = little_endian_at(file.bytes, 14, 2);
    TRY(samples_check_size(width, height));
    if (!has_pixels(file.bytes, width * height))
        return FAIL_CUT_SHORT();
    out->orientation.mirrors_x = byte_at(file.bytes, 17) & RIGHT_TO_LEFT;
    TRY(read_with_stb((struct bytes){0}, file.bytes, out));
    if (alpha_is_padding(file.bytes, out))
        out->alpha = ALPHA_NONE;
    return STATUS_OK;
}
