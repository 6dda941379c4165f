// Percentiles of any number of times, in a fixed amount of memory.
#pragma once

#include "base/tally.h"

// Bins are this much finer than their value, so a percentile is within 0.05%.
#define BINS_PER_DOUBLING 1024
#define DOUBLINGS 32 // From a quarter of a microsecond to a quarter of an hour.

// Zeroed, it is empty.
struct distribution {
    struct tally all;
    uint64_t bins[DOUBLINGS * BINS_PER_DOUBLING];
};

// Passes over a NAN.
void distribution_add(struct distribution *distribution, double microseconds);

void distribution_clear(struct distribution *distribution);

// By nearest rank. NAN if it is empty.
double distribution_percentile(const struct distribution *distribution, unsigned percent);

// Not a whole number, as it takes a bin's values to be evenly spread.
double distribution_count_below(const struct distribution *distribution, double microseconds);
