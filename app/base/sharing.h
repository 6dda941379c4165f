// What competes with the frames for the GPU, and how they are shielded from it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define DEFAULT_GREEN_SMS 32

enum policy {
    POLICY_NONE,
    POLICY_PRIORITY,
    POLICY_GREEN,
    POLICY_PACED,
    POLICY_COUNT,
};

// Zeroed, frames have the GPU to themselves, and go as fast as they can.
struct sharing {
    float fps;
    uint32_t background_us; // A wave's length, or 0 for no background work.
    // The wave counter of background work in a second process. Only the benchmark has such work.
    const atomic_ullong *neighbours_waves;
    bool background_writes_to_host;
    enum policy policy;
    uint32_t green_sms; // As asked for. The driver rounds it up.
    bool graph;
    bool sync_domains;
};

// What the frames share the GPU with.
enum competitor {
    COMPETITOR_NOTHING,
    COMPETITOR_BACKGROUND,
    COMPETITOR_PROCESS,
    COMPETITOR_COUNT,
};

static inline enum competitor competitor_of(const struct sharing *sharing)
{
    if (sharing->background_us == 0)
        return COMPETITOR_NOTHING;
    return sharing->neighbours_waves ? COMPETITOR_PROCESS : COMPETITOR_BACKGROUND;
}

static inline bool sharing_has_schedule(const struct sharing *sharing)
{
    return sharing->fps > 0 || sharing->background_us > 0;
}

static inline bool sharing_equal(const struct sharing *a, const struct sharing *b)
{
    return a->fps == b->fps && a->background_us == b->background_us &&
           a->neighbours_waves == b->neighbours_waves &&
           a->background_writes_to_host == b->background_writes_to_host && a->policy == b->policy &&
           a->green_sms == b->green_sms && a->graph == b->graph &&
           a->sync_domains == b->sync_domains;
}
