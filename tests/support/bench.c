#include "support/bench.h"

#include "base/text.h"
#include "support/captures.h"

static void name_workload(const json_t *group, char *out, size_t room)
{
    text_append(out, room, "%s %g %g/%g:", text_at(group, "workload"), number_at(group, "width"),
                number_at(group, "in_flight"), number_at(group, "lag"));
}

static void name_case(const json_t *group, char *out, size_t room)
{
    text_append(out, room, "%s %s:", text_at(group, "beside"), text_at(group, "isolate"));
}

static const char *outline_of(const char *path, void (*name)(const json_t *, char *, size_t))
{
    static char outline[2048];
    json_t *results = load_json(path);
    json_t *group = NULL;
    json_t *series = NULL;
    size_t i = 0;
    size_t j = 0;
    *outline = '\0';
    json_array_foreach (json_object_get(results, "groups"), i, group) {
        name(group, outline, sizeof outline);
        json_array_foreach (json_object_get(group, "paths"), j, series) {
            APPEND(outline, " %s", text_at(series, "path"));
            assert_true(number_at(series, "frame_us") > 0);
            assert_true(json_is_true(json_object_get(json_object_get(series, "pixels"), "passed")));
        }
        APPEND(outline, "; ");
    }
    json_decref(results);
    return outline;
}

const char *bench_outline(const char *path)
{
    return outline_of(path, name_workload);
}

const char *isolation_outline(const char *path)
{
    return outline_of(path, name_case);
}
