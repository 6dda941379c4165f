// The effects one at a time, each written straight from its formula in docs/effects.md.
#pragma once

#include "effects.h"
#include "light.h"
#include "lut.h"

// What a pixel's stored alpha means, where alpha is weighed.
struct coverage {
    float alpha, weight;
    float shown; // In the output: the alpha, or the stamp if it has one.
};
struct coverage reference_coverage(uint16_t stored, bool is_premultiplied);

// Call these before and after a linear filter, to make it weigh by alpha. reference_unpremultiply
// also multiplies by `scale`.
void reference_premultiply(const struct light_image *image, const struct light_image *weights,
                           const struct light_image *product);
void reference_unpremultiply(const struct light_image *image, const struct light_image *weights,
                             float scale);

// In place. `spare` is as large as the image.
void reference_blur(enum blur blur, int radius, struct light_image *image,
                    struct light_image *spare);

// The exposure, in stops, that this image asks for.
float reference_meter(const struct light_image *image, const struct light_image *weights);

void reference_adapt(struct exposure *exposure, float target_stops, float step_seconds);

// Leaves the sum of all levels in levels[0]. Each level is half the one before, rounded up.
void reference_bloom(const struct light_image *image,
                     const struct light_image levels[BLOOM_LEVELS]);

// The result is from 0 to 1, and still linear.
struct rgb reference_tonemap(enum tonemap tonemap, struct rgb colour);

// sRGB-encoded and from 0 to 1, in and out.
struct rgb reference_look_up(const struct lut *lut, struct rgb colour);

// Sharpens one pixel of an image that is linear and from 0 to 1.
struct rgb reference_sharpen(const struct light_image *image, const struct light_image *weights,
                             int x, int y, float sharpness);
