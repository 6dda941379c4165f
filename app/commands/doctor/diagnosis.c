#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "commands/doctor/rules.h"

static const char *const trial_places[TRIAL_COUNT] = {
    [TRIAL_VULKAN] = "paths.vulkan",
    [TRIAL_GL] = "paths.gl",
    [TRIAL_INLINE] = "paths.inline",
    [TRIAL_COPY] = "paths.copy",
    [TRIAL_CPU] = "paths.cpu",
    [TRIAL_VULKAN_WINDOW] = "window.vulkan",
    [TRIAL_OPENGL_WINDOW] = "window.opengl",
};

// Puts the fact in the place of each {where}.
static json_t *fill_in(const char *pattern, const json_t *facts)
{
    char text[2048] = "";
    for (const char *brace; (brace = strchr(pattern, '{')); pattern = strchr(brace, '}') + 1) {
        char where[64] = "";
        APPEND(where, "%.*s", (int)strcspn(brace + 1, "}"), brace + 1);
        const char *value = fact_text(facts, where);
        APPEND(text, "%.*s%s", (int)(brace - pattern), pattern, value ? value : "unknown");
    }
    APPEND(text, "%s", pattern);
    return json_text(text);
}

static const struct rule *find_rule(enum trial_id id, const struct symptoms *symptoms)
{
    const struct rule *rule = rules;
    while (rule->applies && !(set_has(rule->trials, id) && rule->applies(symptoms)))
        rule++;
    return rule;
}

static void add_once(json_t **diagnoses, const struct rule *rule, const json_t *facts)
{
    for (size_t i = 0; i < json_array_size(*diagnoses); i++) {
        if (fact_is(json_array_get(*diagnoses, i), "id", rule->id))
            return;
    }
    json_t *diagnosis = json_object();
    json_put(&diagnosis, "id", json_text(rule->id));
    json_put(&diagnosis, "cause", fill_in(rule->cause, facts));
    json_put(&diagnosis, "cure", fill_in(rule->cure, facts));
    json_push(diagnoses, diagnosis);
}

json_t *diagnose(json_t *facts)
{
    json_t *out = json_array();
    for (enum trial_id id = 0; id < TRIAL_COUNT; id++) {
        json_t *trial = fact(facts, trial_places[id]);
        if (!trial || fact_is(trial, "status", "ok"))
            continue;
        const struct rule *rule = find_rule(id, &(struct symptoms){facts, trial});
        if (json_object_set_new(trial, "diagnosis", json_text(rule->id)) != 0) {
            json_decref(out);
            return NULL;
        }
        add_once(&out, rule, facts);
    }
    return out;
}
