// Builds, byte by byte, the kinds of PNG, JPEG and EXR that stb_image_write cannot.
#pragma once

#include "base/extent.h"
#include "support/test.h"

#define PNG_MAX_SIDE 11

struct blob {
    uint8_t data[16384];
    size_t size;
    int spare_bits; // In the last byte.
};

void blob_add(struct blob *blob, const void *data, size_t size);
// The highest bit goes first, so whole bytes are big-endian.
void blob_add_bits(struct blob *blob, uint32_t value, int count);
PRINTF_LIKE(2) void blob_print(struct blob *blob, const char *format, ...);

void add_png_chunk(struct blob *file, const char *name, const struct blob *data);
void add_jpeg_segment(struct blob *file, uint8_t marker, const void *data, size_t size);

enum png_colour {
    PNG_GREY = 0,
    PNG_RGB = 2,
    PNG_PALETTE = 3,
    PNG_GREY_ALPHA = 4,
    PNG_RGBA = 6,
};

struct png_recipe {
    struct extent size;
    enum png_colour colour;
    int bits;
    bool is_interlaced;
    uint16_t samples[PNG_MAX_SIDE * PNG_MAX_SIDE][4];
    uint8_t palette[256][4];
};

struct png_recipe random_png(enum png_colour colour, int bits, uint32_t *seed);
struct blob make_png(const struct png_recipe *png);
// A pixel's red, green, blue or alpha as it is stored, from 0 to 1.
float png_channel(const struct png_recipe *png, size_t pixel, size_t channel);

// 8x8 pixels, with one value in each component.
struct jpeg_recipe {
    int components;
    uint8_t values[4];
    bool is_progressive, is_adobe;
};

struct blob make_flat_jpeg(const struct jpeg_recipe *jpeg);

// Of floats, with no compression. `names` has the channels in alphabetical order, with spaces
// between them, and `values` has each pixel's in that order.
void write_float_exr(const char *path, struct extent size, const char *names, const float *values);

// Three rows of a flame, (2, 1, 0.5) at an alpha of 0, three of 0.01 at an alpha of 0.01, three of
// an opaque colour that is outside sRGB, and so on down.
void write_glow_exr(const char *path, struct extent size);

// Copies a file to "changed", with `bytes` at a distance from the start of the first `mark` in it.
void write_changed(const char *path, const char *mark, size_t distance, const char *bytes,
                   size_t count);
