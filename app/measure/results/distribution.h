// Percentiles of any number of times, in a fixed amount of memory.
#pragma once

#include "base/tally.h"

// A bin's width is in proportion to its value, so a percentile is within 0.05%.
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

// The count may have a fraction, since a bin's values are taken to be evenly spread.
double distribution_count_below(const struct distribution *distribution, double microseconds);
