#include "support/captures.h"

#include "support/shell.h"

#define TRACKS 3
#define DEEPEST 8
#define HALF_A_NANOSECOND 0.0005

json_t *load_json(const char *path)
{
    json_error_t error;
    json_t *value = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    require(value, "%s:%d: %s", path, error.line, error.text);
    return value;
}

double number_at(const json_t *object, const char *key)
{
    require(json_is_number(json_object_get(object, key)), "\"%s\" is not a number", key);
    return json_number_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "\"%s\" is not a string", key);
    return text;
}

long csv_rows(const char *path)
{
    return strtol(assert_runs("wc -l < %s", path)->out, NULL, 10) - 1;
}

double csv_mean(const char *path, const char *column, int first_row)
{
    return strtod(
        assert_runs("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == \"%s\") c = i } "
                    "NR > %d && $c != \"\" { sum += $c; n++ } "
                    "END { if (!c || !n) exit 1; printf \"%%.3f\", sum / n }' %s",
                    column, first_row + 1, path)
            ->out,
        NULL);
}

struct slice {
    int track;
    double start, end;
};

static int by_start(const void *a, const void *b)
{
    const struct slice *first = a;
    const struct slice *second = b;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->end < second->end) - (first->end > second->end);
}

static void check_nesting(struct slice *slices, size_t count)
{
    double open[TRACKS][DEEPEST];
    int depths[TRACKS] = {0};
    qsort(slices, count, sizeof *slices, by_start);
    for (const struct slice *slice = slices; slice < slices + count; slice++) {
        require(slice->track >= 0 && slice->track < TRACKS, "no track %d", slice->track);
        double *ends = open[slice->track];
        int depth = depths[slice->track];
        while (depth > 0 && ends[depth - 1] < slice->start + HALF_A_NANOSECOND)
            depth--;
        require(depth < DEEPEST && (depth == 0 || slice->end < ends[depth - 1] + HALF_A_NANOSECOND),
                "on track %d, the span at %.3f overlaps another", slice->track, slice->start);
        ends[depth] = slice->end;
        depths[slice->track] = depth + 1;
    }
}

static void check_arrow(const json_t *start, const json_t *end, struct trace_counts *counts)
{
    require(start && number_at(start, "id") == number_at(end, "id"), "an arrow has no start");
    const char *label = text_at(end, "name");
    const json_t *arguments = json_object_get(end, "args");
    const double wait = number_at(end, "ts") - number_at(start, "ts");
    require(wait >= -counts->clock_error_us, "\"%s\" ends %.1f us before its signal", label, -wait);
    assert_contains(label, text_at(arguments, "owner"));
    if (json_object_get(arguments, "value"))
        assert_near(number_at(arguments, "value"), number_at(arguments, "frame") + 1, 0);
    if (!strcmp(text_at(arguments, "owner"), "CUDA"))
        counts->shortest_wait_us = fmin(counts->shortest_wait_us, wait);
    counts->arrows++;
}

struct trace_counts check_trace(const char *path)
{
    json_t *trace = load_json(path);
    const json_t *events = json_object_get(trace, "traceEvents");
    struct slice *slices = calloc(json_array_size(events) + 1, sizeof *slices);
    require(slices, "out of memory");
    struct trace_counts counts = {
        .clock_error_us = number_at(json_object_get(trace, "metadata"), "clock_error_us"),
        .shortest_wait_us = INFINITY,
    };

    size_t slice_count = 0;
    const json_t *arrow_start = NULL;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char phase = *text_at(event, "ph");
        if (phase == 's')
            arrow_start = event;
        if (phase == 'f')
            check_arrow(arrow_start, event, &counts);
        if (phase != 'X')
            continue;
        const double start = number_at(event, "ts");
        slices[slice_count++] = (struct slice){(int)number_at(event, "tid") - 1, start,
                                               start + number_at(event, "dur")};
        const char *category = text_at(event, "cat");
        counts.renders += !strcmp(category, "render");
        counts.effects += !strcmp(category, "post");
        counts.kernels += !strcmp(category, "kernel");
        counts.presents += !strcmp(category, "present");
    }
    check_nesting(slices, slice_count);
    free(slices);
    json_decref(trace);
    return counts;
}
