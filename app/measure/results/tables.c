#include "measure/results/tables.h"

#include <stdarg.h>

#include "base/text.h"

static const struct table_row series_headings = {{"path", "frame", "spread", "P99", "render",
                                                  "effects", "hand-off", "present", "CPU blocked",
                                                  "latency", "pixels"},
                                                 11};

static const struct table_row kernel_headings = {
    {"effect", "size", "launches", "time", "spread", "moved", "rate", "to floor"}, 8};

static const struct table_row shared_headings = {{"path, policy", "beside", "P50", "P99", "missed",
                                                  "effects P99", "CPU blocked", "waves/s",
                                                  "pixels"},
                                                 9};

const char shared_legend[] = "P50 and P99 are of the latency, from when a frame was due. A frame "
                             "that ends after the next is due has missed.";

const char series_legend[] =
    "Times are medians over the same frames, or with --lag, where frames end in bursts, means. CPU "
    "blocked is the time inside the calls that record and submit a frame, "
    "without the wait for a free slot.";

struct phrase series_footnote(const struct group *group, enum path_id id)
{
    const struct series *series = group->series[id];
    struct phrase note = {""};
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

// `format` takes the one value.
static void add_figure(struct table_row *row, const char *format, double value)
{
    add_cell(row, "%s", isnan(value) ? "–" : phrase(format, value).text);
}

static void add_verdict(struct table_row *row, struct pixel_check pixels)
{
    add_cell(row, "%s", !pixels.is_done ? "–" : pixels.has_passed ? "right" : "WRONG");
}

struct table series_table(const struct group *group)
{
    const struct ranking ranking = group_ranking(group);
    struct table table = {{series_headings}, 1};
    for (int i = 0; i < ranking.count; i++) {
        const struct series *series = group->series[ranking.paths[i]];
        struct table_row *row = &table.rows[table.count++];
        add_cell(row, "%s", path_names[ranking.paths[i]]);
        add_duration(row, series_typical(series, MEASURE_FRAME));
        add_figure(row, "±%.1f%%", tally_spread(series_rounds(series)));
        add_duration(row, series_percentile(series, MEASURE_FRAME, 99));
        for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
            add_duration(row, series_typical(series, stage));
        add_duration(row, series_typical(series, MEASURE_CPU));
        add_duration(row, series_typical(series, MEASURE_LATENCY));
        add_verdict(row, series->pixels);
    }
    return table;
}

struct table kernel_table(const struct results *results)
{
    struct table table = {{kernel_headings}, 1};
    for (int i = 0; i < results->kernel_count; i++) {
        const struct kernel_time *kernel = &results->kernels[i];
        struct table_row *row = &table.rows[table.count++];
        add_cell(row, "%s", kernel->name);
        add_cell(row, "%ux%u", kernel->size.width, kernel->size.height);
        add_cell(row, "%d", kernel->launch_count);
        add_duration(row, tally_mean(kernel->rounds));
        add_figure(row, "±%.1f%%", tally_spread(kernel->rounds));
        add_cell(row, "%.1f MB", (double)kernel->bytes_moved / 1e6);
        add_cell(row, "%.0f GB/s", (double)kernel->bytes_moved / tally_mean(kernel->rounds) / 1e3);
        add_cell(row, "%.2f", kernel_time_to_floor(kernel));
    }
    return table;
}

struct table shared_table(const struct shared_runs *runs)
{
    struct table table = {{shared_headings}, 1};
    for (const struct shared_run *run = runs->all; run < runs->all + runs->count; run++) {
        struct table_row *row = &table.rows[table.count++];
        add_cell(row, "%s", run->name);
        add_cell(row, "%s", competitor_words(run->sharing));
        add_duration(row, series_percentile(run->series, MEASURE_LATENCY, 50));
        add_duration(row, run->p99_us);
        add_figure(row, "%.1f%%", deadline_stats_missed_percent(&run->series->deadlines));
        add_duration(row, series_percentile(run->series, MEASURE_POST, 99));
        add_duration(row, series_typical(run->series, MEASURE_CPU));
        add_figure(row, "%.0f", run->waves_per_s);
        add_verdict(row, run->series->pixels);
    }
    return table;
}
