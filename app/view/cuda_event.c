#include "view/cuda_event.h"

#include "gpu/cuda/interop.h"

enum status gpu_event_follow(struct gpu_event *event, struct converter *converter,
                             struct place place)
{
    baton_context *context = place.device == ON_HOST ? NULL : converter->gpus[place.device].context;
    if (event->handle && event->context == context)
        return IN_CONTEXT(context, CU(cuStreamWaitEvent, place.stream, event->handle, 0));

    TRY(gpu_event_await(event));
    gpu_event_destroy(event);
    event->context = context;
    return context ? IN_CONTEXT(context, CU(cuEventCreate, &event->handle, CU_EVENT_DISABLE_TIMING))
                   : STATUS_OK;
}

enum status gpu_event_set(const struct gpu_event *event, struct place place)
{
    const enum status status =
        event->handle ? IN_CONTEXT(event->context, CU(cuEventRecord, event->handle, place.stream))
                      : STATUS_OK;
    if (status != STATUS_OK) // Nothing else could tell when the buffer is free.
        (void)IN_CONTEXT(event->context, CU(cuStreamSynchronize, place.stream));
    return status;
}

enum status gpu_event_query(const struct gpu_event *event, bool *is_passed)
{
    const CUresult state = event->handle ? cuda.cuEventQuery(event->handle) : CUDA_SUCCESS;
    *is_passed = state == CUDA_SUCCESS;
    return state == CUDA_ERROR_NOT_READY ? STATUS_OK
                                         : cuda_check("cuEventQuery found that a kernel", state);
}

enum status gpu_event_await(const struct gpu_event *event)
{
    return event->handle ? cuda_poll_event(event->handle) : STATUS_OK;
}

void gpu_event_destroy(struct gpu_event *event)
{
    if (event->handle)
        (void)IN_CONTEXT(event->context, CU(cuEventDestroy, event->handle));
    *event = (struct gpu_event){0};
}
