#include "stages/effects/frame_graphs.h"

#include <string.h>

#include "gpu/platform.h"

struct slot_capture {
    struct frame_graphs *graphs;
    uint32_t slot;
};

// The arguments are placeholders: OpenGL gives an image's handles only while it is mapped.
static enum status queue_kernels(void *context)
{
    const struct slot_capture *job = context;
    const struct frame_graphs *graphs = job->graphs;
    struct frame_graph *graph = &job->graphs->slots[job->slot];
    for (int i = 0; i < graphs->runner->plan.launch_count; i++) {
        graph->params[i] = graphs->runner->plan.launches[i].params;
        TRY(effect_runner_launch(graphs->runner, i, &graph->params[i], graphs->stream));
        TRY(capture_latest_node(graphs->stream, &graph->kernels[i]));
    }
    return STATUS_OK;
}

// Without CU_EVENT_RECORD_EXTERNAL, a captured event would only order the graph's own nodes.
static enum status queue_mark(const struct frame_graphs *graphs, CUevent event)
{
    return event ? CU(cuEventRecordWithFlags, event, graphs->stream, CU_EVENT_RECORD_EXTERNAL)
                 : STATUS_OK;
}

static enum status queue_whole_frame(void *context)
{
    const struct slot_capture *job = context;
    const struct frame_graphs *graphs = job->graphs;
    struct frame_graph *graph = &job->graphs->slots[job->slot];
    const CUevent *marks = graphs->runner->timer.marks[job->slot];
    CUstream stream = graphs->stream;

    TRY(CU(cuWaitExternalSemaphoresAsync, &graphs->timelines.wait_for,
           &(CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS){0}, 1, stream));
    TRY(capture_latest_node(stream, &graph->wait));
    TRY(queue_mark(graphs, graph->start_event = marks[CUDA_MARK_START]));
    TRY(capture_latest_node(stream, &graph->start));
    TRY(queue_kernels(context));
    TRY(queue_mark(graphs, marks[CUDA_MARK_END]));
    TRY(CU(cuSignalExternalSemaphoresAsync, &graphs->timelines.signal,
           &(CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS){0}, 1, stream));
    return capture_latest_node(stream, &graph->signal);
}

enum status frame_graphs_create(struct frame_graphs *graphs, struct effect_runner *runner,
                                CUstream stream, struct graph_timelines timelines,
                                uint32_t slot_count)
{
    graphs->runner = runner;
    graphs->stream = stream;
    graphs->timelines = timelines;
    graphs->has_semaphores = timelines.wait_for != NULL;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        TRY(capture(&graphs->slots[slot].captured, stream,
                    graphs->has_semaphores ? queue_whole_frame : queue_kernels,
                    &(struct slot_capture){graphs, slot}));
    return STATUS_OK;
}

void frame_graphs_destroy(struct frame_graphs *graphs)
{
    for (int slot = 0; slot < MAX_SLOTS; slot++)
        captured_destroy(&graphs->slots[slot].captured);
    memset(graphs, 0, sizeof *graphs);
}

static enum status update_kernel(const struct effect_runner *runner, struct frame_graph *graph,
                                 int index, struct effect_values values)
{
    const struct plan_launch *launch = &runner->plan.launches[index];
    if (!plan_update_arguments(&graph->params[index], launch, runner->handles, values))
        return STATUS_OK;
    const CUDA_KERNEL_NODE_PARAMS node = {
        .func = runner->kernels[index],
        .gridDimX = (unsigned)launch->grid.width,
        .gridDimY = (unsigned)launch->grid.height,
        .gridDimZ = 1,
        .blockDimX = (unsigned)launch->block.width,
        .blockDimY = (unsigned)launch->block.height,
        .blockDimZ = 1,
        .kernelParams = (void *[]){&graph->params[index]},
    };
    return CU(cuGraphExecKernelNodeSetParams, graph->captured.launchable, graph->kernels[index],
              &node);
}

static enum status update_ends(struct frame_graphs *graphs, const struct frame *frame)
{
    struct frame_graph *graph = &graphs->slots[frame->slot];
    CUgraphExec launchable = graph->captured.launchable;
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = frame_value(frame)};
    const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = frame_value(frame)};
    TRY(CU(cuGraphExecExternalSemaphoresWaitNodeSetParams, launchable, graph->wait,
           &(CUDA_EXT_SEM_WAIT_NODE_PARAMS){&graphs->timelines.wait_for, &wait, 1}));
    TRY(CU(cuGraphExecExternalSemaphoresSignalNodeSetParams, launchable, graph->signal,
           &(CUDA_EXT_SEM_SIGNAL_NODE_PARAMS){&graphs->timelines.signal, &signal, 1}));

    // The timer may have taken the slot's last start event as its anchor, and left another.
    CUevent start_event = graphs->runner->timer.marks[frame->slot][CUDA_MARK_START];
    if (start_event == graph->start_event)
        return STATUS_OK;
    graph->start_event = start_event;
    return CU(cuGraphExecEventRecordNodeSetEvent, launchable, graph->start, start_event);
}

enum status frame_graphs_launch(struct frame_graphs *graphs, const struct frame *frame,
                                const struct plan_handles images[MAX_SLOT_IMAGES])
{
    struct effect_runner *runner = graphs->runner;
    struct frame_graph *graph = &graphs->slots[frame->slot];
    memcpy(runner->handles, images, MAX_SLOT_IMAGES * sizeof *images);
    for (int i = 0; i < runner->plan.launch_count; i++)
        TRY(update_kernel(runner, graph, i, frame->values));

    if (graphs->has_semaphores) {
        TRY(update_ends(graphs, frame));
        TRY(CU(cuGraphLaunch, graph->captured.launchable, graphs->stream));
        return cuda_send_queued(graphs->stream);
    }
    TRY(cuda_timer_mark(&runner->timer, frame->slot, CUDA_MARK_START, graphs->stream));
    TRY(CU(cuGraphLaunch, graph->captured.launchable, graphs->stream));
    return cuda_timer_mark(&runner->timer, frame->slot, CUDA_MARK_END, graphs->stream);
}
