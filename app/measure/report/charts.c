#include "measure/report/charts.h"

#include <inttypes.h>

#include "base/text.h"
#include "measure/spans.h"

#define HISTOGRAM_BARS 120

// A cpu path this much slower than the rest would flatten their charts, so it is off their scale.
#define OFF_SCALE_RATIO 2

static const char *const stage_labels[MEASURE_COUNT] = {
    [MEASURE_RENDER] = "render",
    [MEASURE_POST] = "effects",
    [MEASURE_HANDOFF] = "hand-off",
    [MEASURE_PRESENT] = "present",
};

static double percent_along(double value, struct interval axis)
{
    return axis.end > axis.start ? 100 * (value - axis.start) / (axis.end - axis.start) : 0;
}

static void draw_block(FILE *html, const char *style, const char *name, struct interval block,
                       struct interval axis)
{
    const double left = percent_along(block.start, axis);
    fprintf(html, "<i class=%s style=\"left:%.2f%%;width:%.2f%%\" title=\"%s: %s\"></i>", style,
            left, percent_along(block.end, axis) - left, name,
            duration_text(block.end - block.start).text);
}

static void draw_axis(FILE *html, const char *left, const char *right)
{
    fprintf(html, "<div class=axis><span>%s</span><span>%s</span></div>\n", left, right);
}

void chart_legend(FILE *html, const char *more)
{
    fputs("<p class=legend>", html);
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
        fprintf(html, "<span><i class=%s></i>%s</span>", measure_names[stage], stage_labels[stage]);
    fprintf(html, "%s</p>\n", more);
}

// Stage bars --------------------------------------------------------------------------------------

static double bar_length(const struct series *series)
{
    return fmax(series_stages(series), series_typical(series, MEASURE_FRAME));
}

static bool is_off_scale(const struct group *group, enum path_id id)
{
    double others = 0;
    for (enum path_id other = 0; other < PATH_ID_COUNT; other++) {
        if (other != PATH_CPU && group->series[other])
            others = fmax(others, bar_length(group->series[other]));
    }
    return id == PATH_CPU && group_ranking(group).timed_count > 1 &&
           bar_length(group->series[id]) >= OFF_SCALE_RATIO * others;
}

static void draw_bar(FILE *html, enum path_id id, const struct series *series, double scale)
{
    const bool is_too_long = bar_length(series) > scale;
    const struct interval axis = {0, fmax(scale, bar_length(series))};
    const double frame_us = series_typical(series, MEASURE_FRAME);
    fprintf(html, "<b>%s</b><div class=\"lane%s\">", path_names[id], is_too_long ? " faded" : "");
    struct interval block = {0};
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++) {
        block = (struct interval){block.end, block.end + fmax(series_typical(series, stage), 0)};
        draw_block(html, measure_names[stage], stage_labels[stage], block, axis);
    }
    if (is_too_long)
        fputs("<em>off the scale</em>", html);
    else if (!isnan(frame_us))
        fprintf(html, "<i class=pin style=\"left:%.2f%%\"></i>", percent_along(frame_us, axis));
    fprintf(html, "</div><span>%s</span>\n", duration_text(frame_us).text);
}

void chart_stages(FILE *html, const struct group *group)
{
    const struct ranking ranking = group_ranking(group);
    double scale = 0;
    for (int i = 0; i < ranking.count; i++) {
        if (!is_off_scale(group, ranking.paths[i]))
            scale = fmax(scale, bar_length(group->series[ranking.paths[i]]));
    }

    fputs("<div class=bars>\n", html);
    for (int i = 0; i < ranking.count; i++)
        draw_bar(html, ranking.paths[i], group->series[ranking.paths[i]], scale);
    fputs("</div>\n", html);
    chart_legend(html, "<span><i class=pin></i>time from frame to frame</span>");
}

void chart_kernels(FILE *html, const struct results *results)
{
    const struct kernel_time *end = results->kernels + results->kernel_count;
    struct interval axis = {0};
    for (const struct kernel_time *kernel = results->kernels; kernel < end; kernel++)
        axis.end = fmax(axis.end, tally_mean(kernel->rounds));

    fputs("<div class=bars>\n", html);
    for (const struct kernel_time *kernel = results->kernels; kernel < end; kernel++) {
        const double time = tally_mean(kernel->rounds);
        if (kernel == results->kernels || !extent_equal(kernel->size, kernel[-1].size))
            fprintf(html, "<h4>%ux%u</h4>\n", kernel->size.width, kernel->size.height);
        fprintf(html, "<b>%s</b><div class=lane>", kernel->name);
        draw_block(html, "post", kernel->name, (struct interval){0, time}, axis);
        fprintf(html, "<i class=pin style=\"left:%.2f%%\"></i></div><span>%s</span>\n",
                percent_along(kernel->floor_us, axis), duration_text(time).text);
    }
    fputs("</div>\n<p class=legend><span><i class=pin></i>the floor</span></p>\n", html);
}

// Sharing -----------------------------------------------------------------------------------------

