#include "measure/conditions.h"

#include "base/text.h"

const char *const workload_names[] = {"plain", "effects", "scene", "heavy",
                                      "pass",  "pointer", NULL};
const char *const competitor_names[] = {"nothing", "background", "process", NULL};

enum workload conditions_workload(const struct settings *conditions)
{
    if (conditions->effects.load_steps > 0)
        return WORKLOAD_HEAVY;
    if (pass_exists(&conditions->pass))
        return conditions->pass.rows ? WORKLOAD_POINTER : WORKLOAD_PASS;
    if (!conditions->picture && conditions->source == SOURCE_SCENE)
        return WORKLOAD_SCENE;
    return effects_equal(&conditions->effects, &plain_effects) ? WORKLOAD_PLAIN : WORKLOAD_EFFECTS;
}

struct phrase conditions_text(const struct settings *conditions)
{
    static const char *const scenes[WORKLOAD_COUNT] = {
        [WORKLOAD_PLAIN] = "a plain picture",
        [WORKLOAD_EFFECTS] = "a picture with effects",
        [WORKLOAD_SCENE] = "the 3D scene",
        [WORKLOAD_HEAVY] = "a heavy frame",
        [WORKLOAD_PASS] = "a pass and effects",
        [WORKLOAD_POINTER] = "a pass on a pointer, and effects",
    };
    struct phrase out = {0};
    const bool is_known = conditions_are_known(conditions);
    const char *unknown = pass_exists(&conditions->pass) ? "frames with a pass" : "frames";
    APPEND(out.text, "%s at %ux%u", is_known ? scenes[conditions_workload(conditions)] : unknown,
           conditions->size.width, conditions->size.height);
    if (is_known && (conditions->in_flight != DEFAULT_IN_FLIGHT || conditions->lag > 0))
        APPEND(out.text, " (%u in flight, lag %u)", conditions->in_flight, conditions->lag);

    const struct sharing *sharing = &conditions->sharing;
    if (sharing->fps > 0)
        APPEND(out.text, ", held to %g a second", sharing->fps);
    if (sharing->background_us > 0)
        APPEND(out.text, ", beside %s", competitor_words(sharing));
    if (sharing->policy != POLICY_NONE)
        APPEND(out.text, ", under %s", policy_text(sharing).text);
    return out;
}

const char *competitor_words(const struct sharing *sharing)
{
    static const char *const words[COMPETITOR_COUNT] = {"nothing", "background work",
                                                        "another process"};
    return words[competitor_of(sharing)];
}
