// Settings, as the captures and reports name them.
#pragma once

#include "base/settings.h"

enum workload {
    WORKLOAD_PLAIN,
    WORKLOAD_EFFECTS,
    WORKLOAD_SCENE,
    WORKLOAD_HEAVY,
    // The effects, after a pass that does nothing: on the image, or on a pointer to its colours.
    WORKLOAD_PASS,
    WORKLOAD_POINTER,
    WORKLOAD_COUNT,
};

// Both lists end in NULL.
extern const char *const workload_names[];
extern const char *const competitor_names[];

// A CSV with no description of its run's options gives neither the scene nor the slots and lag.
static inline bool conditions_are_known(const struct settings *conditions)
{
    return conditions->in_flight > 0;
}

enum workload conditions_workload(const struct settings *conditions);

// Such as "a picture with effects at 1920x1080". It names the slots and lag if they are unusual.
struct phrase conditions_text(const struct settings *conditions);

// Words for people to read. Files use competitor_names, which must not change.
const char *competitor_words(const struct sharing *sharing);
