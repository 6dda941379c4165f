#include "gpu/cuda/capture.h"

enum status capture(struct captured *out, CUstream stream, enum status (*queue)(void *context),
                    void *context)
{
    TRY(CU(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    const enum status queued = queue(context);
    TRY(first_failure(queued, CU(cuStreamEndCapture, stream, &out->graph)));
    TRY(CU(cuGraphInstantiateWithFlags, &out->launchable, out->graph, 0));
    return CU(cuGraphUpload, out->launchable, stream); // Spares the first launch the upload.
}

void captured_destroy(struct captured *captured)
{
    if (captured->launchable)
        CU(cuGraphExecDestroy, captured->launchable);
    if (captured->graph)
        CU(cuGraphDestroy, captured->graph);
    *captured = (struct captured){0};
}

// The latest node is the one that the stream's next node would depend on.
enum status capture_latest_node(CUstream stream, CUgraphNode *out)
{
    CUstreamCaptureStatus state = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUgraphNode *nodes = NULL;
    size_t count = 0;
    TRY(CU(cuStreamGetCaptureInfo, stream, &state, NULL, NULL, &nodes, &count));
    if (count != 1)
        return FAIL(STATUS_FAILED, "a captured stream ends in %zu nodes, not one", count);
    *out = nodes[0];
    return STATUS_OK;
}
