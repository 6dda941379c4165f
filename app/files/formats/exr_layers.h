// Which of an EXR's channels are the picture. A layer is the channels of one part whose names are
// the same up to the last dot.
#pragma once

#include "files/formats/openexr.h"

// From worst to best. A main layer is one with no name, or with one that renderers give their
// result.
enum layer_kind {
    LAYER_NONE,
    LAYER_ONE_CHANNEL,
    LAYER_VECTORS,
    LAYER_GREY,
    LAYER_COLOUR,
    LAYER_MAIN_GREY,
    LAYER_MAIN_COLOUR,
};

// It starts as zeros.
struct exr_layer {
    enum layer_kind kind;
    struct exr_part part; // Without its strings.
    struct exr_channels channels;
    char
        description[1024]; // Its channels and its part. With no layer, a channel that the file has.
};

// For exr_visit_parts. It keeps the first of the best layers in `context`, a struct exr_layer.
void exr_layer_keep_best(void *context, const struct exr_part *part);
