#include "measure/results/distribution.h"

#include <math.h>
#include <stddef.h>

#define LOWEST_US 0.25

// The whole part is the time's bin, and the fraction is how far into that bin the time falls.
static double position_of(double microseconds)
{
    const double doublings = log2(fmax(microseconds / LOWEST_US, 1));
    return fmin(doublings * BINS_PER_DOUBLING, DOUBLINGS * BINS_PER_DOUBLING - 0.5);
}

void distribution_add(struct distribution *distribution, double microseconds)
{
    if (isnan(microseconds))
        return;
    tally_add(&distribution->all, microseconds);
    distribution->bins[(size_t)position_of(microseconds)]++;
}

// Clears only the bins in use, so that the other bins' pages of memory are never touched.
void distribution_clear(struct distribution *distribution)
{
    for (size_t bin = (size_t)position_of(distribution->all.least);
         bin <= (size_t)position_of(distribution->all.most); bin++)
        distribution->bins[bin] = 0;
    distribution->all = (struct tally){0};
}

double distribution_percentile(const struct distribution *distribution, unsigned percent)
{
    if (distribution->all.count == 0)
        return NAN;
    const uint64_t rank = (distribution->all.count * percent + 99) / 100;
    if (rank <= 1 || rank == distribution->all.count)
        return rank <= 1 ? distribution->all.least : distribution->all.most;

    size_t bin = 0;
    for (uint64_t seen = distribution->bins[0]; seen < rank;)
        seen += distribution->bins[++bin];
    const double middle = LOWEST_US * exp2(((double)bin + 0.5) / BINS_PER_DOUBLING);
    return fmin(fmax(middle, distribution->all.least), distribution->all.most);
}

double distribution_count_below(const struct distribution *distribution, double microseconds)
{
    const double position = position_of(microseconds);
    const size_t last = (size_t)position;
    uint64_t below = 0;
    for (size_t bin = 0; bin < last; bin++)
        below += distribution->bins[bin];
    return (double)below + (position - (double)last) * (double)distribution->bins[last];
}
