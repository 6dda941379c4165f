#include "commands/doctor/facts.h"

#include <string.h>

#include "base/text.h"

json_t *fact(const json_t *facts, const char *where)
{
    for (;;) {
        const size_t length = strcspn(where, ".");
        json_t *value = json_object_get(facts, phrase("%.*s", (int)length, where).text);
        if (!where[length])
            return json_is_null(value) ? NULL : value;
        facts = value;
        where += length + 1;
    }
}

const char *fact_text(const json_t *facts, const char *where)
{
    return json_string_value(fact(facts, where));
}

bool fact_is(const json_t *facts, const char *where, const char *text)
{
    const char *own = fact_text(facts, where);
    return own && text && !strcmp(own, text);
}

json_t *unknown_facts(const char *const *keys)
{
    json_t *out = json_object();
    for (; *keys; keys++)
        json_put(&out, *keys, json_null());
    return out;
}

json_t *device_with_uuid(const json_t *devices, const char *uuid)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        if (fact_is(json_array_get(devices, i), "uuid", uuid))
            return json_array_get(devices, i);
    }
    return NULL;
}

json_t *device_seen_by(const json_t *devices, const char *api)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        if (fact(json_array_get(devices, i), api))
            return json_array_get(devices, i);
    }
    return NULL;
}
