// Composing: a frame as a pure function of a stored image and the frame's size. C and CUDA C++ both
// compile these functions, as they do those of arrays.h.
#pragma once

#include "arrays.h"

#define AREA_FUNCTION ON_EITHER
#include "area.h"

struct compose_params {
    struct stored_image source;
    // In the source's format. On a GPU, light goes to the surface, where the effects take it from.
    void *rows;
    struct kernel_image frame;
    struct kernel_size origin, extent; // The image's place in the frame.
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

ON_EITHER uint64_t stored_pixel(const struct stored_image *image, int x, int y)
{
    const size_t index = (size_t)y * (size_t)image->size.width + (size_t)x;
    return image->is_light ? ((const uint64_t *)image->pixels)[index]
                           : ((const uint32_t *)image->pixels)[index];
}

// Adds the colour's light and the alpha, and then the weights of each.
ON_EITHER void add_pixel(const struct stored_image *image, int x, int y, float weight,
                         float sums[6])
{
    const uint64_t bits = stored_pixel(image, x, y);
    const float alpha =
        image->is_light ? half_to_float((uint16_t)(bits >> 48)) : (float)(bits >> 24) / 255;
    const float seen = image->has_transparency ? weight * alpha : weight;
    for (int c = 0; c < 3; c++)
        sums[c] += seen * (image->is_light ? half_to_float((uint16_t)(bits >> 16 * c))
                                           : light_of_byte(bits >> 8 * c & 255));
    sums[3] += weight * alpha;
    sums[4] += seen;
    sums[5] += weight;
}

ON_EITHER uint64_t shrunk_pixel(const struct stored_image *image, struct kernel_size to, int x,
                                int y)
{
    const struct kernel_size from = image->size;
    float sums[6] = {0, 0, 0, 0, 0, 0};
    for (int row = area_first(y, from.height, to.height); row < area_end(y, from.height, to.height);
         row += area_step(from.height, to.height)) {
        const int height = area_weight(row, y, from.height, to.height);
        for (int column = area_first(x, from.width, to.width);
             column < area_end(x, from.width, to.width); column += area_step(from.width, to.width))
            add_pixel(image, column, row,
                      (float)(height * area_weight(column, x, from.width, to.width)), sums);
    }
    const float alpha = sums[3] / sums[5];
    uint64_t bits = image->is_light ? half_at(alpha, 3) : (uint64_t)rintf(alpha * 255) << 24;
    for (int c = 0; c < 3 && sums[4] > 0; c++)
        bits |= image->is_light ? half_at(sums[c] / sums[4], c)
                                : byte_of_light(sums[c] / sums[4]) << 8 * c;
    return bits;
}

// Round the image are black bars. Unless it is shrunk, its pixels are square, and exactly its own.
ON_EITHER uint64_t composed_pixel(const struct compose_params *p, int x, int y)
{
    const struct kernel_size from = p->source.size, to = p->extent;
    x -= p->origin.width;
    y -= p->origin.height;
    if (x < 0 || y < 0 || x >= to.width || y >= to.height)
        return p->source.is_light ? half_at(1, 3) : 0xff000000u;
    if (from.width > to.width || from.height > to.height)
        return shrunk_pixel(&p->source, to, x, y);
    return stored_pixel(&p->source, (2 * x + 1) * from.width / (2 * to.width),
                        (2 * y + 1) * from.height / (2 * to.height));
}

// A composed frame as a window shows it: over black.
struct flatten_params {
    struct stored_image frame;
    uint32_t *rows;
};

ON_EITHER void flatten_pixel(const struct flatten_params *p, int x, int y)
{
    const uint32_t bytes = (uint32_t)stored_pixel(&p->frame, x, y);
    uint32_t flat = bytes | 0xff000000u;
    if (p->frame.has_transparency && flat != bytes) {
        flat = 0xff000000u;
        for (int c = 0; c < 3; c++)
            flat |= byte_of_light(light_of_byte(bytes >> 8 * c & 255) * (float)(bytes >> 24) / 255)
                    << 8 * c;
    }
    p->rows[(size_t)y * (size_t)p->frame.size.width + (size_t)x] = flat;
}
