// Which way up a camera was held. It stores the sensor's rows as they come, and notes the turn.
#pragma once

#include "files/formats/bytes.h"

// What makes the stored picture upright, in this order. All false if it already is.
struct orientation {
    bool mirrors_x, mirrors_y, swaps_axes;
};

#define EXIF_PREFIX "Exif\0\0"

// From the tag's value, which is TIFF's too. One that means nothing is upright.
struct orientation orientation_from_tag(uint32_t value);

// From a block of EXIF, with or without its prefix. If it is damaged, the picture is upright.
struct orientation exif_orientation(struct bytes exif);
