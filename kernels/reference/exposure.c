#include "steps.h"

static void count_pixel(int64_t bins[METER_BINS], struct rgb pixel, float coverage)
{
    pixel = rgb_map(pixel, sanitised);
    const float luminance = 0.2126f * pixel.r + 0.7152f * pixel.g + 0.0722f * pixel.b;
    if (luminance < exp2f(METER_LOWEST_STOP))
        return;

    const double position = (log2f(luminance) - METER_LOWEST_STOP) / METER_STOPS_PER_BIN;
    const int lower = (int)position;
    const long weight = lrintf(coverage * METER_SAMPLE_WEIGHT);
    const long upper_weight = lround((position - lower) * (double)weight);
    bins[lower] += weight - upper_weight;
    bins[lower + 1] += upper_weight;
}

// The mean stop of the samples from `low` to `high`, in order from dark to bright.
static double mean_stop(const int64_t bins[METER_BINS], double low, double high, double lowest_stop)
{
    double start = 0;
    double sum = 0;
    for (int bin = 0; bin < METER_BINS; bin++) {
        const double end = start + (double)bins[bin];
        const double kept = fmax(fmin(end, high) - fmax(start, low), 0);
        sum += kept * fmax(METER_LOWEST_STOP + (double)bin * METER_STOPS_PER_BIN, lowest_stop);
        start = end;
    }
    return sum / (high - low);
}

float reference_meter(const struct light_image *image, const struct light_image *weights)
{
    const int columns = image->width < METER_GRID ? image->width : METER_GRID;
    const int rows = image->height < METER_GRID ? image->height : METER_GRID;
    int64_t bins[METER_BINS] = {0};
    for (int j = 0; j < rows; j++) {
        const int y = (2 * j + 1) * image->height / (2 * rows);
        for (int i = 0; i < columns; i++) {
            const int x = (2 * i + 1) * image->width / (2 * columns);
            count_pixel(bins, light_at(image, x, y), weight_at(weights, x, y));
        }
    }

    double total = 0;
    for (int bin = 0; bin < METER_BINS; bin++)
        total += (double)bins[bin];
    if (total == 0)
        return 0;

    const double trim = METER_TRIM * total;
    const double highlights = mean_stop(bins, total - 2 * trim, total - trim, METER_LOWEST_STOP);
    return log2f(METER_MIDDLE_GREY) -
           (float)mean_stop(bins, trim, total - trim, highlights - METER_DEPTH_STOPS);
}

void reference_adapt(struct exposure *exposure, float target_stops, float step_seconds)
{
    const float rate = target_stops < exposure->stops ? METER_RATE_TO_BRIGHT : METER_RATE_TO_DARK;
    const float progress = exposure->started ? 1 - expf(-rate * step_seconds) : 1;
    exposure->stops += (target_stops - exposure->stops) * progress;
    exposure->started = 1;
}
