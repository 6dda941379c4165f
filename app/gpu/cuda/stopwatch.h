// Times work on a CUDA stream, in the current context.
#pragma once

#include "base/tally.h"
#include "gpu/cuda/driver.h"

struct stopwatch {
    CUstream stream;
    uint32_t rounds;
    CUevent start, end;
    bool (*should_stop)(void); // Optional. It is asked after each round.
};

struct timed_work {
    enum status (*queue)(const void *context, CUstream stream);
    const void *context;
    int runs; // How many times each call of `queue` runs the work.
};

enum status stopwatch_create(struct stopwatch *watch, CUstream stream, uint32_t rounds);
void stopwatch_destroy(struct stopwatch *watch);

// For each round, adds to `rounds` the microseconds that one run took.
enum status stopwatch_time(const struct stopwatch *watch, struct timed_work work,
                           struct tally *rounds);
