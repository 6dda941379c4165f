#include "stages/cuda_stage.h"

#include "base/watchdog.h"

static enum status make_current(const struct cuda_queue *queue)
{
    return CU(cuCtxSetCurrent, baton_context_cuda_context(queue->context));
}

// After the green policy's wait on the host, the GPU is idle until the effects are launched. One
// launch keeps that short and even.
static bool wants_graphs(const struct sharing *sharing)
{
    return sharing->graph || sharing->policy == POLICY_GREEN;
}

static void close_lanes(struct cuda_queue *queue)
{
    cuda_timer_destroy(&queue->effects.timer);
    lanes_close(&queue->lanes);
}

static enum status open_lanes(struct cuda_queue *queue, const struct sharing *sharing)
{
    struct lanes *lanes = &queue->lanes;
    struct cuda_timer_params timer = queue->timer;
    if (wants_graphs(sharing) && timer.timing == TIMING_KERNELS)
        timer.timing = TIMING_TIMELINE; // A graph's kernels have no events between them.

    close_lanes(queue);
    queue->sharing = *sharing;
    enum status status = lanes_open(lanes, queue->context, sharing);
    if (status == STATUS_OK)
        status = CU(cuCtxSetCurrent, lanes->effects_context);
    if (status == STATUS_OK)
        status = cuda_timer_create(&queue->effects.timer, timer);
    status = first_failure(status, make_current(queue));
    if (status != STATUS_OK)
        close_lanes(queue);
    queue->description->green_sms = lanes->effects_sms;
    queue->description->background = lanes->background;
    return status;
}

enum status cuda_queue_create(struct cuda_queue *queue, const baton_context_params *params,
                              struct cuda_timer_params timer, struct cuda_description *description)
{
    queue->description = description;
    queue->timer = timer;
    TRY(interop_open(*params, &queue->context));
    TRY(cuda_load());
    description->device = baton_context_cuda_device(queue->context);
    TRY(CU(cuDriverGetVersion, &description->driver_version));
    TRY(CU(cuDeviceGetName, description->gpu, sizeof description->gpu, description->device));

    TRY(make_current(queue));
    TRY(open_lanes(queue, &(struct sharing){0}));
    return effect_runner_create(&queue->effects);
}

void cuda_queue_destroy(struct cuda_queue *queue)
{
    if (queue->context && cuda.cuCtxSetCurrent && make_current(queue) == STATUS_OK) {
        close_lanes(queue);
        effect_runner_destroy(&queue->effects);
        CU(cuCtxSetCurrent, NULL);
    }
    baton_context_destroy(&queue->context);
    *queue = (struct cuda_queue){0};
}

static enum status capture_graphs(struct cuda_queue *queue, uint32_t slot_count)
{
    const struct lanes *lanes = &queue->lanes;
    const bool does_hand_offs = lanes->effects_stream == lanes->stream;
    TRY(CU(cuCtxSetCurrent, lanes->effects_context));
    const enum status status = frame_graphs_create(
        &queue->graphs, &queue->effects, lanes->effects_stream,
        does_hand_offs ? queue->timelines : (struct graph_timelines){0}, slot_count);
    return first_failure(status, make_current(queue));
}

static enum status check_kernels(void *queue)
{
    const CUresult state = cuda.cuStreamQuery(((struct cuda_queue *)queue)->lanes.stream);
    return state == CUDA_ERROR_NOT_READY ? STATUS_OK : cuda_check("a kernel", state);
}

enum status cuda_queue_prepare(struct cuda_queue *queue, const struct path_shape *shape,
                               struct exposure *exposure)
{
    TRY(make_current(queue));
    if (!queue->lanes.stream || !sharing_equal(&queue->sharing, &shape->sharing))
        TRY(open_lanes(queue, &shape->sharing));
    watchdog_set_probe(check_kernels, queue);
    TRY(effect_runner_prepare(&queue->effects, &shape->plan, exposure, queue->lanes.stream));
    if (wants_graphs(&shape->sharing))
        TRY(capture_graphs(queue, shape->slot_count));
    return cuda_timer_restart(&queue->effects.timer);
}

void cuda_queue_release(struct cuda_queue *queue)
{
    watchdog_set_probe(NULL, NULL);
    if (queue->lanes.stream && make_current(queue) == STATUS_OK) {
        if (queue->is_in_effects_lane)
            CU(cuStreamSynchronize, queue->lanes.effects_stream);
        queue->is_dead = effect_runner_release(&queue->effects, queue->lanes.stream) != STATUS_OK;
        frame_graphs_destroy(&queue->graphs);
    }
}

enum status cuda_queue_run(struct cuda_queue *queue, const struct frame *frame,
                           const struct plan_handles images[MAX_SLOT_IMAGES])
{
    TRY(lanes_enter(&queue->lanes));
    queue->is_in_effects_lane = true;
    TRY(queue->graphs.runner
            ? frame_graphs_launch(&queue->graphs, frame, images)
            : effect_runner_run(&queue->effects, frame, images, queue->lanes.effects_stream));
    TRY(lanes_leave(&queue->lanes));
    queue->is_in_effects_lane = false;

    // A user's kernel may well fault. With graphics waiting for it, a present could block for good,
    // and nothing ends OpenGL's wait. So the host sees it finish first.
    const bool has_user_kernel = queue->effects.plan.user_kernel.version > 0;
    return has_user_kernel && queue->is_awaited_on_gpu ? cuda_poll_stream(queue->lanes.stream)
                                                       : STATUS_OK;
}

enum status cuda_queue_finish(struct cuda_queue *queue, const struct frame *frame,
                              struct frame_result *result)
{
    return cuda_timer_read(&queue->effects.timer, frame->slot, &queue->effects.plan, result);
}
