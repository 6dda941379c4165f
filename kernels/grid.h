// Where images are in a frame: each is in a cell of a grid, and all cells are of one size.
#pragma once

#include "elements.h"

struct grid {
    int count, columns;
    struct kernel_size cell, pitch; // The pitch is a cell and the gap to the next.
};

// Which cell a pixel of the frame is in, or -1. It makes the position relative to that cell.
ON_EITHER int cell_at(const struct grid *grid, int *x, int *y)
{
    const int column = *x / grid->pitch.width, row = *y / grid->pitch.height;
    const int index = row * grid->columns + column;
    *x -= column * grid->pitch.width;
    *y -= row * grid->pitch.height;
    const bool is_inside =
        column < grid->columns && *x < grid->cell.width && *y < grid->cell.height;
    return is_inside && index < grid->count ? index : -1;
}
