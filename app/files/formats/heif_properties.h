// What a HEIF container says of its images, and libheif before 1.16 does not pass on.
#pragma once

#include "files/formats/exif.h"

// What cannot be found is false, or NULL.
struct heif_properties {
    struct orientation orientation; // These four are of the primary image.
    const uint8_t *quarter_turns;   // The byte in the file that has their number.
    bool is_mirrored, is_cropped;
    bool has_alpha, has_turned_alpha; // Turned or mirrored by a property of its own.
    bool may_be_grey;                 // Some image, other than alpha or the like, has one plane.
};

struct heif_properties heif_properties_read(struct bytes file);
