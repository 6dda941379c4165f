// Composing: a frame as a pure function of the stored images, their scales and their places.
#pragma once

#include "colours.h"
#include "grid.h"

#define AREA_FUNCTION ON_EITHER
#include "area.h"

// An image in its cell.
struct tile {
    struct strided_array array;
    struct scale scale;
    struct kernel_size size;
    struct kernel_size origin, extent; // Its place in the cell, which it overhangs if zoomed.
    bool has_transparency;             // If false, alpha is carried along, but hides nothing.
};

struct compose_params {
    const struct tile *tiles;
    struct grid grid;
    bool is_light;
    // The output: RGBA8 in sRGB, or with is_light, linear RGBA16F. On a GPU, light goes to `frame`
    // instead, where the effects take it from.
    void *rows;
    struct kernel_image frame;
};

ON_EITHER float light_of_byte(uint32_t byte)
{
    const float value = (float)byte / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

ON_EITHER uint32_t byte_of_light(float light)
{
    const float value =
        light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
    return (uint32_t)rintf(fminf(value, 1) * 255);
}

ON_EITHER uint64_t tile_pixel(const struct tile *tile, bool is_light, int x, int y)
{
    return is_light ? halves_at(&tile->array, &tile->scale, y, x)
                    : bytes_at(&tile->array, &tile->scale, y, x);
}

// sums[0] to [2] gather light and [3] alpha. [4] gathers the light's weight, and [5] the alpha's.
ON_EITHER void add_pixel(const struct tile *tile, bool is_light, int x, int y, float weight,
                         float sums[6])
{
    const uint64_t bits = tile_pixel(tile, is_light, x, y);
    const float alpha =
        is_light ? half_to_float((uint16_t)(bits >> 48)) : (float)(bits >> 24) / 255;
    const float seen = tile->has_transparency ? weight * alpha : weight;
    for (int c = 0; c < 3; c++)
        sums[c] += seen * (is_light ? half_to_float((uint16_t)(bits >> 16 * c))
                                    : light_of_byte(bits >> 8 * c & 255));
    sums[3] += weight * alpha;
    sums[4] += seen;
    sums[5] += weight;
}

ON_EITHER uint64_t shrunk_pixel(const struct tile *tile, bool is_light, int x, int y)
{
    const struct kernel_size from = tile->size, to = tile->extent;
    float sums[6] = {0, 0, 0, 0, 0, 0};
    for (int row = area_first(y, from.height, to.height); row < area_end(y, from.height, to.height);
         row += area_step(from.height, to.height)) {
        const int height = area_weight(row, y, from.height, to.height);
        for (int column = area_first(x, from.width, to.width);
             column < area_end(x, from.width, to.width); column += area_step(from.width, to.width))
            add_pixel(tile, is_light, column, row,
                      (float)(height * area_weight(column, x, from.width, to.width)), sums);
    }
    const float alpha = sums[3] / sums[5];
    uint64_t bits = is_light ? as_half(alpha, 3) : as_byte(alpha, 3);
    for (int c = 0; c < 3 && sums[4] > 0; c++)
        bits |=
            is_light ? as_half(sums[c] / sums[4], c) : byte_of_light(sums[c] / sums[4]) << 8 * c;
    return bits;
}

// Whether a pixel of the cell is on the image. It makes the position relative to the image's place.
ON_EITHER bool is_on_tile(const struct tile *tile, int *x, int *y)
{
    *x -= tile->origin.width;
    *y -= tile->origin.height;
    return *x >= 0 && *y >= 0 && *x < tile->extent.width && *y < tile->extent.height;
}

// A line of `from` pixels is drawn as `to` pixels. Returns the one under the middle of pixel `at`.
ON_EITHER int pixel_under(int at, int from, int to)
{
    return from == to ? at : (int)((2 * (int64_t)at + 1) * from / (2 * (int64_t)to));
}

// The frame is black round the images. Unless an image is shrunk, its pixels are unblended squares.
ON_EITHER uint64_t composed_pixel(const struct compose_params *p, int x, int y)
{
    const int cell = cell_at(&p->grid, &x, &y);
    if (cell < 0 || !is_on_tile(&p->tiles[cell], &x, &y))
        return p->is_light ? as_half(1, 3) : OPAQUE;
    const struct tile tile = p->tiles[cell];
    const struct kernel_size from = tile.size, to = tile.extent;
    if (from.width > to.width || from.height > to.height)
        return shrunk_pixel(&tile, p->is_light, x, y);
    return tile_pixel(&tile, p->is_light, pixel_under(x, from.width, to.width),
                      pixel_under(y, from.height, to.height));
}

ON_EITHER uint32_t over_black(uint32_t bytes)
{
    if (bytes >= OPAQUE)
        return bytes;
    uint32_t flat = OPAQUE;
    for (int c = 0; c < 3; c++)
        flat |= byte_of_light(light_of_byte(bytes >> 8 * c & 255) * (float)(bytes >> 24) / 255)
                << 8 * c;
    return flat;
}

// A frame as a window shows it: over black.
struct flatten_params {
    struct compose_params composed; // Its rows are RGBA8 by now.
    uint32_t *rows;
};

ON_EITHER void flatten_pixel(const struct flatten_params *p, int x, int y)
{
    const size_t index = (size_t)y * (size_t)p->composed.frame.size.width + (size_t)x;
    const uint32_t bytes = ((const uint32_t *)p->composed.rows)[index];
    const int cell = bytes < OPAQUE ? cell_at(&p->composed.grid, &x, &y) : -1;
    p->rows[index] =
        cell >= 0 && p->composed.tiles[cell].has_transparency ? over_black(bytes) : bytes | OPAQUE;
}
