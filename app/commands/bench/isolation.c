// baton bench isolation: each policy, with the GPU to itself, beside background work, and beside a
// second process.
#include "commands/bench/bench.h"

#include "base/text.h"
#include "commands/interrupt.h"
#include "paths/path.h"

struct trials {
    struct trial {
        enum path_id path;
        struct sharing sharing;
    } all[COMPETITOR_COUNT * POLICY_COUNT * PATH_COUNT];
    int count;
};

// The option that the path has no means for, or NULL.
static const char *lack_of(enum path_id id, struct sharing sharing)
{
    return path_lacks(&(struct settings){.path = id, .sharing = sharing});
}

static struct trials list_trials(const struct bench *bench, uint32_t paths)
{
    struct trials trials = {0};
    for (enum competitor beside = 0; beside < COMPETITOR_COUNT; beside++) {
        for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
            struct sharing sharing = bench->run->options.settings.sharing;
            sharing.policy = policy;
            sharing.background_us = beside == COMPETITOR_NOTHING ? 0 : sharing.background_us;
            sharing.neighbours_waves =
                beside == COMPETITOR_PROCESS ? bench->neighbour.wave_count : NULL;
            // Alone, frames fare as under POLICY_NONE, unless the green policy takes SMs away.
            const bool is_wanted = beside == COMPETITOR_NOTHING && policy != POLICY_GREEN
                                       ? policy == POLICY_NONE
                                       : set_has(bench->options.policies, policy);
            for (enum path_id id = 0; is_wanted && id < PATH_COUNT; id++) {
                if (set_has(paths, id) && !lack_of(id, sharing))
                    trials.all[trials.count++] = (struct trial){id, sharing};
            }
        }
    }
    return trials;
}

static uint32_t without_unfit_paths(struct bench *bench, uint32_t paths)
{
    struct sharing sharing = bench->run->options.settings.sharing;
    sharing.policy = POLICY_NONE;
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        const char *lacking = set_has(paths, id) ? lack_of(id, sharing) : NULL;
        if (lacking) {
            APPEND(bench->results->unavailable[id], "it cannot run %s", lacking);
            paths &= ~(1u << id);
        }
    }
    return paths;
}

static void list_refusal(struct bench *bench, const struct trial *trial, const char *refusal)
{
    char *reasons = bench->results->unavailable[trial->path];
    char reason[REASON_BYTES] = "";
    APPEND(reason, "under %s: %s", policy_text(&trial->sharing).text, refusal);
    if (!strstr(reasons, reason))
        text_append(reasons, REASON_BYTES, "%s%s", *reasons ? "; " : "", reason);
    bench->progress.begun++;
}

// A trial that the GPU refuses is listed, and the others go on.
static enum status run_trial(struct bench *bench, const struct trial *trial, bool *has_shared)
{
    struct settings settings = engine_settings(bench->engine);
    const char *refusal = NULL;
    settings.path = trial->path;
    settings.sharing = (struct sharing){0};
    TRY(engine_change(bench->engine, settings, &refusal));
    if (refusal)
        return FAIL(STATUS_FAILED, "the %s path has stopped working: %s", path_names[trial->path],
                    refusal);
    settings.sharing = trial->sharing;
    TRY(engine_change(bench->engine, settings, &refusal));
    if (refusal) {
        list_refusal(bench, trial, refusal);
        return STATUS_OK;
    }

    *has_shared |= trial->sharing.background_us > 0;
    const bool has_neighbour = trial->sharing.neighbours_waves != NULL;
    if (has_neighbour)
        TRY(neighbour_start(&bench->neighbour,
                            engine_path(bench->engine, trial->path).cuda->device));
    TRY(comparison_run(bench, 1u << trial->path));
    return has_neighbour ? neighbour_stop(&bench->neighbour) : STATUS_OK;
}

enum status compare_policies(struct bench *bench)
{
    const struct trials trials =
        list_trials(bench, without_unfit_paths(bench, bench->options.paths));
    bench->results->compares_policies = true;
    bench->progress.total = trials.count;

    bool has_shared = false;
    for (const struct trial *trial = trials.all; trial < trials.all + trials.count; trial++) {
        if (interrupt_has_come())
            return STATUS_OK;
        TRY(run_trial(bench, trial, &has_shared));
    }
    return has_shared ? STATUS_OK
                      : FAIL(STATUS_UNAVAILABLE,
                             "none of these paths can run these policies beside CUDA work");
}
