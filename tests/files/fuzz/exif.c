// Any bytes, taken for a block of EXIF, are read within their bounds.
#include "files/formats/exif.h"
#include "fuzz.h"

static int as_bits(struct orientation orientation)
{
    return orientation.mirrors_x | orientation.mirrors_y << 1 | orientation.swaps_axes << 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int whole = as_bits(exif_orientation((struct bytes){data, size}));
    // Cutting a block short may lose its orientation, but cannot make another of it.
    const int half = as_bits(exif_orientation((struct bytes){data, size / 2}));
    ensure(half == whole || half == 0);
    return 0;
}
