#include "cuda/queue.h"

#include "timing/nvtx.h"

static enum status make_current(const struct cuda_queue *queue)
{
    return CU(cuCtxSetCurrent, baton_context_cuda_context(queue->context));
}

enum status cuda_queue_create(struct cuda_queue *queue, const baton_context_params *params,
                              struct cuda_timer_params timer, struct cuda_description *description)
{
    TRY(BATON(baton_context_create(params, &queue->context)));
    TRY(cuda_load());
    TRY(CU(cuDriverGetVersion, &description->driver_version));
    TRY(CU(cuDeviceGetName, description->gpu, sizeof description->gpu,
           baton_context_cuda_device(queue->context)));

    TRY(make_current(queue));
    TRY(CU(cuStreamCreate, &queue->stream, CU_STREAM_NON_BLOCKING));
    nvtx_name_stream(queue->stream, "effects");
    return effect_runner_create(&queue->effects, timer);
}

void cuda_queue_destroy(struct cuda_queue *queue)
{
    if (queue->stream && make_current(queue) == STATUS_OK) {
        effect_runner_destroy(&queue->effects);
        CU(cuStreamDestroy, queue->stream);
        CU(cuCtxSetCurrent, NULL);
    }
    baton_context_destroy(&queue->context);
    *queue = (struct cuda_queue){0};
}

enum status cuda_queue_prepare(struct cuda_queue *queue, const struct plan *plan,
                               struct exposure *exposure)
{
    TRY(make_current(queue));
    return effect_runner_prepare(&queue->effects, plan, exposure, queue->stream);
}

void cuda_queue_release(struct cuda_queue *queue)
{
    if (queue->stream && make_current(queue) == STATUS_OK)
        effect_runner_release(&queue->effects, queue->stream);
}

enum status cuda_queue_finish(struct cuda_queue *queue, const struct frame *frame,
                              enum status waited, struct frame_result *result)
{
    if (waited == STATUS_OK)
        return cuda_timer_read(&queue->effects.timer, frame->slot, &queue->effects.plan, result);

    // To a graphics API, a kernel that faulted is only a signal that never came.
    const CUresult stream_state = cuda.cuStreamQuery(queue->stream);
    if (stream_state == CUDA_SUCCESS || stream_state == CUDA_ERROR_NOT_READY)
        return waited;
    failure_forget(); // The timeout was only the symptom.
    return cuda_check("a kernel", stream_state);
}
