// Finds what of the user's geometry is under a place in the frame.
#pragma once

#include "base/camera.h"
#include "base/extent.h"
#include "base/geometry.h"

struct pick {
    struct camera_pose pose;
    double ray[2]; // Right and up, at a depth of 1.
    double pixel;  // A pixel's size at that depth.
    double depth;  // Of the nearest hit so far, or infinity.
    double position[3];
};

struct pick pick_begin(const struct camera *camera, struct extent size, double x, double y);
// `data` is the shape's, on the host.
void pick_in(struct pick *pick, const struct shape *shape, const void *data);
