#pragma once

#include <time.h>

// Microseconds on CLOCK_MONOTONIC, the clock that GPU timestamps are calibrated against.
static inline double clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
