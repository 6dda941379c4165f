#include "commands/bench/isolation.h"

#include "base/text.h"
#include "commands/interrupt.h"
#include "engine/changes.h"

struct trials {
    struct trial {
        enum path_id path;
        struct sharing sharing;
    } all[COMPETITOR_COUNT * POLICY_COUNT * PATH_COUNT];
    int count;
};

// The option that the path has no means for, or NULL.
static const char *lack_of(const struct session *session, enum path_id id, struct sharing sharing)
{
    return path_lacks(session->board.paths[id]->type, &session->options.effects, &sharing);
}

static struct trials list_trials(const struct session *session, uint32_t paths)
{
    const struct bench_options *bench = &session->options.bench;
    struct trials trials = {0};
    for (enum competitor beside = 0; beside < COMPETITOR_COUNT; beside++) {
        for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
            struct sharing sharing = bench->sharing;
            sharing.policy = policy;
            sharing.background_us = beside == COMPETITOR_NOTHING ? 0 : sharing.background_us;
            sharing.background_is_elsewhere = beside == COMPETITOR_PROCESS;
            // With the GPU to themselves, frames fare as under none, unless they have fewer SMs.
            const bool is_wanted = beside == COMPETITOR_NOTHING && policy != POLICY_GREEN
                                       ? policy == POLICY_NONE
                                       : set_has(bench->policies, policy);
            for (enum path_id id = 0; is_wanted && id < PATH_COUNT; id++) {
                if (set_has(paths, id) && !lack_of(session, id, sharing))
                    trials.all[trials.count++] = (struct trial){id, sharing};
            }
        }
    }
    return trials;
}

static uint32_t without_unfit_paths(struct session *session, uint32_t paths)
{
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        const char *lacking =
            set_has(paths, id) ? lack_of(session, id, session->options.bench.sharing) : NULL;
        if (lacking) {
            APPEND(session->recorder.results.unavailable[id], "it cannot run %s", lacking);
            paths &= ~(1u << id);
        }
    }
    return paths;
}

// One that the GPU refuses is listed, and the others go on.
static enum status set_up(const struct trial *trial, struct session *session, bool *is_ready)
{
    TRY(change_sharing(session, (struct sharing){0}));
    TRY(change_path(session, trial->path));
    if (session->board.current != trial->path)
        return FAIL(STATUS_FAILED, "the %s path has stopped working", path_names[trial->path]);
    session->options.sharing = trial->sharing;
    *is_ready = change_size(session, session->board.size) == STATUS_OK;
    if (*is_ready)
        return STATUS_OK;

    char *reasons = session->recorder.results.unavailable[trial->path];
    char reason[REASON_BYTES] = "";
    APPEND(reason, "under %s: %s", policy_text(&trial->sharing).text, failure_take());
    if (!strstr(reasons, reason))
        text_append(reasons, REASON_BYTES, "%s%s", *reasons ? "; " : "", reason);
    return STATUS_OK;
}

static enum status run_trial(const struct trial *trial, struct comparison comparison,
                             struct session *session, const struct neighbour *neighbour,
                             struct progress *progress)
{
    const bool has_neighbour = trial->sharing.background_is_elsewhere;
    comparison.paths = 1u << trial->path;
    if (has_neighbour)
        TRY(neighbour_start(neighbour, switchboard_path(&session->board)->cuda.device));
    TRY(comparison_run(&comparison, session, progress));
    return has_neighbour ? neighbour_stop(neighbour) : STATUS_OK;
}

enum status compare_policies(const struct comparison *comparison, struct session *session,
                             const struct neighbour *neighbour, struct progress *progress)
{
    const struct trials trials =
        list_trials(session, without_unfit_paths(session, comparison->paths));
    session->recorder.results.compares_policies = true;
    session->schedule.neighbours_wave_count = neighbour->wave_count;
    progress->total = trials.count;

    bool has_shared = false;
    for (const struct trial *trial = trials.all; trial < trials.all + trials.count; trial++) {
        bool is_ready = false;
        if (interrupt_has_come())
            return STATUS_OK;
        TRY(set_up(trial, session, &is_ready));
        if (is_ready)
            TRY(run_trial(trial, *comparison, session, neighbour, progress));
        else
            progress->begun++;
        has_shared |= is_ready && trial->sharing.background_us > 0;
    }
    return has_shared ? STATUS_OK
                      : FAIL(STATUS_UNAVAILABLE,
                             "none of these paths can run these policies beside CUDA work");
}
