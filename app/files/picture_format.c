#include "files/picture_format.h"

#include <ctype.h>
#include <string.h>

#define JPEG_END 0xd9
#define JPEG_FIRST_ARITHMETIC 0xc9
#define JPEG_LAST_ARITHMETIC 0xcf

// Reading past the end gives zeros and is remembered, so a walk can check once, when it is done.
struct cursor {
    struct bytes file;
    uint64_t at;
};

static bool is_within(const struct cursor *cursor)
{
    return cursor->at <= cursor->file.size;
}

static uint8_t peek(const struct cursor *cursor)
{
    return cursor->at < cursor->file.size ? cursor->file.data[cursor->at] : 0;
}

static uint8_t next(struct cursor *cursor)
{
    const uint8_t byte = peek(cursor);
    cursor->at++;
    return byte;
}

static uint32_t next_big_endian(struct cursor *cursor, int length)
{
    uint32_t value = 0;
    while (length-- > 0)
        value = value << 8 | next(cursor);
    return value;
}

static uint32_t little_endian_at(struct bytes file, size_t offset, int length)
{
    struct cursor cursor = {file, offset};
    uint32_t value = 0;
    for (int i = 0; i < length; i++)
        value |= (uint32_t)next(&cursor) << 8 * i;
    return value;
}

static void skip_line(struct cursor *cursor)
{
    while (next(cursor) != '\n' && is_within(cursor))
        continue;
}

// Gives 0 if no digits follow the blanks and comments, or too many.
static uint32_t next_decimal(struct cursor *cursor)
{
    while (isspace(peek(cursor)) || peek(cursor) == '#') {
        if (next(cursor) == '#')
            skip_line(cursor);
    }
    uint32_t value = 0;
    while (isdigit(peek(cursor)) && value < 1000000)
        value = value * 10 + (uint32_t)(next(cursor) - '0');
    return isdigit(peek(cursor)) ? 0 : value;
}

