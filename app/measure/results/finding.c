#include "measure/results/finding.h"

#include "base/text.h"
#include "measure/results/sharing.h"

#define LEVEL_PERCENT 3 // Paths that differ by less than this, or than their spreads, are level.

static double frame_us(const struct group *group, enum path_id id)
{
    return series_typical(group->series[id], MEASURE_FRAME);
}

// The two times are those of paths a and b.
static bool are_level(const struct group *group, enum path_id a, enum path_id b, double a_us,
                      double b_us)
{
    const double spreads = tally_spread(series_rounds(group->series[a])) +
                           tally_spread(series_rounds(group->series[b]));
    return 100 * fabs(a_us - b_us) <= fmax(spreads, LEVEL_PERCENT) * fmin(a_us, b_us);
}

static const char *cost_unit(const struct group *group)
{
    return group_is_paced(group) ? "for a frame's stages" : "a frame";
}

static void tell_of_one(struct finding *finding, const struct group *group, enum path_id id)
{
    static const char *const stages[MEASURE_COUNT] = {
        [MEASURE_RENDER] = "the render",
        [MEASURE_POST] = "the effects",
        [MEASURE_HANDOFF] = "the hand-off",
        [MEASURE_PRESENT] = "presenting",
    };
    const struct series *series = group->series[id];
    double costs[MEASURE_COUNT];
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
        costs[stage] = series_typical(series, stage);
    // Where frames overlap, the rest of a hand-off is spent queueing behind the others' stages.
    costs[MEASURE_HANDOFF] =
        fmin(costs[MEASURE_HANDOFF], frame_us(group, id) - costs[MEASURE_RENDER] -
                                         costs[MEASURE_POST] - costs[MEASURE_PRESENT]);
    enum measure dearest = MEASURE_RENDER;
    for (enum measure stage = MEASURE_RENDER; stage <= MEASURE_PRESENT; stage++)
        dearest = costs[stage] > costs[dearest] ? stage : dearest;
    APPEND(finding->headline, "the %s path takes %s %s, and its costliest stage is %s",
           path_names[id], duration_text(group_cost_us(group, id)).text, cost_unit(group),
           stages[dearest]);
    // In a short run, a stage can exceed the frame time, as most of a frame may have been made
    // during the wait for the one before. Such a figure is left out.
    if (costs[dearest] <= frame_us(group, id))
        APPEND(finding->headline, ", at %s", duration_text(costs[dearest]).text);
    APPEND(finding->headline, ".");
}

static void tell_of_several(struct finding *finding, const struct group *group, enum path_id first,
                            enum path_id second)
{
    const double fastest = group_cost_us(group, first), next = group_cost_us(group, second);
    const double ratio = next / fastest;
    const struct phrase lead =
        ratio < 1.5 ? phrase("%.0f%% above", 100 * (ratio - 1)) : phrase("%.1f times", ratio);
    if (are_level(group, first, second, fastest, next))
        APPEND(finding->headline, "%s and %s are level, at %s and %s %s.", path_names[first],
               path_names[second], duration_text(fastest).text, duration_text(next).text,
               cost_unit(group));
    else if (group_is_paced(group))
        APPEND(finding->headline, "%s is fastest, at %s %s, against %s on %s.", path_names[first],
               duration_text(fastest).text, cost_unit(group), duration_text(next).text,
               path_names[second]);
    else
        APPEND(finding->headline, "%s is fastest, at %s a frame: %s the frame rate of %s.",
               path_names[first], duration_text(fastest).text, lead.text, path_names[second]);
}

