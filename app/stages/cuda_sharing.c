#include "stages/cuda_sharing.h"

#include "base/nvtx.h"

// The priority policy: when an SM has room, the frame's blocks get it first.
//
// Nothing is preempted, so a kernel may still wait for a background wave to end. Priority orders
// only CUDA's own work: graphics still waits for the context's time slice.
enum status cuda_sharing_choose_stream(struct cuda_stage *stage, const struct sharing *sharing)
{
    if (sharing->policy != POLICY_PRIORITY)
        return STATUS_OK;
    int least = 0;
    int greatest = 0;
    CUstream urgent = NULL;
    TRY(CU(cuCtxGetStreamPriorityRange, &least, &greatest));
    TRY(CU(cuStreamCreateWithPriority, &urgent, CU_STREAM_NON_BLOCKING, greatest));
    nvtx_name_stream(urgent, "effects");
    stage->ordinary_stream = stage->stream;
    stage->stream = urgent;
    return STATUS_OK;
}

enum status cuda_sharing_launch(struct cuda_stage *stage, const struct frame *frame,
                                const struct plan_handles images[MAX_SLOT_IMAGES])
{
    if (!stage->green.stream)
        return frame_graphs_launch(&stage->graphs, frame, images);
    TRY(green_enter(&stage->green, stage->stream));
    TRY(frame_graphs_launch(&stage->graphs, frame, images));
    return green_leave(&stage->green, baton_context_cuda_context(stage->context), stage->stream);
}

enum status cuda_sharing_capture(struct cuda_stage *stage, const struct settings *settings)
{
    struct green *green = &stage->green;
    const bool is_green = settings->sharing.policy == POLICY_GREEN;
    if (is_green) {
        TRY(green_open(green, stage->description->device, settings->sharing.green_sms));
        nvtx_name_stream(green->stream, "effects");
        stage->description->green_sms = green->sms;
        stage->description->background = green->background;
    }

    struct cuda_timer_params timer = stage->timer;
    if (timer.timing == TIMING_KERNELS)
        timer.timing = TIMING_TIMELINE; // A graph's kernels have no events between them.
    TRY(cuda_timer_create(&stage->effects.timer, timer));
    return frame_graphs_create(
        &stage->graphs, &stage->effects, is_green ? green->stream : stage->stream,
        is_green ? (struct graph_timelines){0} : stage->timelines, settings->in_flight);
}

void cuda_sharing_release(struct cuda_stage *stage)
{
    green_close(&stage->green);
    stage->description->green_sms = 0;
    stage->description->background = (struct background_stream){0};
    if (stage->ordinary_stream) {
        cuda_destroy_stream(stage->stream);
        stage->stream = stage->ordinary_stream;
        stage->ordinary_stream = NULL;
    }
}
