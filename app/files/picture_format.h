// Tells a picture file's format from its contents, and whether all of the file is there.
//
// stb_image cannot be left to find that out: version 2.27 hangs on a truncated HDR file, and fills
// in the missing part of a BMP, TGA or PNM file without a word.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

enum picture_format {
    PICTURE_UNKNOWN,
    PICTURE_PNG,
    PICTURE_JPEG,
    PICTURE_BMP,
    PICTURE_TGA,
    PICTURE_PNM,
    PICTURE_HDR,
};

enum picture_format picture_format_of(struct bytes file);
const char *picture_format_name(enum picture_format format);

// Names a valid kind of file that stb_image would misread or call corrupt, or gives NULL.
const char *picture_unreadable_variant(struct bytes file, enum picture_format format);

// Walks the file's structure without decoding it.
bool picture_is_complete(struct bytes file, enum picture_format format);

// A binary PGM or PPM file. Samples above 8 bits take two bytes, the high one first.
struct pnm_header {
    uint32_t width, height, channels, max_value;
    size_t data_offset;
};

bool pnm_read_header(struct bytes file, struct pnm_header *out);
