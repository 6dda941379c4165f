#pragma once

#include <math.h>
#include <time.h>

#include "os/system.h"

#define CLOCK_SPIN_US 300 // A sleep can overshoot by about this much.
#define CLOCK_POLL_SPIN_US 5e3

// Microseconds on CLOCK_MONOTONIC, the clock that GPU timestamps are calibrated against.
static inline double clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

// Sleeps for most of the wait, and spins for the last CLOCK_SPIN_US.
static inline void clock_wait_until(double time)
{
    for (double left; (left = time - clock_us()) > 0;) {
        if (left > CLOCK_SPIN_US)
            os_sleep(fmin(left - CLOCK_SPIN_US, 1e5));
    }
}

// A short wait spins, and a long one sleeps.
static inline void clock_pause_between_polls(double began_at)
{
    if (clock_us() > began_at + CLOCK_POLL_SPIN_US)
        os_sleep(100);
}
