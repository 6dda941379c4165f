#pragma once

#include "base/extent.h"
#include "base/sharing.h"
#include "plan.h"

// What the frames are like, from a path's prepare to its release.
struct path_shape {
    struct extent size;
    struct effects effects;
    struct plan plan;
    struct sharing sharing;
    uint32_t slot_count;
    uint32_t image_count; // In each slot.
};
