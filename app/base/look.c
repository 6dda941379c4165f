#include "base/look.h"

#include <math.h>

#define NOTCHES_A_DOUBLING 4
#define MOST_DOUBLINGS 10

void look_pan(struct look *look, const double by[2])
{
    const double seen = exp2(-look->doublings);
    for (int axis = 0; axis < 2; axis++)
        look->corner[axis] = fmin(fmax(look->corner[axis] - by[axis] * seen, 0), 1 - seen);
}

void look_zoom(struct look *look, double notches, const double about[2])
{
    for (int axis = 0; axis < 2; axis++)
        look->corner[axis] += about[axis] * exp2(-look->doublings);
    look->doublings = fmin(fmax(look->doublings + notches / NOTCHES_A_DOUBLING, 0), MOST_DOUBLINGS);
    look_pan(look, about);
}

void look_fit(struct look *look)
{
    *look = (struct look){.has_auto_range = look->has_auto_range};
}
