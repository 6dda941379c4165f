// Puts the camera where it sees all of the user's geometry.
#pragma once

#include "arrays.h"
#include "base/camera.h"
#include "base/extent.h"

// `framing` is where this last put the camera, or zeroed. It leaves one that has since been zoomed
// or panned, and holds still while the geometry stays about where and as large as it was.
void frame_geometry(struct camera *camera, struct camera *framing,
                    const struct geometry_header *header, struct extent size);
