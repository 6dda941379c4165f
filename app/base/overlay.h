// What is laid over a frame on its way to the screen: a few rectangles of ready-made pixels.
#pragma once

#include "base/extent.h"

#define MOST_LABELLED_CELLS 64
#define MAX_PATCHES (12 + MOST_LABELLED_CELLS)

struct box {
    int x, y, width, height;
};

// Laid out as shaders/overlay.comp expects. A patch may overhang the frame.
struct overlay_patch {
    int32_t x, y;
    struct extent size;
    uint32_t first_pixel;
};

struct overlay {
    struct overlay_patch patches[MAX_PATCHES]; // Bottom first.
    int patch_count;
    uint32_t *pixels; // RGBA8, premultiplied: each patch's rows, packed.
    size_t pixel_count, pixel_room;
    uint64_t version; // From 1. It rises when the pixels change.
};
