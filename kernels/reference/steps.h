// The effects one at a time, each written straight from its formula in docs/effects.md.
#pragma once

#include "effects.h"
#include "light.h"

// The exposure, in stops, that this image asks for.
float reference_meter(const struct light_image *image);

void reference_adapt(struct exposure *exposure, float target_stops, float step_seconds);

// Leaves the sum of all levels in levels[0]. Each level is half the one before, rounded up.
void reference_bloom(const struct light_image *image,
                     const struct light_image levels[BLOOM_LEVELS]);

// From 0 to 1, still linear.
struct rgb reference_tonemap(enum tonemap tonemap, struct rgb colour);
