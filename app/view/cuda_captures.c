#include "view/cuda_captures.h"

#include "gpu/cuda/description.h"
#include "gpu/cuda/interop.h"
#include "view/cuda_converter.h"

enum status ignore_other_threads_captures(void)
{
    if (!cuda_has_device())
        return STATUS_OK;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
    TRY(cuda_load());
    return CU(cuThreadExchangeStreamCaptureMode, &mode);
}

enum status refuse_if_captured(struct converter *converter, struct place place)
{
    if (place.device == ON_HOST)
        return STATUS_OK;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    TRY(converter_prepare(converter, place.device));
    TRY(IN_CONTEXT(converter->gpus[place.device].context,
                   CU(cuStreamIsCapturing, place.stream, &capture)));
    return capture == CU_STREAM_CAPTURE_STATUS_NONE
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT,
                      "the stream is being captured: give the view the array after each replay");
}
