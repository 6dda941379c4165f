// One path's frames under one set of conditions, boiled down to a fixed size.
#pragma once

#include "measure/frame_record.h"
#include "measure/results/distribution.h"

#define TREND_POINTS 200
#define SAMPLE_FRAMES 3

// How a picture compares with the cpu path's, in steps of 255.
struct pixel_check {
    bool is_done, has_passed;
    int largest_difference;
    double share_close;
};

// A zeroed series is empty. Every measure covers the same frames: those that have a frame time and
// are not off pace. Until there is such a frame, the measures cover the other frames.
struct series {
    uint64_t frame_count;
    struct distribution times[MEASURE_COUNT];
    struct deadline_stats deadlines;

    // Frame times in order. When the points run out, neighbours are merged.
    struct tally trend[TREND_POINTS];
    unsigned trend_merges;

    uint32_t round;
    struct tally this_round, earlier_round_means;

    // Frames that followed one another, from well into the run.
    struct frame_record sample[SAMPLE_FRAMES], recent[SAMPLE_FRAMES];
    int sample_count, recent_count;
    uint64_t sampled_at;

    struct pixel_check pixels;
};

void series_add(struct series *series, const struct frame_record *record);

static inline double series_mean(const struct series *series, enum measure measure)
{
    return tally_mean(series->times[measure].all);
}

static inline double series_percentile(const struct series *series, enum measure measure,
                                       unsigned percent)
{
    return distribution_percentile(&series->times[measure], percent);
}

// What the finding, the table and the bars give: the median, or for frames in bursts the mean.
double series_typical(const struct series *series, enum measure measure);

// The sum of the typical render, effects, hand-off and present, of those that were measured.
double series_stages(const struct series *series);

// A tally with one value for each of the benchmark's rounds: that round's mean frame time.
struct tally series_rounds(const struct series *series);
