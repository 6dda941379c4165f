// --graph: a frame's CUDA work as one graph for each slot.
//
//     [wait for the render] -> [start time] -> kernel -> ... -> kernel -> [end time] -> [signal]
//
// The nodes in brackets are there only with timelines. A graph keeps the values that it was
// captured with, so each launch first updates those that have changed. Launches that are already
// queued keep the old ones.
#pragma once

#include "gpu/cuda/capture.h"
#include "stages/effects/effect_runner.h"

// For each frame, the graph waits for frame_value() on one timeline, and signals it on the other.
struct graph_timelines {
    CUexternalSemaphore wait_for, signal;
};

// A zeroed struct has no graphs.
struct frame_graphs {
    struct effect_runner *runner;
    CUstream stream;
    bool has_semaphores;
    struct graph_timelines timelines;

    struct frame_graph {
        struct captured captured;
        CUgraphNode wait, start, signal, kernels[PLAN_MAX_LAUNCHES];
        // The values that the graph now holds.
        CUevent start_event;
        union kernel_params params[PLAN_MAX_LAUNCHES];
    } slots[MAX_SLOTS];
};

// The runner must be prepared. With zeroed timelines, the graphs hold only the kernels.
enum status frame_graphs_create(struct frame_graphs *graphs, struct effect_runner *runner,
                                CUstream stream, struct graph_timelines timelines,
                                uint32_t slot_count);
void frame_graphs_destroy(struct frame_graphs *graphs);

// Replaces effect_runner_run, and with has_semaphores, also the acquire and release round it.
enum status frame_graphs_launch(struct frame_graphs *graphs, const struct frame *frame,
                                const struct plan_handles images[MAX_SLOT_IMAGES]);
