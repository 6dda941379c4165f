#include "view/cuda_marker.h"

#include "gpu/cuda/interop.h"
#include "view/cuda_converter.h"

enum status marker_follow(struct marker *marker, struct converter *converter, struct place place)
{
    if (place.device != ON_HOST)
        TRY(converter_prepare(converter, place.device));
    baton_context *context = place.device == ON_HOST ? NULL : converter->gpus[place.device].context;
    if (marker->event && marker->context == context)
        return IN_CONTEXT(context, CU(cuStreamWaitEvent, place.stream, marker->event, 0));

    TRY(marker_await(marker));
    marker_destroy(marker);
    marker->context = context;
    return context ? IN_CONTEXT(context, CU(cuEventCreate, &marker->event, CU_EVENT_DISABLE_TIMING))
                   : STATUS_OK;
}

enum status marker_set(const struct marker *marker, struct place place)
{
    const enum status status =
        marker->event ? IN_CONTEXT(marker->context, CU(cuEventRecord, marker->event, place.stream))
                      : STATUS_OK;
    if (status != STATUS_OK) // Nothing else could tell when the parcel is free.
        (void)IN_CONTEXT(marker->context, CU(cuStreamSynchronize, place.stream));
    return status;
}

enum status marker_query(const struct marker *marker, bool *is_passed)
{
    const CUresult state = marker->event ? cuda.cuEventQuery(marker->event) : CUDA_SUCCESS;
    *is_passed = state == CUDA_SUCCESS;
    return state == CUDA_ERROR_NOT_READY ? STATUS_OK
                                         : cuda_check("cuEventQuery found that a kernel", state);
}

enum status marker_await(const struct marker *marker)
{
    return marker->event ? cuda_poll_event(marker->event) : STATUS_OK;
}

void marker_destroy(struct marker *marker)
{
    if (marker->event)
        (void)IN_CONTEXT(marker->context, CU(cuEventDestroy, marker->event));
    *marker = (struct marker){0};
}
