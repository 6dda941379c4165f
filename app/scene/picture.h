// The user's picture, and how it sits in a frame.
#pragma once

#include "base/settings.h"

struct picture {
    struct extent size;
    float pixel_aspect;  // A pixel's width over its height, or 0 if it is square.
    uint16_t *pixels;    // RGBA16F, linear, finite; premultiplied only if it glows.
    bool is_scene_light; // Unlike a finished picture, it is not yet exposed or tone-mapped.
    bool has_transparency;
    bool glows; // It has light where transparent, like a flame. Straight alpha cannot hold that.
};

// What the floats of a TIFF or a PFM are, since neither format says.
enum float_meaning {
    FLOATS_AUTO,
    FLOATS_SRGB,
    FLOATS_LINEAR,
};

// The pixels start as transparent black.
enum status picture_allocate(struct extent size, struct picture *out);
void picture_free(struct picture *picture);

// Sets the exposure, bloom and tone mapper to suit the picture, but keeps any that the user has
// chosen. A NULL picture is the built-in scene.
void picture_suit_effects(const struct picture *picture, struct chosen_effects chosen,
                          struct effects *effects);

// Sets the effects' has_transparency and is_premultiplied. NULL is the built-in scene.
void picture_suit_alpha(const struct picture *picture, struct effects *effects);

// The picture's size, with one side stretched if that is needed to make its pixels square.
struct extent picture_shown_size(const struct picture *picture);

// As shaders/picture.comp takes it.
struct picture_fit {
    int32_t origin[2], size[2];
};

// As large as fits, centred, with its proportions kept.
struct picture_fit picture_fit(struct extent picture, struct extent frame);
