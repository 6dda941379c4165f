// What a run or a benchmark found: the source of its table, its report and its JSON.
#pragma once

#include "measure/results/series.h"

#define REASON_BYTES 1024
#define MAX_BENCH_SIZES 8
#define MAX_KERNEL_TIMES (MAX_BENCH_SIZES * 24)

// Dragging a window's edge makes a new group with every frame.
#define MOST_GROUPS_IN_A_RUN 12

// Paths that can be compared.
struct group {
    struct settings conditions;           // The path in these settings has no meaning.
    struct series *series[PATH_ID_COUNT]; // NULL for a path that had no frames.
    struct group *next;
};

// An effect or the memory floor, run by itself.
struct kernel_time {
    char name[32];
    struct extent size;
    int launch_count;
    size_t bytes_moved;
    struct tally rounds; // Of microseconds.
    double floor_us;     // At this size.
};

// Zeroed, it is empty.
struct results {
    struct group *groups; // In the order that they began.
    // Beyond this many groups, the one with the fewest frames is dropped. 0 is no limit.
    int most_groups;
    uint64_t frames_dropped;

    struct kernel_time kernels[MAX_KERNEL_TIMES];
    int kernel_count;

    char unavailable[PATH_COUNT][REASON_BYTES]; // The reason, or empty.
    bool compares_policies;                     // Policies are compared, and not paths.
    bool is_cut_short;                          // A benchmark that a signal or a failure ended.
    // The results came from a CSV, which has no timeline, and only the kind of effects and sharing.
    bool is_replayed;
    bool lacks_timeline; // CUDA's work may not have been placed on the host's clock.
};

enum status results_add(struct results *results, const struct frame_record *record);
void results_free(struct results *results);

static inline bool results_are_empty(const struct results *results)
{
    return !results->groups && results->kernel_count == 0;
}

// NULL if no frame had these conditions.
struct group *results_find(const struct results *results, const struct settings *conditions);

// The group that the finding is about, or NULL if there are no groups.
const struct group *results_lead(const struct results *results);

// Whether a display, a browser or --fps set the time from frame to frame.
static inline bool group_is_paced(const struct group *group)
{
    return group->conditions.vsync || group->conditions.sharing.fps > 0;
}

// What paths are compared by: the frame time, or in a paced group, the sum of the stages. It is NAN
// for a path with no frame time.
double group_cost_us(const struct group *group, enum path_id id);

// A group's paths, fastest first. The floor (PATH_SHADER) and paths with no frame time come last.
struct ranking {
    enum path_id paths[PATH_ID_COUNT];
    int count, timed_count;
};
struct ranking group_ranking(const struct group *group);

static inline double kernel_time_to_floor(const struct kernel_time *kernel)
{
    return tally_mean(kernel->rounds) / kernel->floor_us;
}
