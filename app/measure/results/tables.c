#include "measure/results/tables.h"

#include <stdarg.h>

#include "base/text.h"

const struct table_row series_headings = {{"path", "frame", "spread", "P99", "render", "effects",
                                           "hand-off", "present", "CPU blocked", "latency",
                                           "pixels"},
                                          11};

const struct table_row kernel_headings = {
    {"effect", "size", "launches", "time", "spread", "moved", "rate", "to floor"}, 8};

const struct table_row shared_headings = {{"path, policy", "beside", "P50", "P99", "missed",
                                           "effects P99", "CPU blocked", "waves/s", "pixels"},
                                          9};

const char shared_legend[] = "P50 and P99 are of the latency, from when a frame was due. A frame "
                             "that ends after the next is due has missed.";

const char series_legend[] =
    "Times are medians over the same frames, or with --lag, where frames end in bursts, means. CPU "
    "blocked is the time inside the calls that record and submit a frame, "
    "without the wait for a free slot.";

struct footnote series_footnote(const struct group *group, enum path_id id)
{
    const struct series *series = group->series[id];
    struct footnote note = {""};
    if (id == PATH_SHADER)
        APPEND(note.text,
               "shader is the floor: the same frame with a Vulkan compute shader, and no CUDA.");
    if (series->sample[0].lag > group->conditions.lag)
        APPEND(note.text, "%s runs with a lag of 1, so its hand-off holds another frame's work.",
               path_names[id]);
    if (pass_exists(&group->conditions.pass))
        APPEND(note.text, "%sThe pass on %s takes %s.", *note.text ? " " : "", path_names[id],
               duration_text(series_typical(series, MEASURE_PASS)).text);
    return note;
}

PRINTF_LIKE(2) static void add_cell(struct table_row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->cells[row->count++], sizeof *row->cells, format, arguments);
    va_end(arguments);
}

static void add_duration(struct table_row *row, double microseconds)
{
    add_cell(row, "%s", duration_text(microseconds).text);
}

static void add_spread(struct table_row *row, struct tally rounds)
{
    if (isnan(tally_spread(rounds)))
        add_cell(row, "–");
    else
        add_cell(row, "±%.1f%%", tally_spread(rounds));
}

static void add_figure(struct table_row *row, double value, int decimals, const char *unit)
{
    if (isnan(value))
        add_cell(row, "–");
    else
        add_cell(row, "%.*f%s", decimals, value, unit);
}

static void add_verdict(struct table_row *row, struct pixel_check pixels)
{
    add_cell(row, "%s", !pixels.is_done ? "–" : pixels.has_passed ? "right" : "WRONG");
}

struct table_row series_row(enum path_id id, const struct series *series)
{
    struct table_row row = {0};
    add_cell(&row, "%s", path_names[id]);
    add_duration(&row, series_typical(series, MEASURE_FRAME));
    add_spread(&row, series_rounds(series));
    add_duration(&row, series_percentile(series, MEASURE_FRAME, 99));
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
        add_duration(&row, series_typical(series, stage));
    add_duration(&row, series_typical(series, MEASURE_CPU));
    add_duration(&row, series_typical(series, MEASURE_LATENCY));
    add_verdict(&row, series->pixels);
    return row;
}

struct table_row kernel_row(const struct kernel_time *kernel)
{
    struct table_row row = {0};
    add_cell(&row, "%s", kernel->name);
    add_cell(&row, "%ux%u", kernel->size.width, kernel->size.height);
    add_cell(&row, "%d", kernel->launch_count);
    add_duration(&row, tally_mean(kernel->rounds));
    add_spread(&row, kernel->rounds);
    add_cell(&row, "%.1f MB", (double)kernel->bytes_moved / 1e6);
    add_cell(&row, "%.0f GB/s", kernel_time_gb_per_s(kernel));
    add_cell(&row, "%.2f", kernel_time_to_floor(kernel));
    return row;
}

struct table_row shared_row(const struct shared_run *run)
{
    const struct series *series = run->series;
    struct table_row row = {0};
    add_cell(&row, "%s", run->name);
    add_cell(&row, "%s", competitor_words(run->sharing));
    add_duration(&row, series_percentile(series, MEASURE_LATENCY, 50));
    add_duration(&row, series_percentile(series, MEASURE_LATENCY, 99));
    add_figure(&row, deadline_stats_missed_percent(&series->deadlines), 1, "%");
    add_duration(&row, series_percentile(series, MEASURE_POST, 99));
    add_duration(&row, series_typical(series, MEASURE_CPU));
    add_figure(&row, deadline_stats_waves_per_s(&series->deadlines), 0, "");
    add_verdict(&row, series->pixels);
    return row;
}
