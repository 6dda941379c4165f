// The user's picture, and how it sits in a frame.
#pragma once

#include "core/extent.h"
#include "core/status.h"

struct picture {
    struct extent size;
    uint16_t *pixels; // RGBA16F, linear, finite; alpha is not premultiplied.
};

// Transparent black.
enum status picture_allocate(struct extent size, struct picture *out);
void picture_free(struct picture *picture);

// As shaders/picture.comp takes it.
struct picture_fit {
    int32_t origin[2], size[2];
    int32_t taps[2];
};

// As large as fits, centred, with its proportions kept.
struct picture_fit picture_fit(struct extent picture, struct extent frame);
