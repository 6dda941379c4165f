// A picture as its file has it. Each format's reader fills one of these in.
#pragma once

#include "files/formats/colour.h"
#include "files/formats/exif.h"
#include "scene/picture.h"

enum sample_type {
    SAMPLE_8,
    SAMPLE_16,
    SAMPLE_HALF,
    SAMPLE_FLOAT,
};

enum alpha {
    ALPHA_NONE,
    ALPHA_STRAIGHT,
    ALPHA_PREMULTIPLIED,
};

// A reader is given this struct zeroed.
struct samples {
    struct extent size; // As stored, before any turn.
    enum sample_type type;
    uint32_t channels; // The model's, then alpha, then any that are passed over.
    enum colour_model model;
    enum alpha alpha;
    uint32_t max_value; // The largest whole-number sample, or 0 for the type's own maximum.
    bool is_inverted;   // The largest value is no light, or no ink.
    bool is_scene_light;
    struct orientation orientation;
    struct colour_tag colour;
    float pixel_aspect; // As in struct picture.
    char remark[1280];  // For a notice: how a file was read that could be read in other ways.

    void *data; // Packed rows. Both this and colour.profile come from malloc.
};

// Checks the size that a header claims, before anything of that size is allocated.
enum status samples_check_size(uint64_t width, uint64_t height);

// One or two channels are grey, and more are RGB. An even number has straight alpha.
void samples_set_channels(struct samples *samples, uint32_t channels);

// Set the type and the channels first. Allocating also checks the size.
enum status samples_allocate(struct samples *samples, uint64_t width, uint64_t height);
size_t samples_pixel_bytes(const struct samples *samples);
void *samples_row(const struct samples *samples, size_t y);

// Copies the profile into the samples. If `profile` is NULL, this only makes room for one.
enum status samples_keep_profile(struct samples *samples, const void *profile, size_t bytes);

void samples_free(struct samples *samples);

// For a format that does not say what its floats mean. Unless the user has chosen, a picture with a
// value well above 1 is scene light, and any other is as `usual` says.
void samples_settle_floats(struct samples *samples, enum float_meaning chosen,
                           enum float_meaning usual);

// Makes the picture upright and in the working space. An unusable tag sets colour.is_unreadable.
enum status samples_to_picture(struct samples *samples, struct picture *out);
