// Holds something to a rate. As with a display, a turn that has gone by is lost, and is not made up
// for with a burst. Times are on clock_us().
#pragma once

#include <stdint.h>

#include "base/clock.h"

struct limiter {
    double next_due_at;
};

// Call this after a pause, so that the pause does not count as lost turns.
static inline void limiter_resume(struct limiter *limiter)
{
    limiter->next_due_at = fmax(limiter->next_due_at, clock_us());
}

// Gives when the turn is due. With a period of 0, that is now.
static inline double limiter_take_turn(struct limiter *limiter, double period_us, uint64_t *lost)
{
    const double late_us = fmax(clock_us() - limiter->next_due_at, 0);
    const uint64_t count = period_us > 0 ? (uint64_t)(late_us / period_us) : 0;
    // If the caller does not count lost turns, treat a lost turn as a pause.
    if (lost)
        *lost = count;
    else if (count > 0 || period_us == 0)
        limiter_resume(limiter);
    const double due_at = limiter->next_due_at + (lost ? (double)count * period_us : 0);
    limiter->next_due_at = due_at + period_us;
    return due_at;
}
