// Has libtiff read a file that is in memory.
#pragma once

#include <tiffio.h>

#include "files/formats/bytes.h"

struct tiff_source {
    struct bytes bytes;
    uint64_t position;
};

// The source must last until TIFFClose.
TIFF *tiff_open_bytes(struct tiff_source *source);
