// How the user is looking at images. It changes what a window shows, and never what is read.
#pragma once

#include <stdbool.h>

// Zeroed, the images are fitted, and have their own ranges. Places are fractions of a cell.
struct look {
    double doublings; // Of the zoom.
    double corner[2]; // What is at the cell's top left.
    bool has_auto_range;
};

static inline bool look_is_plain(const struct look *look)
{
    return look->doublings == 0 && !look->has_auto_range;
}

// In notches of the wheel; positive is closer. What is at `about` stays there.
void look_zoom(struct look *look, double notches, const double about[2]);
void look_pan(struct look *look, const double by[2]);
void look_fit(struct look *look);
