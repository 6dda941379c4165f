// The work that a graph can hold. Each piece is a node, which runs at once unless it is captured.
#include <stdlib.h>
#include <string.h>

#include "plan.h"
#include "stand_in/cuda/cuda_half.h"
#include "stand_in/kernels.h"
#include "stand_in/timeline.h"

#define MAX_NODES 2048

struct node {
    enum node_kind {
        NODE_KERNEL,
        NODE_EVENT,
        NODE_WAIT,
        NODE_SIGNAL,
    } kind;
    struct launch launch;
    CUevent event;
    CUexternalSemaphore semaphore;
    uint64_t value;
};

struct nodes {
    size_t count;
    struct node *latest;
    struct node all[MAX_NODES];
};

struct module {
    struct object object;
};

struct graph {
    struct object object;
    struct nodes *nodes;
};

// It shares the nodes of its parent, the graph.
struct launchable {
    struct object object;
};

// Modules -----------------------------------------------------------------------------------------

static CUresult load_module(CUmodule *out)
{
    *out = handle_of(OBJECT_NEW(module, current_primary_context()));
    return CUDA_SUCCESS;
}

static CUresult unload_module(CUmodule module)
{
    current_context();
    object_free(OBJECT(module, module));
    return CUDA_SUCCESS;
}

static CUresult get_function(const char **out, CUmodule module, const char *name)
{
    OBJECT(module, module);
    *out = name; // A plan's names are literals.
    return CUDA_SUCCESS;
}

static CUresult get_function_attribute(int *out)
{
    *out = 0;
    return CUDA_SUCCESS;
}

// Streams -----------------------------------------------------------------------------------------

static void run(const struct node *node, struct stream *stream)
{
    struct agent *agent = &stream->agent;
    switch (node->kind) {
    case NODE_KERNEL:
        agent->history.is_stuck |= launch_gets_stuck(&node->launch);
        if (!agent->history.is_stuck)
            launch_run(&node->launch, agent);
        break;
    case NODE_EVENT:
        event_record(node->event, stream);
        break;
    case NODE_WAIT:
        timeline_wait(timeline_of(node->semaphore), node->value, agent);
        break;
    case NODE_SIGNAL:
        timeline_signal(timeline_of(node->semaphore), node->value, agent);
    }
}

static CUresult queue(CUstream handle, struct node node)
{
    struct stream *stream = stream_of(handle);
    struct nodes *nodes = stream->being_captured;
    DEMAND(stream->object.parent == &current_context()->object,
           "the stream is not of the current context");
    if (stream->is_green && node.kind == NODE_WAIT)
        return CUDA_ERROR_INVALID_HANDLE;
    if (nodes) {
        DEMAND(nodes->count < MAX_NODES, "the graph is too large");
        nodes->latest = &nodes->all[nodes->count++];
        *nodes->latest = node;
    } else {
        run(&node, stream);
    }
    return CUDA_SUCCESS;
}

static CUresult queue_kernel(const CUlaunchConfig *config, const char *kernel, void **arguments)
{
    DEMAND(config->gridDimX && config->gridDimY && config->gridDimZ && config->blockDimX &&
               config->blockDimY && config->blockDimZ && !config->sharedMemBytes,
           "a launch is empty, or has shared memory");
    return queue(config->hStream,
                 (struct node){NODE_KERNEL, .launch = launch_of(kernel, arguments)});
}

static CUresult queue_kernel_plainly(const char *kernel, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared_bytes, CUstream stream,
                                     void **arguments)
{
    const CUlaunchConfig config = {grid_x,  grid_y,  grid_z,       block_x,
                                   block_y, block_z, shared_bytes, .hStream = stream};
    return queue_kernel(&config, kernel, arguments);
}

static CUresult queue_event(CUevent event, CUstream stream, unsigned flags)
{
    DEMAND(flags == CU_EVENT_RECORD_EXTERNAL && stream_of(stream)->being_captured,
           "the flag is for captures, and they need it");
    return queue(stream, (struct node){NODE_EVENT, .event = event});
}

static struct node wait_node(const CUexternalSemaphore *semaphore,
                             const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *wait, unsigned count)
{
    DEMAND(count == 1, "it takes one semaphore at a time");
    return (struct node){NODE_WAIT, .semaphore = *semaphore, .value = wait->params.fence.value};
}

static struct node signal_node(const CUexternalSemaphore *semaphore,
                               const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *signal, unsigned count)
{
    DEMAND(count == 1, "it takes one semaphore at a time");
    return (struct node){NODE_SIGNAL, .semaphore = *semaphore, .value = signal->params.fence.value};
}

static CUresult queue_wait(const CUexternalSemaphore *semaphore, const void *wait, unsigned count,
                           CUstream stream)
{
    return queue(stream, wait_node(semaphore, wait, count));
}

static CUresult queue_signal(const CUexternalSemaphore *semaphore, const void *signal,
                             unsigned count, CUstream stream)
{
    return queue(stream, signal_node(semaphore, signal, count));
}

// Graphs ------------------------------------------------------------------------------------------

static CUresult begin_capture(CUstream handle)
{
    struct stream *stream = stream_of(handle);
    DEMAND(!stream->being_captured, "the last capture was never ended");
    stream->being_captured = calloc(1, sizeof *stream->being_captured);
    DEMAND(stream->being_captured, "the host has run out of memory");
    return CUDA_SUCCESS;
}

