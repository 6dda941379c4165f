// OpenEXR, for C. Of its own C APIs, the older reads no layers and no later parts, and the newer
// cannot decompress DWA in version 3.1. Each call gives NULL, or the library's complaint, which
// lasts until the thread's next call. After a want of memory, errno is ENOMEM.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EXR_NAME_BYTES 256

struct exr_window {
    int64_t left, top, width, height;
};

// The header of one of a file's parts. Its strings last only as long as the call that it is given
// to.
struct exr_part {
    int index;
    const char *name;            // It may be empty.
    const char *const *channels; // In alphabetical order.
    int channel_count;
    struct exr_window data, display;
    float pixel_aspect;
    float primaries[8]; // Zeros if it has none.
};

// Calls `visit` for each part. It reads the headers and nothing else, whatever size they claim.
const char *exr_visit_parts(const char *path,
                            void (*visit)(void *context, const struct exr_part *part),
                            void *context);

// Which channels are to be red, green, blue and alpha. An empty name leaves its place as it is.
struct exr_channels {
    int part;
    char names[4][EXR_NAME_BYTES];
    // The names are not used: the first part's layer with this prefix has luminance and chroma.
    bool has_chroma;
    char prefix[EXR_NAME_BYTES];
};

// Into rows of RGBA16F that fill the data window.
const char *exr_read(const char *path, const struct exr_channels *channels, struct exr_window data,
                     void *pixels);

// From rows of RGBA16F, with Rec. 709's primaries. The stream must be able to seek, and a failed
// write stays in it.
const char *exr_write(FILE *stream, int width, int height, const void *pixels, bool has_alpha);

#ifdef __cplusplus
}
#endif
