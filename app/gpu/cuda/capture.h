// Work that is captured from a stream once, and then launched as one graph.
#pragma once

#include "gpu/cuda/driver.h"

struct captured {
    CUgraph graph; // Kept, since its nodes are how the other is updated.
    CUgraphExec launchable;
};

// What `queue` puts on the stream is recorded, and not run.
enum status capture(struct captured *out, CUstream stream, enum status (*queue)(void *context),
                    void *context);
void captured_destroy(struct captured *captured);

// From inside `queue`: the node that it has just added.
enum status capture_latest_node(CUstream stream, CUgraphNode *out);
