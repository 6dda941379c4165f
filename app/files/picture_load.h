#pragma once

#include "base/status.h"
#include "scene/picture.h"

#define PICTURE_FORMATS \
    "PNG, JPEG, WebP, HEIC, AVIF, TIFF, EXR, Radiance, GIF, BMP, TGA, PPM, PGM or PFM"

// The picture comes upright, and in the working space. "-" is the standard input.
enum status picture_load(const char *name, enum float_meaning floats, struct picture *out);
