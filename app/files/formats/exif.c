#include "files/formats/exif.h"

#define ENTRY_BYTES 12
#define ORIENTATION_TAG 0x0112
#define TYPE_SHORT 3
#define TYPE_LONG 4

struct orientation orientation_from_tag(uint32_t value)
{
    static const struct orientation orientations[9] = {
        [2] = {.mirrors_x = true},
        [3] = {.mirrors_x = true, .mirrors_y = true},
        [4] = {.mirrors_y = true},
        [5] = {.swaps_axes = true},
        [6] = {.mirrors_y = true, .swaps_axes = true},
        [7] = {.mirrors_x = true, .mirrors_y = true, .swaps_axes = true},
        [8] = {.mirrors_x = true, .swaps_axes = true},
    };
    return orientations[value <= 8 ? value : 0];
}

// EXIF is laid out as a TIFF file, which begins with its byte order.
static uint32_t number_at(struct bytes tiff, uint64_t offset, int length)
{
    return HAS_AT(tiff, 0, "MM") ? big_endian_at(tiff, offset, length)
                                 : little_endian_at(tiff, offset, length);
}

// An entry is a tag, a type, a count, and the value itself if that fits in four bytes.
static uint32_t value_of_entry(struct bytes tiff, uint64_t entry)
{
    const uint32_t type = number_at(tiff, entry + 2, 2);
    if (number_at(tiff, entry + 4, 4) != 1 || (type != TYPE_SHORT && type != TYPE_LONG))
        return 0;
    return number_at(tiff, entry + 8, type == TYPE_SHORT ? 2 : 4);
}

// Only the first directory is the picture's: the next is its thumbnail's.
struct orientation exif_orientation(struct bytes exif)
{
    const struct bytes tiff =
        bytes_from(exif, HAS_AT(exif, 0, EXIF_PREFIX) ? sizeof EXIF_PREFIX - 1 : 0);
    if (!HAS_AT(tiff, 0, "II*\0") && !HAS_AT(tiff, 0, "MM\0*"))
        return (struct orientation){0};
    const uint64_t directory = number_at(tiff, 4, 4);
    uint64_t entry = directory + 2;
    for (uint32_t left = number_at(tiff, directory, 2);
         left > 0 && entry + ENTRY_BYTES <= tiff.size; left--, entry += ENTRY_BYTES) {
        if (number_at(tiff, entry, 2) == ORIENTATION_TAG)
            return orientation_from_tag(value_of_entry(tiff, entry));
    }
    return (struct orientation){0};
}
