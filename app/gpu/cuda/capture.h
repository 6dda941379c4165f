// Work that is captured from a stream once, and then launched as one graph.
#pragma once

#include "gpu/cuda/driver.h"

struct captured {
    CUgraph graph; // Kept, since `launchable` is updated through this graph's nodes.
    CUgraphExec launchable;
};

// What `queue` puts on the stream is recorded, and not run.
enum status capture(struct captured *out, CUstream stream, enum status (*queue)(void *context),
                    void *context);
void captured_destroy(struct captured *captured);

// Call this from inside capture's `queue`, to get the node that was just added.
enum status capture_latest_node(CUstream stream, CUgraphNode *out);
