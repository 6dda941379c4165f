// Times work on a CUDA stream, in the current context.
#pragma once

#include "base/tally.h"
#include "gpu/cuda/driver.h"

struct stopwatch {
    CUstream stream;
    uint32_t rounds;
    CUevent start, end;
    bool (*should_stop)(void); // If it is set, it is asked after each round.
};

struct timed_work {
    enum status (*queue)(const void *context, CUstream stream);
    const void *context;
    int runs; // In each call of `queue`.
};

enum status stopwatch_create(struct stopwatch *watch, CUstream stream, uint32_t rounds);
void stopwatch_destroy(struct stopwatch *watch);

// Adds each round's microseconds a run.
enum status stopwatch_time(const struct stopwatch *watch, struct timed_work work,
                           struct tally *rounds);
