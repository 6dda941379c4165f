// What a HEIF container says of its images, and libheif before 1.16 does not pass on.
#pragma once

#include "files/formats/exif.h"

// What cannot be found is false, or NULL.
struct heif_item {
    struct orientation orientation;
    const uint8_t *quarter_turns; // The byte in the file that holds the count, or NULL if it is 0.
    bool is_mirrored, is_cropped, is_auxiliary, is_alpha, is_grey;
};

struct heif_properties {
    struct heif_item primary;
    bool has_alpha, has_turned_alpha; // Turned or mirrored by a property of its own.
    bool may_be_grey;                 // Some image, other than alpha or the like, has one plane.
};

struct heif_properties heif_properties_read(struct bytes file);