static CUresult is_capturing(CUstream stream, CUstreamCaptureStatus *out)
{
    *out = stream_of(stream)->being_captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                             : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

// One thread's capture never hinders another here.
static CUresult exchange_capture_mode(CUstreamCaptureMode *mode)
{
    *mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    return CUDA_SUCCESS;
}

static CUresult get_latest_node(CUstream stream, void *state, void *id, void *graph,
                                struct node ***nodes, size_t *count)
{
    (void)state, (void)id, (void)graph;
    *nodes = &stream_of(stream)->being_captured->latest;
    *count = 1;
    return CUDA_SUCCESS;
}

static CUresult end_capture(CUstream handle, CUgraph *out)
{
    struct stream *stream = stream_of(handle);
    struct graph *graph = OBJECT_NEW(graph, NULL);
    graph->nodes = stream->being_captured;
    stream->being_captured = NULL;
    *out = handle_of(graph);
    return CUDA_SUCCESS;
}

static CUresult destroy_graph(CUgraph handle)
{
    struct graph *graph = OBJECT(graph, handle);
    free(graph->nodes);
    object_free(graph);
    return CUDA_SUCCESS;
}

static CUresult instantiate(CUgraphExec *out, CUgraph graph)
{
    *out = handle_of(OBJECT_NEW(launchable, OBJECT(graph, graph)));
    return CUDA_SUCCESS;
}

static CUresult destroy_launchable(CUgraphExec launchable)
{
    object_free(OBJECT(launchable, launchable));
    return CUDA_SUCCESS;
}

static struct nodes *nodes_of(CUgraphExec launchable)
{
    return ((struct graph *)OBJECT(launchable, launchable)->object.parent)->nodes;
}

static CUresult upload(CUgraphExec launchable)
{
    nodes_of(launchable);
    return CUDA_SUCCESS;
}

static CUresult launch_graph(CUgraphExec launchable, CUstream stream)
{
    struct nodes *nodes = nodes_of(launchable);
    for (size_t i = 0; i < nodes->count; i++)
        run(&nodes->all[i], stream_of(stream));
    if (nodes->count > 2 * (size_t)PLAN_MAX_LAUNCHES) // The benchmark's would only repeat itself.
        nodes->count = 0;
    return CUDA_SUCCESS;
}

static CUresult update(CUgraphExec launchable, struct node *node, struct node replacement)
{
    const struct nodes *nodes = nodes_of(launchable);
    DEMAND(node >= nodes->all && node < nodes->all + nodes->count &&
               node->kind == replacement.kind &&
               !strcmp(node->launch.kernel, replacement.launch.kernel),
           "the node is of another graph, or another kind");
    *node = replacement;
    return CUDA_SUCCESS;
}

static CUresult update_kernel(CUgraphExec launchable, struct node *node,
                              const CUDA_KERNEL_NODE_PARAMS *params)
{
    const struct launch launch = launch_of((const char *)params->func, params->kernelParams);
    return update(launchable, node, (struct node){NODE_KERNEL, .launch = launch});
}

static CUresult update_event(CUgraphExec launchable, struct node *node, CUevent event)
{
    return update(launchable, node, (struct node){NODE_EVENT, .event = event});
}

static CUresult update_wait(CUgraphExec launchable, struct node *node,
                            const CUDA_EXT_SEM_WAIT_NODE_PARAMS *params)
{
    return update(launchable, node,
                  wait_node(params->extSemArray, params->paramsArray, params->numExtSems));
}

static CUresult update_signal(CUgraphExec launchable, struct node *node,
                              const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *params)
{
    return update(launchable, node,
                  signal_node(params->extSemArray, params->paramsArray, params->numExtSems));
}

const struct entry launch_entries[] = {
    ENTRY("cuModuleLoadData", load_module),
    ENTRY("cuModuleUnload", unload_module),
    ENTRY("cuModuleGetFunction", get_function),
    ENTRY("cuFuncGetAttribute", get_function_attribute),
    ENTRY("cuLaunchKernel", queue_kernel_plainly),
    ENTRY("cuLaunchKernelEx", queue_kernel),
    ENTRY("cuEventRecordWithFlags", queue_event),
    ENTRY("cuWaitExternalSemaphoresAsync", queue_wait),
    ENTRY("cuSignalExternalSemaphoresAsync", queue_signal),
    ENTRY("cuStreamBeginCapture", begin_capture),
    ENTRY("cuStreamIsCapturing", is_capturing),
    ENTRY("cuThreadExchangeStreamCaptureMode", exchange_capture_mode),
    ENTRY("cuStreamGetCaptureInfo", get_latest_node),
    ENTRY("cuStreamEndCapture", end_capture),
    ENTRY("cuGraphDestroy", destroy_graph),
    ENTRY("cuGraphInstantiateWithFlags", instantiate),
    ENTRY("cuGraphExecDestroy", destroy_launchable),
    ENTRY("cuGraphUpload", upload),
    ENTRY("cuGraphLaunch", launch_graph),
    ENTRY("cuGraphExecKernelNodeSetParams", update_kernel),
    ENTRY("cuGraphExecEventRecordNodeSetEvent", update_event),
    ENTRY("cuGraphExecExternalSemaphoresWaitNodeSetParams", update_wait),
    ENTRY("cuGraphExecExternalSemaphoresSignalNodeSetParams", update_signal),
    {0},
};
