#include "scene/images.h"

#define GAP 2         // Between cells, in pixels.
#define LONGEST_ROW 3 // More images than this make a square.

static struct kernel_size largest_of(const struct image_set *set)
{
    struct kernel_size largest = {1, 1};
    for (int i = 0; set && i < set->count; i++) {
        largest.width = (int)fmax(largest.width, set->images[i].size.width);
        largest.height = (int)fmax(largest.height, set->images[i].size.height);
    }
    return largest;
}

struct extent images_own_size(const struct image_set *set)
{
    const struct kernel_size cell = largest_of(set);
    const int columns = set->count > LONGEST_ROW ? (int)ceil(sqrt(set->count)) : set->count;
    const int rows = (set->count + columns - 1) / columns;
    return (struct extent){(uint32_t)fmin(columns * (cell.width + GAP) - GAP, MAX_SIDE),
                           (uint32_t)fmin(rows * (cell.height + GAP) - GAP, MAX_SIDE)};
}

static struct grid grid_of(int count, int columns, struct extent frame)
{
    const int rows = (int)fmax(ceil((double)count / columns), 1);
    const struct kernel_size pitch = {(int)fmax(((double)frame.width + GAP) / columns, 1),
                                      (int)fmax(((double)frame.height + GAP) / rows, 1)};
    return (struct grid){
        count, columns, {(int)fmax(pitch.width - GAP, 1), (int)fmax(pitch.height - GAP, 1)}, pitch};
}

static double scale_in(const struct grid *grid, struct kernel_size image)
{
    return fmin((double)grid->cell.width / image.width, (double)grid->cell.height / image.height);
}

struct grid images_grid(const struct image_set *set, struct extent frame)
{
    const struct kernel_size largest = largest_of(set);
    struct grid best = grid_of(set ? set->count : 1, 1, frame);
    for (int columns = 2; columns <= best.count; columns++) {
        const struct grid grid = grid_of(best.count, columns, frame);
        if (scale_in(&grid, largest) > scale_in(&best, largest))
            best = grid;
    }
    return best;
}

struct box grid_cell(const struct grid *grid, int index)
{
    return (struct box){index % grid->columns * grid->pitch.width,
                        index / grid->columns * grid->pitch.height, grid->cell.width,
                        grid->cell.height};
}

struct picture_fit zoomed_fit(struct extent picture, struct extent cell, const struct look *look)
{
    const double zoom = exp2(look->doublings), room[2] = {cell.width, cell.height};
    struct picture_fit fit = picture_fit(picture, cell);
    for (int axis = 0; axis < 2; axis++) {
        fit.origin[axis] =
            (int32_t)lround((fit.origin[axis] - look->corner[axis] * room[axis]) * zoom);
        fit.size[axis] = (int32_t)lround(fit.size[axis] * zoom);
    }
    return fit;
}

static struct extent extent_of(struct kernel_size size)
{
    return (struct extent){(uint32_t)size.width, (uint32_t)size.height};
}

struct tile image_tile(const struct stored_image *image, const struct grid *grid,
                       const struct look *look)
{
    const struct picture_fit fit = zoomed_fit(extent_of(image->size), extent_of(grid->cell), look);
    struct scale scale = image->scale;
    scale.is_auto |= look->has_auto_range;
    return (struct tile){image->array,
                         scale_in_use(scale, &image->survey),
                         image->size,
                         {fit.origin[0], fit.origin[1]},
                         {fit.size[0], fit.size[1]},
                         image_has_transparency(image)};
}

int images_pixel_at(const struct image_set *set, struct extent frame, const struct look *look,
                    const double place[2], int pixel[2])
{
    if (!(place[0] >= 0 && place[0] < frame.width && place[1] >= 0 && place[1] < frame.height))
        return -1;
    const struct grid grid = images_grid(set, frame);
    int x = (int)place[0], y = (int)place[1];
    const int index = cell_at(&grid, &x, &y);
    if (index < 0)
        return -1;
    const struct tile tile = image_tile(&set->images[index], &grid, look);
    if (!is_on_tile(&tile, &x, &y))
        return -1;
    pixel[0] = pixel_under(x, tile.size.width, tile.extent.width);
    pixel[1] = pixel_under(y, tile.size.height, tile.extent.height);
    return index;
}
