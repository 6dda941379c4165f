#include <inttypes.h>

#include "commands/run.h"
#include "files/name_pattern.h"

// "the cpu path", or "the vulkan, gl and cpu paths".
static void print_paths(const bool has_used[PATH_COUNT])
{
    int count = 0;
    for (int id = 0; id < PATH_COUNT; id++)
        count += has_used[id];
    for (int id = 0, printed = 0; id < PATH_COUNT; id++) {
        if (!has_used[id])
            continue;
        printed++;
        printf("%s%s",
               printed == 1       ? " on the "
               : printed == count ? " and "
                                  : ", ",
               path_names[id]);
    }
    if (count > 0)
        printf(" path%s", count > 1 ? "s" : "");
}

void summary_print(const struct summary *summary, const struct options *options)
{
    const struct frame_record *latest = &summary->latest;
    // With --fps, the last frame has its whole period too.
    const double ended_at =
        fmax(latest->wait.end, latest->deadline.due_at + latest->deadline.period_us);
    printf("%" PRIu64 " frame%s of %ux%u", summary->frames, summary->frames == 1 ? "" : "s",
           latest->settings.size.width, latest->settings.size.height);
    print_paths(summary->has_used);
    if (summary->frames > 1)
        printf(", %.1f a second",
               (double)summary->frames / (ended_at - latest->run_started_at) * 1e6);
    if (!isnan(deadline_stats_missed_percent(&summary->deadlines)))
        printf(", %.1f%% missed", deadline_stats_missed_percent(&summary->deadlines));
    if (latest->green_sms > 0)
        printf(", effects on %u SMs", latest->green_sms);
    if (!isnan(deadline_stats_waves_per_s(&summary->deadlines)))
        printf(", background_waves_per_s %.0f", deadline_stats_waves_per_s(&summary->deadlines));
    if (options->setup.verify)
        printf(", none stale");
    if (options->output)
        printf("; wrote %s", pattern_name(options->output, 0).text);
    if (options->output && pattern_is_numbered(options->output) && summary->frames > 1)
        printf(" to %s", pattern_name(options->output, summary->frames - 1).text);
    printf("\n");
}
