// Makes, loads and compares test pictures.
#pragma once

#include "support/test.h"

struct image {
    int width, height;
    uint8_t *rgba; // Free it when done.
};

struct image image_blank(int width, int height);
// A PNG or a JPEG, by its library alone.
struct image image_load(const char *path);
void assert_reads_as(const char *path, const char *expected_path, int tolerance);
void assert_refused(const char *path, const char *cause);
// Red, green, blue and alpha as the program reads them, each to within `tolerance`.
void assert_light_at(const char *path, uint32_t x, uint32_t y, const float expected[4],
                     float tolerance);
// As PNG. Frees the pixels.
void image_save(struct image image, const char *path);

static inline uint8_t *image_pixel(struct image image, int x, int y)
{
    return &image.rgba[4 * ((size_t)y * (size_t)image.width + (size_t)x)];
}

// Over every channel of every pixel. The sizes must be the same.
int largest_difference(struct image a, struct image b);
int largest_difference_of_files(const char *a, const char *b);

// The share of pixels that are this close in every channel.
double share_within(struct image a, struct image b, int tolerance);

// Linear RGB with what a photograph has: gradients, edges, noise, black, and a few very bright
// spots. Free it when done.
float *make_scene_light(int width, int height, uint32_t seed);

// The same, as a Radiance file or a JPEG.
void write_scene_hdr(const char *path, int width, int height);
void write_scene_jpeg(const char *path, int width, int height);

// Gradients, which a lossy format keeps.
void write_smooth_png(const char *path, int width, int height);

// An orange disc with a soft rim. Around it, alpha is 0 and the colour is `hidden_rgb`.
void write_cutout_png(const char *path, int width, int height, uint32_t hidden_rgb);

// Red, green, blue and white quarters, in reading order, which show a flip or swapped channels.
void write_quarters_png(const char *path, int width, int height);
// Whether `image` is that picture, as it is when fitted to a frame no taller than its own shape.
bool shows_quarters(struct image image);
