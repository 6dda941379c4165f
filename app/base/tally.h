#pragma once

#include <math.h>
#include <stdint.h>

// The mean and the range of some values. Zeroed, it is empty.
struct tally {
    uint64_t count;
    double sum, least, most;
};

static inline struct tally tally_merged(struct tally a, struct tally b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    return (struct tally){a.count + b.count, a.sum + b.sum, fmin(a.least, b.least),
                          fmax(a.most, b.most)};
}

// Passes over a NAN.
static inline void tally_add(struct tally *tally, double value)
{
    if (!isnan(value))
        *tally = tally_merged(*tally, (struct tally){1, value, value, value});
}

// NAN if it is empty.
static inline double tally_mean(struct tally tally)
{
    return tally.count > 0 ? tally.sum / (double)tally.count : NAN;
}

// Half of the range, as a percentage of the mean. NAN with fewer than two values.
static inline double tally_spread(struct tally tally)
{
    return tally.count > 1 ? 50 * (tally.most - tally.least) / tally_mean(tally) : NAN;
}
