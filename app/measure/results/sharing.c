#include "measure/results/sharing.h"

#include "base/text.h"

#define LEVEL_RATIO 1.1 // A P99 is noisy, so a policy is named only if it beats `none` by this.

struct shared_runs shared_runs_of(const struct results *results)
{
    struct shared_runs runs = {0};
    for (const struct group *group = results->groups; group; group = group->next) {
        const struct sharing *sharing = &group->conditions.sharing;
        for (enum path_id id = 0; id < PATH_COUNT && runs.count < MAX_SHARED_RUNS; id++) {
            if (!group->series[id] ||
                !(sharing_has_schedule(sharing) || results->compares_policies))
                continue;
            struct shared_run *run = &runs.all[runs.count++];
            *run = (struct shared_run){.path = id, .sharing = sharing, .series = group->series[id]};
            run->p99_us = series_percentile(run->series, MEASURE_LATENCY, 99);
            run->waves_per_s = deadline_stats_waves_per_s(&run->series->deadlines);
            struct sharing as_granted = *sharing;
            as_granted.green_sms = run->series->sample[0].green_sms;
            APPEND(run->policy, "%s", policy_text(&as_granted).text);
            APPEND(run->name, "%s, %s", path_names[id], run->policy);
        }
    }
    return runs;
}

// Of the first path's runs under any of `policies`, returns the one with the lowest P99, or NULL. A
// run that starves its competitor does not count.
static const struct shared_run *best_of(const struct shared_runs *runs, enum competitor beside,
                                        uint32_t policies)
{
    const struct shared_run *best = NULL;
    for (const struct shared_run *run = runs->all; run < runs->all + runs->count; run++) {
        if (run->path == runs->all[0].path && competitor_of(run->sharing) == beside &&
            set_has(policies, run->sharing->policy) && run->waves_per_s != 0 &&
            (!best || run->p99_us < best->p99_us))
            best = run;
    }
    return best;
}

struct finding policy_finding(const struct results *results)
{
    const struct shared_runs runs = shared_runs_of(results);
    const struct shared_run *unshielded = best_of(&runs, COMPETITOR_BACKGROUND, 1u << POLICY_NONE);
    const struct shared_run *best = best_of(&runs, COMPETITOR_BACKGROUND, UINT32_MAX);
    const struct shared_run *elsewhere = best_of(&runs, COMPETITOR_PROCESS, UINT32_MAX);
    if (unshielded && best && unshielded->p99_us < LEVEL_RATIO * best->p99_us)
        best = unshielded;

    struct finding finding = {0};
    APPEND(finding.headline, "On the %s path, 99%% of frames are done within %s beside %s",
           path_names[runs.all[0].path], duration_text(runs.all[0].p99_us).text,
           competitor_words(runs.all[0].sharing));
    if (best && best != runs.all)
        APPEND(finding.headline, ", and %s beside background work under %s",
               duration_text(best->p99_us).text, best->policy);
    APPEND(finding.headline, ".");
    if (unshielded && best && best != unshielded) {
        const double percent_left = 100 * best->waves_per_s / unshielded->waves_per_s;
        APPEND(finding.notes, "Under none that is %s", duration_text(unshielded->p99_us).text);
        if (!isnan(percent_left))
            APPEND(finding.notes,
                   "; %s leaves the background %.0f%% of the throughput that it has then",
                   best->policy, percent_left);
        APPEND(finding.notes, ".");
    }
    if (elsewhere)
        APPEND(finding.notes, "%sBeside another process, the lowest is %s.",
               *finding.notes ? " " : "", duration_text(elsewhere->p99_us).text);
    return finding;
}
