// What two paths must have had in common for their figures to compare.
#pragma once

#include "commands/options/options.h"

struct conditions {
    struct extent size;
    struct effects effects;
    struct sharing sharing;
    bool is_picture;
    uint32_t scene_number;
    bool vsync;
    uint32_t in_flight, lag;
};

bool conditions_equal(const struct conditions *a, const struct conditions *b);

enum workload conditions_workload(const struct conditions *conditions);

// Such as "a picture with effects at 1920x1080". It names the slots and lag if they are unusual.
struct conditions_text {
    char text[160];
};
struct conditions_text conditions_text(const struct conditions *conditions);

// For files, where it must not change, and for people.
const char *competitor_name(const struct sharing *sharing);
const char *competitor_words(const struct sharing *sharing);
