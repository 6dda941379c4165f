// A GIF's first frame.
#include "files/formats/formats.h"

#define HEADER_BYTES 13
#define FLAGS_AT 10
#define BACKGROUND_AT 11
#define FRAME_PLACE_BYTES 8

static void skip_palette(struct cursor *cursor, uint8_t flags)
{
    cursor->at += flags & 0x80 ? 3 * (2 << (flags & 7)) : 0;
}

// An extension, like a frame's pixels, is one byte and then blocks, of which the last is empty.
static void skip_blocks(struct cursor *cursor)
{
    cursor->at++;
    for (uint8_t length; (length = cursor_take(cursor)) > 0;)
        cursor->at += length;
}

static bool has_frame(struct bytes file)
{
    struct cursor cursor = {file, HEADER_BYTES};
    skip_palette(&cursor, byte_at(file, FLAGS_AT));
    uint8_t kind;
    while ((kind = cursor_take(&cursor)) == '!')
        skip_blocks(&cursor);
    cursor.at += FRAME_PLACE_BYTES;
    skip_palette(&cursor, cursor_take(&cursor));
    skip_blocks(&cursor);
    return kind == ',' && cursor_has(&cursor, 0);
}

enum status read_gif(struct picture_file file, struct samples *out)
{
    TRY(samples_check_size(little_endian_at(file.bytes, 6, 2), little_endian_at(file.bytes, 8, 2)));
    if (!has_frame(file.bytes))
        return FAIL_CUT_SHORT();
    // What the frame does not cover is transparent, as in a browser. Unless the background is
    // colour 0, stb_image would fill it in, with red and blue swapped.
    uint8_t header[HEADER_BYTES];
    memcpy(header, file.bytes.data, sizeof header);
    header[BACKGROUND_AT] = 0;
    return read_with_stb((struct bytes){header, sizeof header},
                         bytes_from(file.bytes, sizeof header), out);
}
