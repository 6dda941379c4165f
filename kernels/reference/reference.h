// The effect chain in plain C. It is what the kernels are tested against, and what the cpu path
// runs. It has every effect but the user's kernel.
#pragma once

#include "effects.h"

struct reference;

// Returns NULL if there is no memory for a frame of this size.
struct reference *reference_create(const struct effects *effects, int width, int height);
void reference_destroy(struct reference **handle);

struct reference_frame {
    const uint16_t *input; // RGBA16F, linear, rows packed.
    uint8_t *output;       // RGBA8, sRGB.
    struct exposure *exposure;
    struct effect_values values;
    uint16_t *light; // With keeps_light: RGBA16F, before tone mapping. Must not alias `input`.
};

void reference_run(struct reference *reference, const struct reference_frame *frame);
