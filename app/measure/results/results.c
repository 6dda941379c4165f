#include "measure/results/results.h"

#include <stdlib.h>

static uint64_t frames_in(const struct group *group)
{
    uint64_t count = 0;
    for (int id = 0; id < PATH_ID_COUNT; id++)
        count += group->series[id] ? group->series[id]->frame_count : 0;
    return count;
}

static void remove_group(struct group **link)
{
    struct group *group = *link;
    *link = group->next;
    for (int id = 0; id < PATH_ID_COUNT; id++)
        free(group->series[id]);
    free(group);
}

static void make_room(struct results *results)
{
    struct group **smallest = &results->groups;
    int count = 0;
    for (struct group **link = &results->groups; *link; link = &(*link)->next, count++) {
        if (frames_in(*link) < frames_in(*smallest))
            smallest = link;
    }
    if (count > 0 && count == results->most_groups) {
        results->frames_dropped += frames_in(*smallest);
        remove_group(smallest);
    }
}

struct group *results_find(const struct results *results, const struct settings *conditions)
{
    struct group *group = results->groups;
    while (group && !settings_are_comparable(&group->conditions, conditions))
        group = group->next;
    return group;
}

static struct group *add_group(struct results *results, const struct settings *conditions)
{
    make_room(results);
    struct group **end = &results->groups;
    while (*end)
        end = &(*end)->next;
    *end = calloc(1, sizeof **end);
    if (*end)
        (*end)->conditions = *conditions;
    return *end;
}

enum status results_add(struct results *results, const struct frame_record *record)
{
    struct group *group = results_find(results, &record->settings);
    struct series *series = group ? group->series[record->settings.path] : NULL;
    if (!series)
        series = calloc(1, sizeof *series);
    if (series && !group)
        group = add_group(results, &record->settings);
    if (!series || !group) {
        free(series);
        return FAIL_NO_MEMORY();
    }
    group->series[record->settings.path] = series;
    series_add(series, record);
    return STATUS_OK;
}

void results_free(struct results *results)
{
    while (results->groups)
        remove_group(&results->groups);
}

// A benchmark leads with its first picture with effects, which is most like real use. A run leads
// with the group that compares the most paths, and among equals, the one with the most frames.
static bool leads_over(const struct group *group, const struct group *earlier)
{
    const struct ranking ranking = group_ranking(group);
    if (group->series[ranking.paths[0]]->round > 0)
        return conditions_workload(&group->conditions) == WORKLOAD_EFFECTS &&
               conditions_workload(&earlier->conditions) != WORKLOAD_EFFECTS;
    const int more_paths = ranking.timed_count - group_ranking(earlier).timed_count;
    return more_paths != 0 ? more_paths > 0 : frames_in(group) > frames_in(earlier);
}

const struct group *results_lead(const struct results *results)
{
    const struct group *lead = results->groups;
    for (const struct group *group = lead; group; group = group->next) {
        if (leads_over(group, lead))
            lead = group;
    }
    return lead;
}

double group_cost_us(const struct group *group, enum path_id id)
{
    const struct series *series = group->series[id];
    const double frame_us = series_typical(series, MEASURE_FRAME);
    if (!group_is_paced(group) || isnan(frame_us))
        return frame_us;
    const double stages_us = series_stages(series) + fmax(series_typical(series, MEASURE_PASS), 0);
    return stages_us > 0 ? stages_us : NAN;
}

static double rank_of(const struct group *group, enum path_id id)
{
    const double cost_us = group_cost_us(group, id);
    return id == PATH_SHADER || isnan(cost_us) ? INFINITY : cost_us;
}

struct ranking group_ranking(const struct group *group)
{
    struct ranking ranking = {0};
    for (enum path_id id = 0; id < PATH_ID_COUNT; id++) {
        if (!group->series[id])
            continue;
        int place = ranking.count++;
        for (; place > 0 && rank_of(group, ranking.paths[place - 1]) > rank_of(group, id); place--)
            ranking.paths[place] = ranking.paths[place - 1];
        ranking.paths[place] = id;
        ranking.timed_count += isfinite(rank_of(group, id));
    }
    return ranking;
}