static void draw_shared_run(FILE *html, const struct shared_run *run, struct interval time_axis,
                            struct interval wave_axis)
{
    const struct series *series = run->series;
    const double missed = deadline_stats_missed_percent(&series->deadlines);
    fprintf(html, "<b>%s</b><div class=lane>", run->name);
    if (!isnan(run->p99_us)) {
        draw_block(html, "tail", "P99", (struct interval){0, run->p99_us}, time_axis);
        draw_block(html, "median", "P50",
                   (struct interval){0, series_percentile(series, MEASURE_LATENCY, 50)}, time_axis);
    }
    if (run->sharing->fps > 0)
        fprintf(html, "<i class=pin style=\"left:%.2f%%\"></i>",
                percent_along(1e6 / run->sharing->fps, time_axis));
    fprintf(html, "</div><span>%s", duration_text(run->p99_us).text);
    if (missed > 0)
        fprintf(html, "<small>%.1f%% missed</small>", missed);
    fputs("</span>", html);
    if (isnan(run->waves_per_s))
        fputs("<span></span><span></span>\n", html);
    else
        fprintf(
            html,
            "<div class=lane><i class=post style=\"width:%.2f%%\"></i></div><span>%.0f</span>\n",
            percent_along(run->waves_per_s, wave_axis), run->waves_per_s);
}

void chart_sharing(FILE *html, const struct shared_runs *runs)
{
    const struct shared_run *end = runs->all + runs->count;
    struct interval time_axis = {0};
    struct interval wave_axis = {0};
    for (const struct shared_run *run = runs->all; run < end; run++) {
        time_axis.end = fmax(time_axis.end, run->p99_us);
        time_axis.end = fmax(time_axis.end, run->sharing->fps > 0 ? 1e6 / run->sharing->fps : 0);
        wave_axis.end = fmax(wave_axis.end, run->waves_per_s);
    }

    fputs("<div class=\"bars paired\">\n", html);
    for (const struct shared_run *run = runs->all; run < end; run++) {
        if (run == runs->all || competitor_of(run->sharing) != competitor_of(run[-1].sharing))
            fprintf(html, "<h4>Beside %s</h4>\n", competitor_words(run->sharing));
        draw_shared_run(html, run, time_axis, wave_axis);
    }
    fputs("</div>\n<p class=legend><span><i class=median></i>P50</span><span><i "
          "class=tail></i>P99</span>"
          "<span><i class=pin></i>the next frame is due</span>"
          "<span><i class=post></i>background waves a second</span></p>\n",
          html);
}

// Frame times -------------------------------------------------------------------------------------

static void begin_plot(FILE *html, const char *label)
{
    fprintf(html,
            "<svg role=img aria-label=\"%s\" viewBox=\"0 0 100 100\" preserveAspectRatio=none>",
            label);
}

// What lies beyond the axis is counted in the bar at that end.
static void draw_histogram(FILE *html, const struct distribution *times, struct interval axis)
{
    double counts[HISTOGRAM_BARS];
    double tallest = 0;
    double below = 0;
    for (int i = 0; i < HISTOGRAM_BARS; i++) {
        const double edge = axis.start + (axis.end - axis.start) * (i + 1) / HISTOGRAM_BARS;
        const double below_edge = i + 1 < HISTOGRAM_BARS ? distribution_count_below(times, edge)
                                                         : (double)times->all.count;
        counts[i] = below_edge - below;
        tallest = fmax(tallest, counts[i]);
        below = below_edge;
    }
    fputs("<path class=area d=\"M0 100", html);
    for (int i = 0; i < HISTOGRAM_BARS; i++) {
        const double height = counts[i] > 0 ? fmax(96 * counts[i] / tallest, 2) : 0;
        fprintf(html, "V%.1fH%.2f", 100 - height, 100.0 * (i + 1) / HISTOGRAM_BARS);
    }
    fputs("V100\"/>", html);
}

static struct interval distribution_range(const struct series *series)
{
    const double low = series_percentile(series, MEASURE_FRAME, 1);
    const double high = series_percentile(series, MEASURE_FRAME, 99);
    const double margin = fmax(0.1 * (high - low), 0.02 * high);
    return (struct interval){fmax(low - margin, 0), high + margin};
}

static void draw_distribution(FILE *html, const struct series *series, struct interval axis)
{
    static const unsigned marked[] = {50, 95, 99};
    const struct distribution *times = &series->times[MEASURE_FRAME];
    begin_plot(html, "A histogram of frame times");
    draw_histogram(html, times, axis);
    for (size_t i = 0; i < COUNT_OF(marked); i++)
        fprintf(html, "<path class=rule d=\"M%.2f 0V100\"/>",
                percent_along(distribution_percentile(times, marked[i]), axis));
    fputs("</svg>\n", html);
    draw_axis(html, duration_text(axis.start).text, duration_text(axis.end).text);

    fputs("<p class=figures>", html);
    for (size_t i = 0; i < COUNT_OF(marked); i++)
        fprintf(html, "<span>P%u <b>%s</b></span> ", marked[i],
                duration_text(distribution_percentile(times, marked[i])).text);
    fprintf(html, "<span>worst <b>%s</b></span></p>\n", duration_text(times->all.most).text);
}

