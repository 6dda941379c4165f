#pragma once

#include "core/status.h"
#include "scene/picture.h"

// HDR files are linear and all others sRGB. The picture comes upright, as its EXIF asks.
enum status picture_load(const char *path, struct picture *out);
