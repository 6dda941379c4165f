#include "steps.h"

static const double stops_per_bin = (METER_HIGHEST_STOP - METER_LOWEST_STOP) / (METER_BINS - 1.0);

static void count_pixel(long bins[METER_BINS], struct rgb pixel)
{
    pixel = rgb_map(pixel, sanitised);
    const float luminance = 0.2126f * pixel.r + 0.7152f * pixel.g + 0.0722f * pixel.b;
    if (luminance == 0)
        return;

    const float stop = clamped(log2f(luminance), METER_LOWEST_STOP, METER_HIGHEST_STOP);
    const double position = (stop - METER_LOWEST_STOP) / stops_per_bin;
    const int lower = (int)fmin(position, METER_BINS - 2);
    const long upper_weight = lround((position - lower) * METER_SAMPLE_WEIGHT);
    bins[lower] += METER_SAMPLE_WEIGHT - upper_weight;
    bins[lower + 1] += upper_weight;
}

float reference_meter(const struct light_image *image)
{
    const int columns = image->width < METER_GRID ? image->width : METER_GRID;
    const int rows = image->height < METER_GRID ? image->height : METER_GRID;
    long bins[METER_BINS] = {0};
    for (int j = 0; j < rows; j++) {
        const struct rgb *row = light_row(image, (2 * j + 1) * image->height / (2 * rows));
        for (int i = 0; i < columns; i++)
            count_pixel(bins, row[(2 * i + 1) * image->width / (2 * columns)]);
    }

    double total = 0;
    for (int bin = 0; bin < METER_BINS; bin++)
        total += (double)bins[bin];
    if (total == 0)
        return 0;

    // With the samples laid out from dark to bright, keep the stretch from `low` to `high`.
    const double low = METER_TRIM * total;
    const double high = total - low;
    double start = 0;
    double stop_sum = 0;
    for (int bin = 0; bin < METER_BINS; bin++) {
        const double end = start + (double)bins[bin];
        const double kept = fmax(fmin(end, high) - fmax(start, low), 0);
        stop_sum += kept * (METER_LOWEST_STOP + bin * stops_per_bin);
        start = end;
    }
    return log2f(METER_MIDDLE_GREY) - (float)(stop_sum / (high - low));
}

void reference_adapt(struct exposure *exposure, float target_stops, float step_seconds)
{
    const float rate = target_stops < exposure->stops ? METER_RATE_TO_BRIGHT : METER_RATE_TO_DARK;
    const float progress = exposure->started ? 1 - expf(-rate * step_seconds) : 1;
    exposure->stops += (target_stops - exposure->stops) * progress;
    exposure->started = 1;
}
