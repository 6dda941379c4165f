// Puts the camera where it sees the bulk of the user's geometry.
#pragma once

#include "arrays.h"
#include "base/camera.h"
#include "base/extent.h"

// A box round what is drawn, but for any strays. Zeroed, there is nothing.
struct bulk {
    bool is_there;
    double least[3], most[3];
};

struct bulk bulk_of(const struct geometry_header *header);
void bulk_add(struct bulk *bulk, const struct bulk *other);

// `framing` is where this function last put the camera, or zeroed. Unless `must` is set, the camera
// holds still while the geometry stays about where and as large as it was.
void frame_bulk(struct camera *camera, struct camera *framing, const struct bulk *bulk,
                struct extent size, bool must);
