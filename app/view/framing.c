#include "view/framing.h"

#define FIRST_YAW 0.5f
#define FIRST_PITCH 0.35f
#define MARGIN 1.05
// The camera moves once the distance that would frame the geometry is MOST_GROWTH times the
// camera's distance, or MOST_SHRINKING times smaller.
#define MOST_GROWTH 1.4
#define MOST_SHRINKING 3

// The core leaves out one point in so many at each end of each axis. A stray is further from the
// core than the core is wide.
#define TAIL_DIVISOR 20

// This runs for each new shape, so to be quick it sorts only the tail. `sign` is -1 for the upper
// end.
static double end_of_core(const struct geometry_header *header, int axis, int tail, double sign)
{
    double least[SAMPLE_SIZE / TAIL_DIVISOR + 1];
    for (int i = 0; i <= tail; i++)
        least[i] = INFINITY;
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        const double value = sign * header->sample[i][axis];
        for (int at = tail; at >= 0 && value < least[at]; at--) {
            if (at < tail)
                least[at + 1] = least[at];
            least[at] = value;
        }
    }
    return sign * least[tail];
}

static void add_point(struct bulk *bulk, const double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (!bulk->is_there || point[axis] < bulk->least[axis])
            bulk->least[axis] = point[axis];
        if (!bulk->is_there || point[axis] > bulk->most[axis])
            bulk->most[axis] = point[axis];
    }
    bulk->is_there = true;
}

void bulk_add(struct bulk *bulk, const struct bulk *other)
{
    if (other->is_there) {
        add_point(bulk, other->least);
        add_point(bulk, other->most);
    }
}

struct bulk bulk_of(const struct geometry_header *header)
{
    struct bulk core = {0}, bulk = {0};
    double width = 0;
    int count = 0;
    for (int i = 0; i < SAMPLE_SIZE; i++)
        count += !isnan(header->sample[i][0]);
    for (int axis = 0; count > 0 && axis < 3; axis++) {
        core.least[axis] = end_of_core(header, axis, count / TAIL_DIVISOR, 1);
        core.most[axis] = end_of_core(header, axis, count / TAIL_DIVISOR, -1);
        width = fmax(width, core.most[axis] - core.least[axis]);
    }
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        const double *at = header->sample[i];
        bool is_near = !isnan(at[0]);
        for (int axis = 0; width > 0 && axis < 3; axis++)
            is_near &= at[axis] >= core.least[axis] - width && at[axis] <= core.most[axis] + width;
        if (is_near)
            add_point(&bulk, at);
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
