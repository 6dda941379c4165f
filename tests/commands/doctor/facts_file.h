// Checks on facts.json, to which a test has sent the doctor's JSON.
#pragma once

#include "commands/doctor/facts.h"
#include "support/captures.h"
#include "support/shell.h"

// The result lasts until the next call.
static inline json_t *load_facts(void)
{
    static json_t *facts;
    json_decref(facts);
    return facts = load_json("facts.json");
}

// `expected` is JSON, with no spaces outside its strings.
static inline void assert_fact(const json_t *facts, const char *where, const char *expected)
{
    char actual[1024] = "null";
    const json_t *value = fact(facts, where);
    if (value) {
        memset(actual, 0, sizeof actual);
        json_dumpb(value, actual, sizeof actual - 1, JSON_ENCODE_ANY | JSON_COMPACT);
    }
    require(!strcmp(actual, expected), "%s is %s, not %s", where, actual, expected);
}

// The trial has this diagnosis, and its cause or its cure has these words.
static inline void assert_diagnosis(const json_t *facts, const char *trial, const char *id,
                                    const char *words)
{
    const json_t *diagnoses = fact(facts, "diagnoses");
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        const json_t *diagnosis = json_array_get(diagnoses, i);
        if (fact_is(diagnosis, "id", id) && fact_is(fact(facts, trial), "diagnosis", id) &&
            (strstr(text_at(diagnosis, "cause"), words) ||
             strstr(text_at(diagnosis, "cure"), words)))
            return;
    }
    json_dumpf(facts, stderr, JSON_INDENT(1));
    fail_msg("%s has no diagnosis %s with \"%s\"", trial, id, words);
}
