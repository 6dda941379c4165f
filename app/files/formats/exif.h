// Which way up a camera was held. Cameras store the sensor's rows as they come, and note the turn.
#pragma once

#include "files/formats/bytes.h"

// The steps that make the stored picture upright, in order. All are false if it already is.
struct orientation {
    bool mirrors_x, mirrors_y, swaps_axes;
};

#define EXIF_PREFIX "Exif\0\0"

// Takes the value of the orientation tag, which EXIF and TIFF share. An unknown value is upright.
struct orientation orientation_from_tag(uint32_t value);

// Takes a block of EXIF, with or without its prefix. A damaged block counts as upright.
struct orientation exif_orientation(struct bytes exif);
