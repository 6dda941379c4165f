#include "gpu/cuda/stopwatch.h"

enum status stopwatch_create(struct stopwatch *watch, CUstream stream, uint32_t rounds)
{
    *watch = (struct stopwatch){.stream = stream, .rounds = rounds};
    TRY(CU(cuEventCreate, &watch->start, CU_EVENT_DEFAULT));
    return CU(cuEventCreate, &watch->end, CU_EVENT_DEFAULT);
}

void stopwatch_destroy(struct stopwatch *watch)
{
    cuda_destroy_event(watch->start);
    cuda_destroy_event(watch->end);
    *watch = (struct stopwatch){0};
}

// The work goes twice: the first warms the GPU, and keeps it busy while the second is queued.
enum status stopwatch_time(const struct stopwatch *watch, struct timed_work work,
                           struct tally *rounds)
{
    for (uint32_t round = 0; round < watch->rounds; round++) {
        double elapsed = 0;
        TRY(work.queue(work.context, watch->stream));
        TRY(CU(cuEventRecord, watch->start, watch->stream));
        TRY(work.queue(work.context, watch->stream));
        TRY(CU(cuEventRecord, watch->end, watch->stream));
        TRY(CU(cuEventSynchronize, watch->end));
        TRY(cuda_elapsed_us(watch->start, watch->end, &elapsed));
        tally_add(rounds, elapsed / work.runs);
        if (watch->should_stop && watch->should_stop())
            break;
    }
    return STATUS_OK;
}
