#include "measure/results/series.h"

#include <string.h>

static void add_to_trend(struct series *series, double frame_us)
{
    const uint64_t index = series->times[MEASURE_FRAME].all.count;
    if (index >> series->trend_merges == TREND_POINTS) {
        for (size_t i = 0; i < TREND_POINTS; i++)
            series->trend[i] = i < TREND_POINTS / 2
                                   ? tally_merged(series->trend[2 * i], series->trend[2 * i + 1])
                                   : (struct tally){0};
        series->trend_merges++;
    }
    tally_add(&series->trend[index >> series->trend_merges], frame_us);
}

struct tally series_rounds(const struct series *series)
{
    struct tally means = series->earlier_round_means;
    tally_add(&means, tally_mean(series->this_round));
    return means;
}

static void add_to_round(struct series *series, uint32_t round, double frame_us)
{
    if (round != series->round) {
        series->earlier_round_means = series_rounds(series);
        series->this_round = (struct tally){0};
        series->round = round;
    }
    tally_add(&series->this_round, frame_us);
}

// The run's length is not known, so the sample is taken anew whenever the run has doubled.
static void keep_sample(struct series *series, const struct frame_record *record)
{
    struct frame_record *recent = series->recent;
    if (series->recent_count > 0 &&
        (record->is_off_pace || recent[series->recent_count - 1].number + 1 != record->number))
        series->recent_count = 0;
    if (series->recent_count == SAMPLE_FRAMES)
        memmove(recent, recent + 1, (size_t)--series->recent_count * sizeof *recent);
    recent[series->recent_count++] = *record;

    if (series->recent_count > series->sample_count ||
        (series->recent_count == SAMPLE_FRAMES && series->frame_count >= 2 * series->sampled_at)) {
        memcpy(series->sample, recent, sizeof series->sample);
        series->sample_count = series->recent_count;
        series->sampled_at = series->frame_count;
    }
}

void series_add(struct series *series, const struct frame_record *record)
{
    double measures[MEASURE_COUNT];
    frame_record_measure(record, measures);
    if (record->is_off_pace)
        measures[MEASURE_FRAME] = NAN;
    series->frame_count++;
    frame_record_count(record, &series->deadlines);
    keep_sample(series, record);

    const bool is_paced = !isnan(measures[MEASURE_FRAME]);
    const bool has_paced = series->times[MEASURE_FRAME].all.count > 0;
    if (is_paced) {
        add_to_round(series, record->round, measures[MEASURE_FRAME]);
        add_to_trend(series, measures[MEASURE_FRAME]);
    }
    for (int i = 0; i < MEASURE_COUNT && (is_paced || !has_paced); i++) {
        if (is_paced && !has_paced)
            distribution_clear(&series->times[i]);
        distribution_add(&series->times[i], measures[i]);
    }
}

// With a lag, several frames end at once and then none, so their median says little of the pace.
double series_typical(const struct series *series, enum measure measure)
{
    return series->sample[0].settings.lag > 0 ? series_mean(series, measure)
                                              : series_percentile(series, measure, 50);
}

double series_stages(const struct series *series)
{
    double sum = 0;
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
        sum += fmax(series_typical(series, stage), 0);
    return sum;
}
