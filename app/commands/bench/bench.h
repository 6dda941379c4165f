// What the parts of the benchmark share, and what each does.
#pragma once

#include "commands/bench/neighbour.h"
#include "commands/run.h"
#include "engine/changes.h"

// On stderr: a line for each comparison, which a terminal overwrites with each turn.
struct progress {
    int begun, total;
    struct phrase title;
    bool is_showing;
};

struct bench {
    struct run *run;
    struct engine *engine;
    struct results *results;
    struct bench_options options; // With only the paths that are available.
    struct effects effects;
    struct progress progress;
    struct neighbour neighbour; // Only for baton bench isolation.
    struct snapshot expected;   // The picture that every path is held to.

    // Only the frames from timed_from up to, but not including, timed_to are recorded.
    uint64_t timed_from, timed_to;
    uint32_t round;
};

// The engine's callback.
enum status comparison_on_frame(void *context, const struct frame_record *finished);

// The engine's path must be cpu, which gives the expected picture.
enum status comparison_prepare(struct bench *bench);

// Adds a group to the results: a set of paths on the same frames. They take short turns, round
// after round, so that a change in the GPU's clocks or the machine's load falls on all alike.
enum status comparison_run(struct bench *bench, uint32_t paths);

// Finds on path `id` how much load --heavy asks for, and leaves the engine with that load, so that
// every path then does the same work. A stage that is already too long gets next to no load.
enum status heavy_load(struct bench *bench, enum path_id id);

// Adds a group to the results for each policy and competitor.
enum status compare_policies(struct bench *bench);

// Adds the memory floor at each size to the results, and for baton bench kernels, each effect. It
// leaves no CUDA context current, so the engine must make no more frames.
#if BATON_WITH_CUDA
enum status time_kernels(struct bench *bench, int device);
#else
#define time_kernels(bench, device) ((void)(device), FAIL_NO_TOOLKIT())
#endif

// Prints the results on stdout, ending with the finding. With no results, prints nothing.
void print_results(const struct results *results, const json_t *run);
