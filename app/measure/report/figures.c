#include "base/text.h"
#include "measure/report/report.h"
#include "measure/results/finding.h"
#include "measure/run_description.h"

#define FORMAT_VERSION 1

static json_t *describe_pixels(const struct pixel_check *check)
{
    if (!check->is_done)
        return json_null();
    return json_pack("{sb si sf}", "passed", check->has_passed, "largest_difference",
                     check->largest_difference, "share_close", check->share_close);
}

static json_t *describe_series(enum path_id id, const struct series *series, bool is_replayed)
{
    const struct distribution *times = &series->times[MEASURE_FRAME];
    const bool knows_lag = !is_replayed || series->sample[0].round > 0; // A benchmark's CSV has it.
    json_t *out = json_object();
    json_put(&out, "path", json_text(path_names[id]));
    json_put(&out, "lag", knows_lag ? json_integer(series->sample[0].lag) : json_null());
    json_put(&out, "frames", json_integer((json_int_t)series->frame_count));
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const char *name = measure_names[measure];
        json_put(&out, phrase("%s_us", name).text, json_figure(series_mean(series, measure)));
        json_put(&out, measure == MEASURE_FRAME ? "p50_us" : phrase("%s_p50_us", name).text,
                 json_figure(series_percentile(series, measure, 50)));
    }
    json_put(&out, "p95_us", json_figure(distribution_percentile(times, 95)));
    json_put(&out, "p99_us", json_figure(distribution_percentile(times, 99)));
    json_put(&out, "worst_us", json_figure(distribution_percentile(times, 100)));
    json_put(&out, "latency_p99_us", json_figure(series_percentile(series, MEASURE_LATENCY, 99)));
    json_put(&out, "post_p99_us", json_figure(series_percentile(series, MEASURE_POST, 99)));
    describe_deadline_stats(&out, &series->deadlines);
    json_put(&out, "green_sms", json_count(series->sample[0].green_sms));
    json_put(&out, "rounds", json_integer((json_int_t)series_rounds(series).count));
    json_put(&out, "spread_percent", json_figure(tally_spread(series_rounds(series))));
    json_put(&out, "pixels", describe_pixels(&series->pixels));
    return out;
}

// Sets to null the group's settings that a CSV does not record.
static void forget_unrecorded(json_t **out, const struct settings *conditions)
{
    static const char *const never[] = {
        "vsync", "kernel",  "blur",       "exposure",          "bloom", "tonemap",
        "lut",   "sharpen", "background", "background_memory", "graph", "sync_domains"};
    static const char *const described[] = {"workload", "in_flight", "lag"};
    for (size_t i = 0; i < COUNT_OF(never); i++)
        json_put(out, never[i], json_null());
    for (size_t i = 0; i < COUNT_OF(described) && !conditions_are_known(conditions); i++)
        json_put(out, described[i], json_null());
}

static json_t *describe_group(const struct group *group, bool is_replayed)
{
    const struct settings *conditions = &group->conditions;
    json_t *paths = json_array();
    for (enum path_id id = 0; id < PATH_ID_COUNT; id++) {
        if (group->series[id])
            json_push(&paths, describe_series(id, group->series[id], is_replayed));
    }
    json_t *out = json_object();
    json_put(&out, "workload", json_text(workload_names[conditions_workload(conditions)]));
    json_put(&out, "width", json_integer(conditions->size.width));
    json_put(&out, "height", json_integer(conditions->size.height));
    json_put(&out, "in_flight", json_integer(conditions->in_flight));
    json_put(&out, "lag", json_integer(conditions->lag));
    json_put(&out, "vsync", json_boolean(conditions->vsync));
    describe_effects(&out, &conditions->effects);
    describe_sharing(&out, &conditions->sharing);
    json_put(&out, "beside", json_text(competitor_names[competitor_of(&conditions->sharing)]));
    json_put(&out, "finding", json_text(group_finding(group).headline));
    json_put(&out, "paths", paths);
    if (is_replayed)
        forget_unrecorded(&out, conditions);
    return out;
}

static json_t *describe_kernel(const struct kernel_time *kernel)
{
    json_t *out = json_object();
    json_put(&out, "name", json_text(kernel->name));
    json_put(&out, "width", json_integer(kernel->size.width));
    json_put(&out, "height", json_integer(kernel->size.height));
    json_put(&out, "launches", json_integer(kernel->launch_count));
    json_put(&out, "time_us", json_figure(tally_mean(kernel->rounds)));
    json_put(&out, "spread_percent", json_figure(tally_spread(kernel->rounds)));
    json_put(&out, "bytes_moved", json_integer((json_int_t)kernel->bytes_moved));
    json_put(&out, "ratio_to_floor", json_figure(kernel_time_to_floor(kernel)));
    return out;
}

enum status results_write_json(FILE *stream, const struct results *results, json_t *run)
{
    json_t *groups = json_array();
    json_t *kernels = json_array();
    json_t *unavailable = json_object();
    for (const struct group *group = results->groups; group; group = group->next)
        json_push(&groups, describe_group(group, results->is_replayed));
    for (int i = 0; i < results->kernel_count; i++)
        json_push(&kernels, describe_kernel(&results->kernels[i]));
    for (int id = 0; id < PATH_COUNT; id++) {
        if (*results->unavailable[id])
            json_put(&unavailable, path_names[id], json_text(results->unavailable[id]));
    }

    json_t *out = json_object();
    json_put(&out, "format", json_integer(FORMAT_VERSION));
    json_put(&out, "finding", json_text(results_finding(results).headline));
    json_put(&out, "cut_short",
             results->is_replayed ? json_null() : json_boolean(results->is_cut_short));
    json_put(&out, "groups", groups);
    json_put(&out, "frames_dropped", json_integer((json_int_t)results->frames_dropped));
    json_put(&out, "kernels", kernels);
    json_put(&out, "unavailable", unavailable);
    json_put(&out, "run", json_incref(run));
    const enum status status = json_write(stream, out);
    json_decref(out);
    return status;
}
