// The latest frame as a tab is to show it, with a record of when each strip of rows last changed.
#pragma once

#include "base/overlay.h"
#include "gpu/memory/block.h"

#define STRIP_ROWS 32
#define MOST_STRIPS (MAX_SIDE / STRIP_ROWS)

// What the frame loop hands over.
struct posted_frame {
    struct block *pixels; // RGBA8.
    struct extent size;
    bool has_transparency;
    struct overlay overlay; // The frame's own copy, whose pixels are in `overlay_pixels`.
    struct block *overlay_pixels;
};

// Zeroed, it has no size.
struct served_picture {
    struct extent size;
    struct block *pixels; // Their alpha means nothing.
    uint32_t version;
    uint32_t strip_versions[MOST_STRIPS];
    double changed_at[MOST_STRIPS]; // On clock_us().
};

static inline uint32_t strip_count(struct extent size)
{
    return (size.height + STRIP_ROWS - 1) / STRIP_ROWS;
}

// `overlay` may be NULL.
enum status posted_frame_set_overlay(struct posted_frame *frame, const struct overlay *overlay);
void posted_frame_destroy(struct posted_frame *frame);

// Lays the frame over black, and the HUD over it. The picture keeps those pixels, and gives the
// frame its old ones in exchange.
void served_picture_update(struct served_picture *picture, struct posted_frame *frame);