static void compare_apis(struct finding *finding, const struct group *group)
{
    if (!group->series[PATH_VULKAN] || !group->series[PATH_GL])
        return;
    const bool is_paced = group_is_paced(group);
    const enum measure measure = is_paced ? MEASURE_HANDOFF : MEASURE_FRAME;
    const double vulkan = series_typical(group->series[PATH_VULKAN], measure);
    const double gl = series_typical(group->series[PATH_GL], measure);
    if (isnan(vulkan + gl + frame_us(group, PATH_VULKAN) + frame_us(group, PATH_GL)))
        return;
    APPEND(finding->notes, "Vulkan's interop is %s OpenGL's here: %s a %s against %s",
           are_level(group, PATH_VULKAN, PATH_GL, vulkan, gl) ? "no faster than"
           : vulkan < gl                                      ? "faster than"
                                                              : "slower than",
           duration_text(vulkan).text, is_paced ? "hand-off" : "frame", duration_text(gl).text);
    if (!group->conditions.vsync) // With vsync, the CPU's time includes the display's wait.
        APPEND(finding->notes, ", with the CPU blocked for %s against %s",
               duration_text(series_typical(group->series[PATH_VULKAN], MEASURE_CPU)).text,
               duration_text(series_typical(group->series[PATH_GL], MEASURE_CPU)).text);
    APPEND(finding->notes, ".");
}

static void add_note(struct finding *finding, const char *note)
{
    APPEND(finding->notes, "%s%s", *finding->notes ? " " : "", note);
}

struct finding group_finding(const struct group *group)
{
    const struct ranking ranking = group_ranking(group);
    struct finding finding = {0};
    APPEND(finding.headline, "On %s, ", conditions_text(&group->conditions).text);
    if (ranking.timed_count == 0)
        APPEND(finding.headline,
               "no path ran for long enough to give a frame time: ask for more --frames.");
    else if (ranking.timed_count == 1)
        tell_of_one(&finding, group, ranking.paths[0]);
    else
        tell_of_several(&finding, group, ranking.paths[0], ranking.paths[1]);

    compare_apis(&finding, group);
    if (group->conditions.sharing.fps > 0)
        add_note(&finding, "The frame rate was held, so the stages tell more than frame times.");
    else if (group->conditions.vsync && conditions_are_known(&group->conditions))
        add_note(&finding, "Vsync was on, so the stages tell more than frame times.");
    else if (group->conditions.vsync)
        add_note(&finding, "Vsync may have been on, so the stages tell more than frame times.");
    return finding;
}

// A size's times begin with its floor, and end with the whole chain.
static struct finding kernel_finding(const struct results *results)
{
    const struct kernel_time *chain = results->kernels;
    while (chain + 1 < results->kernels + results->kernel_count &&
           extent_equal(chain[1].size, chain->size))
        chain++;
    struct finding finding = {0};
    APPEND(finding.headline, "At %ux%u, one read and one write of the frame take %s",
           chain->size.width, chain->size.height, duration_text(chain->floor_us).text);
    if (chain != results->kernels)
        APPEND(finding.headline, "; \"%s\" takes %s, or %.1f times that", chain->name,
               duration_text(tally_mean(chain->rounds)).text, kernel_time_to_floor(chain));
    APPEND(finding.headline, ".");
    return finding;
}

static struct finding lead_finding(const struct group *lead)
{
    struct finding finding = group_finding(lead);
    const struct ranking ranking = group_ranking(lead);
    if (ranking.timed_count < 2)
        return finding;
    if (lead->series[ranking.paths[0]]->round == 0)
        add_note(&finding, "These times include warming up; baton bench compares more carefully.");
    if (ranking.paths[0] == PATH_INLINE)
        add_note(&finding, "The inline path needs an experimental NVIDIA extension, and cannot "
                           "call CUDA's libraries.");
    return finding;
}

struct finding results_finding(const struct results *results)
{
    const struct group *lead = results_lead(results);
    struct finding finding = !lead                        ? kernel_finding(results)
                             : results->compares_policies ? policy_finding(results)
                                                          : lead_finding(lead);
    if (results->is_cut_short)
        add_note(&finding, "The benchmark was cut short, so paths or rounds may be missing.");
    return finding;
}
