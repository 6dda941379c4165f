#include "view/framing.h"

#include <stdlib.h>

#define FIRST_YAW 0.5f
#define FIRST_PITCH 0.35f
#define MARGIN 1.05
// Of the distance that would frame the geometry now, to the camera's.
#define MOST_GROWTH 1.4
#define MOST_SHRINKING 3

// The core leaves out this share at each end of each axis. A stray is further from the core than
// the core is wide.
#define TAIL 0.05

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bulk_add(struct bulk *bulk, const struct bulk *other)
{
    for (int axis = 0; other->is_there && axis < 3; axis++) {
        bulk->least[axis] = fmin(bulk->is_there ? bulk->least[axis] : INFINITY, other->least[axis]);
        bulk->most[axis] = fmax(bulk->is_there ? bulk->most[axis] : -INFINITY, other->most[axis]);
    }
    bulk->is_there |= other->is_there;
}

struct bulk bulk_of(const struct geometry_header *header)
{
    struct bulk core = {0}, bulk = {0};
    double width = 0;
    for (int axis = 0; axis < 3; axis++) {
        double sorted[SAMPLE_SIZE];
        size_t count = 0;
        for (int i = 0; i < SAMPLE_SIZE; i++) {
            if (!isnan(header->sample[i][0]))
                sorted[count++] = header->sample[i][axis];
        }
        if (count == 0)
            return bulk;
        qsort(sorted, count, sizeof *sorted, by_size);
        core.least[axis] = sorted[(size_t)(TAIL * (double)count)];
        core.most[axis] = sorted[count - 1 - (size_t)(TAIL * (double)count)];
        width = fmax(width, core.most[axis] - core.least[axis]);
    }
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        const double *at = header->sample[i];
        struct bulk point = {!isnan(at[0]), {at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
        for (int axis = 0; width > 0 && axis < 3; axis++)
            point.is_there &=
                at[axis] >= core.least[axis] - width && at[axis] <= core.most[axis] + width;
        bulk_add(&bulk, &point);
    }
    return bulk;
}

void frame_bulk(struct camera *camera, struct camera *framing, const struct bulk *bulk,
                struct extent size, bool must)
{
    const bool is_first = framing->distance == 0;
    const double *corner = bulk->most;
    struct camera wanted = *camera;
    if (is_first)
        wanted.yaw = FIRST_YAW, wanted.pitch = FIRST_PITCH;
    for (int i = 0; i < 3; i++)
        wanted.target[i] = (bulk->least[i] + bulk->most[i]) / 2;
    // The sphere round the bounds just fits the frame's shorter side. A lone point has no size.
    const double radius =
        distance3(corner, wanted.target) > 0 ? distance3(corner, wanted.target) : 1;
    const double cotangent =
        camera_pose(&wanted).focal_length * fmax((double)size.height / size.width, 1);
    const double distance_per_radius = MARGIN * hypot(1, cotangent);
    wanted.distance = distance_per_radius * radius;

    const double reach = distance_per_radius * (radius + distance3(wanted.target, camera->target));
    if (is_first || must || reach > MOST_GROWTH * camera->distance ||
        MOST_SHRINKING * wanted.distance < camera->distance)
        *camera = *framing = wanted;
}
