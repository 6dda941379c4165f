// What a file says of its colours, and their one conversion to the working space: linear light with
// the primaries of Rec. 709 and sRGB, in which 1 is white, or 203 nits.
#pragma once

#include <stdint.h>

#include "base/status.h"
#include "files/formats/bytes.h"

// Each model's value is its number of channels.
enum colour_model {
    MODEL_GREY = 1,
    MODEL_RGB = 3,
    MODEL_CMYK = 4,
};

enum transfer {
    TRANSFER_SRGB,
    TRANSFER_POWER,
    TRANSFER_PQ,
    TRANSFER_HLG,
};

// The x and y of red, green, blue and white.
struct primaries {
    float xy[8];
};
extern const struct primaries rec709_primaries;

// Zeroed, it is sRGB.
struct colour_tag {
    struct bytes profile; // An ICC profile, which overrides all the other fields.
    enum transfer transfer;
    float exponent; // Of TRANSFER_POWER.
    bool is_narrow_range;
    struct primaries primaries;
    float stops[3];     // How much each channel is to be brightened.
    bool is_unreadable; // Some of the file's tag could not be understood or used.
};

// From the code points of ITU-T H.273, as PNG's cICP and HEIF's nclx hold them.
struct colour_tag colour_tag_from_codes(int primaries, int transfer);

// Whether the primaries are Rec. 709's, to the precision that files have, or are not given.
bool primaries_are_usual(struct primaries primaries);

struct colour_conversion {
    enum colour_model model;
    struct colour_tag tag;
    void *transform;        // lcms2's, or NULL if none is needed.
    bool scales_highlights; // Set if the transform would clip values above white.
};

// Opening cannot fail: an unusable part of the tag counts as sRGB, and sets tag.is_unreadable.
struct colour_conversion colour_conversion_open(enum colour_model model, struct colour_tag tag);
void colour_conversion_close(struct colour_conversion *conversion);

// Converts values from 0 to 1 to the working space, in place. A grey pixel must have its value in
// each of the first three channels. Any thread may call this.
void colour_convert(const struct colour_conversion *conversion, float (*pixels)[4], uint32_t count);
