#include "view/framing.h"

#define FIRST_YAW 0.5f
#define FIRST_PITCH 0.35f
#define MARGIN 1.05
// Of the distance that would frame the geometry now, to the camera's.
#define MOST_GROWTH 1.4
#define MOST_SHRINKING 3

static double apart(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

void frame_geometry(struct camera *camera, struct camera *framing,
                    const struct geometry_header *header, struct extent size)
{
    const bool is_first = framing->distance == 0;
    const bool has_moved =
        camera->distance != framing->distance || apart(camera->target, framing->target) > 0;
    if (header->bounds[0] == 0 || (!is_first && has_moved))
        return;

    struct camera wanted =
        is_first ? (struct camera){FIRST_YAW, FIRST_PITCH, .is_free = true} : *camera;
    double corner[3];
    for (int i = 0; i < 3; i++) {
        corner[i] = header->origin[i] + from_ordered_bits(header->bounds[i]);
        wanted.target[i] =
            (corner[i] + header->origin[i] - from_ordered_bits(header->bounds[3 + i])) / 2;
    }
    // The sphere round the bounds just fits the frame's shorter side. A lone point has no size.
    const double radius = apart(corner, wanted.target) > 0 ? apart(corner, wanted.target) : 1;
    const double cotangent =
        camera_pose(&wanted).focal_length * fmax((double)size.height / size.width, 1);
    const double distance_per_radius = MARGIN * hypot(1, cotangent);
    wanted.distance = distance_per_radius * radius;

    const double reach = distance_per_radius * (radius + apart(wanted.target, camera->target));
    if (is_first || reach > MOST_GROWTH * camera->distance ||
        MOST_SHRINKING * wanted.distance < camera->distance)
        *camera = *framing = wanted;
}