static void make_checksum_table(uint32_t of_byte[256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        of_byte[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            of_byte[byte] = of_byte[byte] >> 1 ^ (of_byte[byte] & 1 ? 0xedb88320 : 0);
    }
}

static uint32_t png_checksum(const uint32_t of_byte[256], const uint8_t *data, size_t size)
{
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ of_byte[(sum ^ data[i]) & 0xff];
    return ~sum;
}

static bool png_is_complete(struct bytes file)
{
    uint32_t table[256];
    make_checksum_table(table);
    for (struct cursor cursor = {file, 8};;) {
        const uint64_t checked_bytes = 4 + (uint64_t)next_big_endian(&cursor, 4);
        const uint64_t start = cursor.at;
        cursor.at += checked_bytes;
        const uint32_t checksum = next_big_endian(&cursor, 4);
        if (!is_within(&cursor))
            return false;
        const uint8_t *type = file.data + start;
        // A chunk whose name starts in lower case is optional, and so is its being right.
        if (isupper(*type) && png_checksum(table, type, checked_bytes) != checksum)
            return false;
        if (!memcmp(type, "IEND", 4))
            return true;
    }
}

// Segments are skipped whole, since a thumbnail inside one has markers of its own.
static bool jpeg_has_marker(struct bytes file, uint8_t lowest, uint8_t highest)
{
    for (struct cursor cursor = {file, 2}; is_within(&cursor);) {
        if (next(&cursor) != 0xff || peek(&cursor) == 0xff)
            continue;
        const uint8_t marker = next(&cursor);
        if (marker >= lowest && marker <= highest)
            return true;
        if (marker == JPEG_END)
            return false;
        const bool has_length = marker >= 0xc0 && (marker < 0xd0 || marker > 0xd8);
        if (has_length) {
            const uint32_t length = next_big_endian(&cursor, 2);
            cursor.at += length < 2 ? 0 : length - 2;
        }
    }
    return false;
}

static bool jpeg_is_complete(struct bytes file)
{
    return jpeg_has_marker(file, JPEG_END, JPEG_END);
}

static bool bmp_is_os2(struct bytes file)
{
    return little_endian_at(file, 14, 4) == 12;
}

static bool bmp_is_complete(struct bytes file)
{
    const bool is_os2 = bmp_is_os2(file);
    const uint64_t width = little_endian_at(file, 18, is_os2 ? 2 : 4);
    const uint32_t height = is_os2 ? little_endian_at(file, 20, 2) : little_endian_at(file, 22, 4);
    const uint64_t rows = height > INT32_MAX ? -height : height; // Negative is top-down.
    const uint64_t bits = little_endian_at(file, is_os2 ? 24 : 28, 2);
    const uint64_t start = little_endian_at(file, 10, 4);
    if (file.size < 26 || start > file.size)
        return false;
    const uint64_t row_bytes = (width * bits + 31) / 32 * 4;
    return rows == 0 || row_bytes <= (file.size - start) / rows;
}

static bool tga_is_complete(struct bytes file)
{
    const uint64_t palette_bytes =
        (uint64_t)little_endian_at(file, 5, 2) * ((little_endian_at(file, 7, 1) + 7) / 8);
    const uint64_t pixels = (uint64_t)little_endian_at(file, 12, 2) * little_endian_at(file, 14, 2);
    const uint64_t pixel_bytes = (little_endian_at(file, 16, 1) + 7) / 8;
    struct cursor cursor = {file, 18 + file.data[0] + (file.data[1] ? palette_bytes : 0)};
    if (file.data[2] < 8)
        return cursor.at + pixels * pixel_bytes <= file.size;

    for (uint64_t done = 0; done < pixels && is_within(&cursor);) {
        const uint8_t packet = next(&cursor);
        const uint64_t count = (packet & 0x7f) + 1;
        cursor.at += (packet & 0x80 ? 1 : count) * pixel_bytes;
        done += count;
    }
    return is_within(&cursor);
}

bool pnm_read_header(struct bytes file, struct pnm_header *out)
{
    struct cursor cursor = {file, 1};
    out->channels = next(&cursor) == '6' ? 3 : 1;
    out->width = next_decimal(&cursor);
    out->height = next_decimal(&cursor);
    out->max_value = next_decimal(&cursor);
    const bool ends_in_blank = isspace(next(&cursor));
    out->data_offset = (size_t)cursor.at;
    return ends_in_blank && out->width > 0 && out->height > 0 && out->max_value > 0 &&
           out->max_value <= UINT16_MAX;
}

static bool pnm_is_complete(struct bytes file)
{
    struct pnm_header header;
    if (!pnm_read_header(file, &header))
        return false;
    const uint64_t samples = (uint64_t)header.width * header.height * header.channels;
    return header.data_offset + samples * (header.max_value > UINT8_MAX ? 2 : 1) <= file.size;
}

// Each of a row's four channels is a series of runs and literal stretches.
static bool skip_hdr_row(struct cursor *cursor, uint32_t width)
{
    if (next_big_endian(cursor, 4) != (0x02020000 | width))
        return false;
    for (int channel = 0; channel < 4; channel++) {
        for (uint32_t done = 0; done < width;) {
            const uint8_t code = next(cursor);
            const uint32_t count = code > 128 ? code - 128u : code;
            if (count == 0 || count > width - done)
                return false;
            cursor->at += code > 128 ? 1 : count;
            done += count;
        }
    }
    return is_within(cursor);
}

static bool hdr_is_complete(struct bytes file)
{
    struct cursor cursor = {file, 0};
    do
        skip_line(&cursor);
    while (peek(&cursor) != '\n' && is_within(&cursor));
    cursor.at += strlen("\n-Y");
    const uint32_t height = next_decimal(&cursor);
    while (peek(&cursor) == ' ')
        cursor.at++;
    cursor.at += strlen("+X");
    const uint32_t width = next_decimal(&cursor);
    skip_line(&cursor);

    struct cursor first_row = cursor;
    const bool has_runs =
        width >= 8 && width < 0x8000 && next_big_endian(&first_row, 3) >> 7 == 0x020200 >> 7;
    if (!has_runs)
        return cursor.at + (uint64_t)width * height * 4 <= file.size;
    for (uint32_t row = 0; row < height; row++) {
        if (!skip_hdr_row(&cursor, width))
            return false;
    }
    return true;
}

static bool starts_with(struct bytes file, const char *signature)
{
    return file.size >= strlen(signature) && !memcmp(file.data, signature, strlen(signature));
}

// TGA has no signature, only a header whose fields take few values.
static bool looks_like_tga(struct bytes file)
{
    if (file.size < 18)
        return false;
    const int kind = file.data[2] & ~8;
    const int bits = file.data[16];
    return file.data[1] == (kind == 1) && kind >= 1 && kind <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

enum picture_format picture_format_of(struct bytes file)
{
    if (starts_with(file, "\x89PNG"))
        return PICTURE_PNG;
    if (starts_with(file, "\xff\xd8"))
        return PICTURE_JPEG;
    if (starts_with(file, "BM"))
        return PICTURE_BMP;
    if (starts_with(file, "P5") || starts_with(file, "P6"))
        return PICTURE_PNM;
    if (starts_with(file, "#?RADIANCE") || starts_with(file, "#?RGBE"))
        return PICTURE_HDR;
    return looks_like_tga(file) ? PICTURE_TGA : PICTURE_UNKNOWN;
}

static const struct {
    const char *name;
    bool (*is_complete)(struct bytes file);
} formats[] = {
    [PICTURE_PNG] = {"PNG", png_is_complete}, [PICTURE_JPEG] = {"JPEG", jpeg_is_complete},
    [PICTURE_BMP] = {"BMP", bmp_is_complete}, [PICTURE_TGA] = {"TGA", tga_is_complete},
    [PICTURE_PNM] = {"PNM", pnm_is_complete}, [PICTURE_HDR] = {"HDR", hdr_is_complete},
};

const char *picture_format_name(enum picture_format format)
{
    return formats[format].name;
}

const char *picture_unreadable_variant(struct bytes file, enum picture_format format)
{
    if (format == PICTURE_JPEG &&
        jpeg_has_marker(file, JPEG_FIRST_ARITHMETIC, JPEG_LAST_ARITHMETIC))
        return "an arithmetic-coded JPEG";
    if (format == PICTURE_TGA && file.data[17] & 0x10)
        return "a right-to-left TGA";
    if (format == PICTURE_BMP && bmp_is_os2(file))
        return little_endian_at(file, 24, 2) <= 8 ? "an OS/2 BMP with a palette" : NULL;
    const uint32_t bmp_compression = format == PICTURE_BMP ? little_endian_at(file, 30, 4) : 0;
    return bmp_compression != 0 && bmp_compression != 3 ? "a compressed BMP" : NULL; // 3 is masks.
}

bool picture_is_complete(struct bytes file, enum picture_format format)
{
    return formats[format].is_complete(file);
}
