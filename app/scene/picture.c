#include "scene/picture.h"

#include <math.h>

// Bounds the work of one pixel. Shrinking by more than this skips some of the picture's texels.
#define MAX_TAPS 16

struct picture_fit picture_fit(struct extent picture, struct extent frame)
{
    const double source[2] = {picture.width, picture.height};
    const double room[2] = {frame.width, frame.height};
    const double scale = fmin(room[0] / source[0], room[1] / source[1]);

    struct picture_fit fit;
    for (int axis = 0; axis < 2; axis++) {
        const double size = fmax(round(source[axis] * scale), 1);
        fit.size[axis] = (int32_t)size;
        fit.origin[axis] = (int32_t)((room[axis] - size) / 2);
        fit.taps[axis] = scale == 1 ? 0 : (int32_t)fmin(ceil(source[axis] / size), MAX_TAPS);
    }
    return fit;
}
