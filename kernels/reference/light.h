// Images of linear light, as the reference works on them.
#pragma once

#include <math.h>
#include <stddef.h>

#include "effects.h"

struct rgb {
    float r, g, b;
};

struct light_image {
    int width, height;
    struct rgb *pixels;
};

static inline struct rgb rgb_scaled(struct rgb colour, float scale)
{
    return (struct rgb){colour.r * scale, colour.g * scale, colour.b * scale};
}

// sum + colour * weight
static inline struct rgb rgb_add(struct rgb sum, struct rgb colour, float weight)
{
    return (struct rgb){sum.r + colour.r * weight, sum.g + colour.g * weight,
                        sum.b + colour.b * weight};
}

static inline struct rgb rgb_map(struct rgb colour, float (*function)(float))
{
    return (struct rgb){function(colour.r), function(colour.g), function(colour.b)};
}

// A NaN gives `low`.
static inline float clamped(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline float saturated(float value)
{
    return clamped(value, 0, 1);
}

static inline float sanitised(float value)
{
    return clamped(value, 0, HALF_MAX);
}

static inline size_t light_pixels(const struct light_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static inline struct rgb *light_row(const struct light_image *image, int y)
{
    return &image->pixels[(size_t)y * (size_t)image->width];
}

// A read beyond an edge gives the nearest pixel.
static inline struct rgb light_at(const struct light_image *image, int x, int y)
{
    x = x < 0 ? 0 : x < image->width ? x : image->width - 1;
    y = y < 0 ? 0 : y < image->height ? y : image->height - 1;
    return light_row(image, y)[x];
}

// Weights are greys. A frame that has none is opaque.
static inline float weight_at(const struct light_image *weights, int x, int y)
{
    return weights->pixels ? light_at(weights, x, y).r : 1;
}

// Bilinear and clamped, at a position in pixels: edges are at whole numbers.
static inline struct rgb light_sample(const struct light_image *image, float x, float y)
{
    x = clamped(x - 0.5f, 0, (float)image->width - 1);
    y = clamped(y - 0.5f, 0, (float)image->height - 1);
    const int x0 = (int)x;
    const int y0 = (int)y;
    const float across = x - (float)x0;
    const float down = y - (float)y0;
    // A neighbour with no weight is not read: it could be past the edge, or a NaN.
    const int x1 = x0 + (across > 0);
    const struct rgb *upper = light_row(image, y0);
    const struct rgb *lower = light_row(image, y0 + (down > 0));

    struct rgb sum = rgb_scaled(upper[x0], (1 - across) * (1 - down));
    sum = rgb_add(sum, upper[x1], across * (1 - down));
    sum = rgb_add(sum, lower[x0], (1 - across) * down);
    return rgb_add(sum, lower[x1], across * down);
}
