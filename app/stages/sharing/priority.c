// The priority policy: when an SM has room, the frame's blocks get it first.
//
// Nothing is preempted, so a kernel may still wait for a wave to end. And it orders only CUDA's own
// work: graphics waits for the context's time slice as before.
#include "stages/sharing/lanes.h"

static enum status open_urgent(struct lanes *lanes, CUdevice device, const struct sharing *sharing)
{
    (void)device, (void)sharing;
    int least = 0;
    int greatest = 0;
    TRY(CU(cuCtxGetStreamPriorityRange, &least, &greatest));
    return CU(cuStreamCreateWithPriority, &lanes->stream, CU_STREAM_NON_BLOCKING, greatest);
}

const struct lanes_type priority_lanes = {.open = open_urgent};
