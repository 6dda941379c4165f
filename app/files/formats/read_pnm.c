// PPM, PGM and PFM. stb_image cannot read those that hold text or floats, and its version 2.27
// swaps the bytes of 16-bit samples.
#include <ctype.h>

#include "files/formats/formats.h"

#define NO_NUMBER UINT32_MAX

// Skips any blanks and comments first.
static uint32_t next_number(struct cursor *cursor)
{
    while (isspace(cursor_peek(cursor)) || cursor_peek(cursor) == '#') {
        if (cursor_take(cursor) == '#')
            cursor_take_until(cursor, '\n');
    }
    if (!isdigit(cursor_peek(cursor)))
        return NO_NUMBER;
    uint64_t value = 0;
    while (isdigit(cursor_peek(cursor)) && value < NO_NUMBER)
        value = value * 10 + (cursor_take(cursor) - '0');
    return value < NO_NUMBER ? (uint32_t)value : NO_NUMBER;
}

enum status read_pnm(struct picture_file file, struct samples *out)
{
    struct cursor cursor = {file.bytes, 1};
    const uint8_t kind = cursor_take(&cursor);
    const uint32_t width = next_number(&cursor);
    const uint32_t height = next_number(&cursor);
    const uint32_t max_value = next_number(&cursor);
    if (!isspace(cursor_take(&cursor)) || max_value == 0 || max_value > UINT16_MAX)
        return FAIL_DAMAGED("its header is not whole");
    out->type = SAMPLE_16;
    out->max_value = max_value;
    samples_set_channels(out, kind == '3' || kind == '6' ? 3 : 1);
    TRY(samples_allocate(out, width, height));

    const bool is_text = kind == '2' || kind == '3';
    for (size_t i = 0; i < extent_pixels(out->size) * out->channels; i++) {
        const uint32_t value = is_text
                                   ? next_number(&cursor)
                                   : cursor_take_big_endian(&cursor, max_value > UINT8_MAX ? 2 : 1);
        if (value == NO_NUMBER || !cursor_has(&cursor, 0))
            return FAIL_CUT_SHORT();
        ((uint16_t *)out->data)[i] = (uint16_t)(value < max_value ? value : max_value);
    }
    return STATUS_OK;
}

// The header's third number is negative if the floats are little-endian. The bottom row is first.
enum status read_pfm(struct picture_file file, struct samples *out)
{
    struct cursor cursor = {file.bytes, 2};
    const uint32_t width = next_number(&cursor);
    const uint32_t height = next_number(&cursor);
    while (isspace(cursor_peek(&cursor)))
        cursor.at++;
    const bool is_little_endian = cursor_peek(&cursor) == '-';
    if (cursor_take_until(&cursor, '\n').size == 0 || width == NO_NUMBER || height == NO_NUMBER)
        return FAIL_DAMAGED("its header is not whole");
    out->type = SAMPLE_FLOAT;
    out->orientation.mirrors_y = true;
    samples_set_channels(out, HAS_AT(file.bytes, 0, "PF") ? 3 : 1);
    TRY(samples_allocate(out, width, height));

    const size_t count = extent_pixels(out->size) * out->channels;
    if (!cursor_has(&cursor, count * sizeof(float)))
        return FAIL_CUT_SHORT();
    for (size_t i = 0; i < count; i++, cursor.at += sizeof(float)) {
        const uint32_t bits =
            (is_little_endian ? little_endian_at : big_endian_at)(file.bytes, cursor.at, 4);
        memcpy((float *)out->data + i, &bits, sizeof bits);
    }
    samples_settle_floats(out, file.floats, FLOATS_LINEAR);
    return STATUS_OK;
}
