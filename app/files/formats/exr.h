// OpenEXR's newer C API is missing from version 2.5, and cannot decompress DWA in 3.1. The older
// opens only paths, and reads only the first part's R, G, B, A, Y, RY and BY. So Baton reads the
// headers itself, and gives the library a copy of one part, in which the channels are renamed.
#pragma once

#include <ImfCRgbaFile.h>
#include <sys/param.h>

#include "base/text.h"
#include "files/formats/formats.h"
#include "files/formats/mapped_file.h"

#define EXR_FIRST_HEADER 8
#define EXR_FIELD_BYTES 16 // The fields that follow each channel's name.
#define EXR_MOST_CHANNELS 4096
#define EXR_ROLES 6 // Red, green, blue, alpha, RY and BY.
#define EXR_FAIL_NO_ROOM() FAIL(STATUS_FAILED, "there is no room for a temporary copy")

// One part of an EXR file. All of its pointers point into the file's bytes.
struct exr_part {
    struct bytes file;
    uint64_t header, table, chunk_count; // The first two are offsets in the file.
    bool is_one_of_many, is_tiled;
    struct exr_window {
        int64_t left, top, width, height;
    } data, display;
    size_t channel_count;
    const char *channels[EXR_MOST_CHANNELS]; // Sorted, as their pixels are.
    const char *roles[EXR_ROLES]; // Each role's channel, or NULL. Grey fills the first three.
};

// Returns the next attribute's name, or NULL at the end of a header or of the file.
const char *exr_take_attribute(struct cursor *cursor, struct bytes *value);
struct bytes exr_value(const struct exr_part *part, const char *attribute); // It may be empty.
enum status exr_take_header(struct cursor *cursor, struct exr_part *part);
// Finds the channels that are the picture. If they are not the usual ones, to->remark names them.
enum status exr_choose_layer(struct bytes file, struct exr_part *out, struct samples *to);

// Writes the rest of a one-part file, whose header has been written up to the end of its channels.
enum status exr_copy_after_channels(FILE *to, const struct exr_part *part);
// `names` has a new name for each channel that the library is to read, and NULL for the others.
enum status exr_copy_renamed(FILE *to, const struct exr_part *part, const char *const *names);

static inline const char *exr_suffix(const char *channel)
{
    return strrchr(channel, '.') ? strrchr(channel, '.') + 1 : channel;
}

static inline bool exr_has_suffix(const char *channel, const char *letters) // Any one of them.
{
    return strlen(exr_suffix(channel)) == 1 && strchr(letters, *exr_suffix(channel));
}
