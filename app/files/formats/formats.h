// A reader for each picture format, and a writer for three. Their messages leave out the file's
// name.
#pragma once

#include <stdio.h>

#include "files/formats/samples.h"

struct picture_file {
    struct bytes bytes;
    const char *path; // For a library that opens files itself. This file allows seeking.
    enum float_meaning floats;
};

// Each reader checks the size in the header before it reads on. Free the samples even if it fails.
enum status read_bmp(struct picture_file source, struct samples *out);
enum status read_exr(struct picture_file file, struct samples *out);
enum status read_gif(struct picture_file file, struct samples *out);
enum status read_heif(struct picture_file file, struct samples *out);
enum status read_jpeg(struct picture_file file, struct samples *out);
enum status read_pfm(struct picture_file file, struct samples *out);
enum status read_png(struct picture_file file, struct samples *out);
enum status read_pnm(struct picture_file file, struct samples *out);
enum status read_radiance(struct picture_file file, struct samples *out);
enum status read_tga(struct picture_file file, struct samples *out);
enum status read_tiff(struct picture_file file, struct samples *out);
enum status read_webp(struct picture_file file, struct samples *out);

// TGA has no signature.
bool looks_like_tga(struct bytes file);

// Decodes `header` and then `body`, as one file. The caller must have checked that all the pixels
// are there: given a file that is cut short, stb_image makes pixels up, or hangs.
enum status read_with_stb(struct bytes header, struct bytes body, struct samples *out);

#define FAIL_DAMAGED(detail) \
    FAIL(STATUS_BAD_INPUT, "it is truncated or damaged (%s); copy or export it again", detail)
#define FAIL_CUT_SHORT() FAIL_DAMAGED("its pixels end early")
#define FAIL_UNSUPPORTED(kind) \
    FAIL(STATUS_BAD_INPUT, "%s is not supported; export it another way", kind)

struct saved_frame {
    struct extent size;
    const void *pixels; // For EXR, linear RGBA16F; for the others, RGBA8 in sRGB.
    bool has_transparency, is_premultiplied;
    bool is_hurried; // A PNG then takes a sixth of the time, and about a sixth more room.
};

// Fails in a build that has no OpenEXR.
enum status check_has_exr(void);

// A failed write is left in the stream's error flag. For EXR, the stream must be able to seek.
enum status write_exr(FILE *stream, const struct saved_frame *frame);
enum status write_jpeg(FILE *stream, const struct saved_frame *frame);
enum status write_png(FILE *stream, const struct saved_frame *frame);