static double height_of(double value, struct interval axis)
{
    return 100 - fmin(percent_along(value, axis), 100);
}

static struct interval trend_range(const struct series *series)
{
    return (struct interval){0, 1.1 * fmin(series_percentile(series, MEASURE_FRAME, 100),
                                           2 * series_percentile(series, MEASURE_FRAME, 99))};
}

// A line through the means, in a band from the shortest frame to the longest.
static void draw_trend(FILE *html, const struct series *series, struct interval axis)
{
    const struct distribution *times = &series->times[MEASURE_FRAME];
    const struct tally *trend = series->trend;
    int count = 0;
    while (count < TREND_POINTS && trend[count].count > 0)
        count++;

    begin_plot(html, "Frame time over the run");
    fputs("<path class=band d=\"M0 100", html);
    for (int i = 0; i < count; i++)
        fprintf(html, "V%.1fH%.2f", height_of(trend[i].most, axis), 100.0 * (i + 1) / count);
    for (int i = count - 1; i >= 0; i--)
        fprintf(html, "V%.1fH%.2f", height_of(trend[i].least, axis), 100.0 * i / count);
    fprintf(html, "\"/><path class=line d=\"M0 %.1f", height_of(tally_mean(trend[0]), axis));
    for (int i = 0; i < count; i++)
        fprintf(html, "V%.1fH%.2f", height_of(tally_mean(trend[i]), axis), 100.0 * (i + 1) / count);
    fputs("\"/></svg>\n", html);
    draw_axis(
        html, phrase("↕ 0 to %s", duration_text(axis.end).text).text,
        phrase("↔ %" PRIu64 " frame%s", times->all.count, times->all.count == 1 ? "" : "s").text);
}

// The timeline ------------------------------------------------------------------------------------

// Each frame has two lanes: the CPU's calls for it, and its stages.
static void draw_lane(FILE *html, const struct spans *spans, bool is_cpu, struct interval axis)
{
    fprintf(html, "<div class=\"lane%s\">", is_cpu ? " thin" : "");
    for (const struct span *span = spans->all; span < spans->all + spans->count; span++) {
        const bool is_call = span->kind == SPAN_CPU || span->kind == SPAN_WAIT;
        if (is_call == is_cpu && span->kind != SPAN_KERNEL && span->kind != SPAN_OTHER)
            draw_block(html, span_kind_names[span->kind], span->name, span->time, axis);
    }
    fputs("</div>", html);
}

static struct interval timeline_range(const struct series *series)
{
    return (struct interval){0, series->sample[series->sample_count - 1].wait.end -
                                    series->sample[0].make.start};
}

static void draw_timeline(FILE *html, const struct series *series, struct interval length)
{
    const struct frame_record *last = &series->sample[series->sample_count - 1];
    const struct interval axis = {series->sample[0].make.start,
                                  series->sample[0].make.start + length.end};
    fputs("<div class=timeline>\n", html);
    for (const struct frame_record *record = series->sample; record <= last; record++) {
        const struct spans spans = spans_of(record);
        fprintf(html, "<span>frame %" PRIu64 "</span><div>", record->number);
        draw_lane(html, &spans, true, axis);
        draw_lane(html, &spans, false, axis);
        fputs("</div>\n", html);
    }
    fputs("<span></span>", html);
    draw_axis(html, "0", duration_text(length.end).text);
    fputs("</div>\n", html);
}

// A chart for each path ---------------------------------------------------------------------------

const struct path_chart distribution_chart = {distribution_range, draw_distribution, true};
const struct path_chart trend_chart = {trend_range, draw_trend, true};
const struct path_chart timeline_chart = {timeline_range, draw_timeline, false};

void chart_each_path(FILE *html, const struct group *group, const struct path_chart *chart)
{
    const struct ranking ranking = group_ranking(group);
    struct interval shared = {INFINITY, 0};
    for (const enum path_id *id = ranking.paths; id < ranking.paths + ranking.count; id++) {
        const struct interval own = chart->range(group->series[*id]);
        if (!is_off_scale(group, *id) && !isnan(own.end))
            shared = (struct interval){fmin(shared.start, own.start), fmax(shared.end, own.end)};
    }

    fprintf(html, "<div%s>\n", chart->needs_frame_time ? " class=cards" : "");
    for (const enum path_id *id = ranking.paths; id < ranking.paths + ranking.count; id++) {
        const struct series *series = group->series[*id];
        if (chart->needs_frame_time && series->times[MEASURE_FRAME].all.count == 0)
            continue;
        const bool is_apart = is_off_scale(group, *id);
        fprintf(html, "<figure><figcaption>%s%s</figcaption>\n", path_names[*id],
                is_apart ? ", off the others' scale" : "");
        chart->draw(html, series, is_apart ? chart->range(series) : shared);
        fputs("</figure>\n", html);
    }
    fputs("</div>\n", html);
}
