// The images that a view shows, and how they are laid out in a frame.
#pragma once

#include "base/look.h"
#include "base/overlay.h"
#include "compose.h"
#include "scene/picture.h"

#define MOST_IMAGES 4096

// An image whose numbers are kept as the caller gave them.
struct stored_image {
    struct strided_array array; // Its data is in the memory of whatever composes it.
    struct kernel_size size;
    struct scale scale;
    struct survey survey;
    char caption[96];
    int part; // With `offset`, where the image is in a buffer of a view's inbox.
    size_t offset;
};

// With no images, a frame is black.
struct image_set {
    struct stored_image *images;
    int count;
    bool is_light;
};

// Kernels often leave alpha at 0 without meaning anything by it, so an image whose alpha is 0
// everywhere counts as opaque.
static inline bool image_has_transparency(const struct stored_image *image)
{
    return image->survey.alphas == (ALPHA_ABOVE_ZERO | ALPHA_BELOW_ONE);
}

// An image needs a colour bar unless it has its type's own range and colours, or has no range.
static inline bool scale_needs_bar(const struct scale *scale)
{
    return (!scale->is_default || scale->is_auto || scale->colormap != COLORMAP_GRAY) &&
           scale->colormap != COLORMAP_LABELS;
}

// The size of a frame whose cells just hold the largest image.
struct extent images_own_size(const struct image_set *set);

// The grid that shows the images largest. With no set, the frame is one cell.
struct grid images_grid(const struct image_set *set, struct extent frame);

struct box grid_cell(const struct grid *grid, int index);

// A picture's place in its cell.
struct picture_fit zoomed_fit(struct extent picture, struct extent cell, const struct look *look);

struct tile image_tile(const struct stored_image *image, const struct grid *grid,
                       const struct look *look);

// Gives the index of the image at `place` in the frame, or -1. Sets `pixel` to that image's pixel.
int images_pixel_at(const struct image_set *set, struct extent frame, const struct look *look,
                    const double place[2], int pixel[2]);
