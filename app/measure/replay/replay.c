#include "measure/replay/replay.h"

#include <errno.h>
#include <stdlib.h>

#include "base/frame.h"
#include "base/text.h"
#include "base/utf8.h"
#include "measure/captures/timings.h"
#include "measure/replay/rows.h"
#include "measure/run_description.h"
#include "scene/picture.h"

// The description ---------------------------------------------------------------------------------

static enum status parse_description(FILE *stream, json_t **out)
{
    char start[sizeof UTF8_MARK] = "";
    const bool has_mark = fgets(start, sizeof start, stream) && !strcmp(start, UTF8_MARK);
    if (!has_mark && fseek(stream, 0, SEEK_SET) != 0)
        return FAIL(STATUS_BAD_INPUT, "%s", strerror(errno));
    json_error_t error;
    errno = 0;
    *out = json_loadf(stream, 0, &error);
    if (errno == ENOMEM) // Jansson may blame the text, or return only a part of it.
        return FAIL_NO_MEMORY();
    if (!*out)
        return FAIL(STATUS_BAD_INPUT, "line %d is not valid JSON (%s): mend the file, or remove it",
                    error.line, error.text);
    return json_integer_value(json_object_get(*out, "format")) == DESCRIPTION_FORMAT
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT, "it is not a run's description in format %d",
                      DESCRIPTION_FORMAT);
}

static enum status read_description(const char *csv_name, json_t **out)
{
    const struct file_name name = timings_description_name(csv_name);
    FILE *stream = os_open(name.text, false);
    if (!stream && errno != ENOENT)
        return FAIL(STATUS_BAD_INPUT, "cannot read %s: %s", name.text, strerror(errno));
    if (!stream) {
        notice("%s has no .run.json beside it, so the report lacks the machine and the options",
               csv_name);
        *out = json_null();
        return STATUS_OK;
    }
    const enum status status = parse_description(stream, out);
    fclose(stream);
    return status == STATUS_OK ? STATUS_OK : FAIL_WITHIN(status, "cannot read %s", name.text);
}

// Returns 0 unless the key has a number above 0 and at most `most`.
static double number_in(const json_t *object, const char *key, double most)
{
    const double number = json_number_value(json_object_get(object, key));
    return number > 0 && number <= most ? number : 0;
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && !strcmp(value, text);
}

// A description from an older release has no key for an effect that was added later.
static bool has_effects(const json_t *options)
{
    static const char *const keys[] = {"kernel", "blur", "exposure", "bloom", "tonemap", "lut"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(options, keys[i]);
        if (json_is_string(value) ? !has_text(options, keys[i], "none")
                                  : json_number_value(value) != 0)
            return true;
    }
    return json_is_number(json_object_get(options, "sharpen"));
}

// Conditions --------------------------------------------------------------------------------------

// The reverse of conditions_workload.
static void set_workload(struct settings *settings, enum workload workload)
{
    static const struct picture any_picture;
    settings->picture = workload == WORKLOAD_SCENE ? NULL : &any_picture;
    settings->picture_number = settings->picture != NULL;
    settings->effects = workload == WORKLOAD_PLAIN ? plain_effects : default_effects;
    settings->effects.load_steps = workload == WORKLOAD_HEAVY;
    settings->pass.on_cuda = workload >= WORKLOAD_PASS;
    settings->pass.rows = workload == WORKLOAD_POINTER;
}

// Every run records --vsync, but it means nothing with no screen. An offscreen run had a browser
// for its screen if it saved no picture and was no benchmark. A view's window is taken to have had
// vsync, as it does by default.
static bool had_vsync(const json_t *run, bool is_bench)
{
    const json_t *options = json_object_get(run, "options");
    const json_t *vsync = json_object_get(options, "vsync");
    if (has_text(run, "presenter", "offscreen"))
        return json_is_true(vsync) && json_is_null(json_object_get(options, "output")) && !is_bench;
    return vsync ? json_is_true(vsync) : json_is_string(json_object_get(run, "presenter"));
}

// The settings that the description gives for every frame. A view's description has no options.
static struct settings described_settings(const json_t *run, bool is_bench)
{
    const json_t *options = json_object_get(run, "options");
    struct settings settings = {
        .in_flight = (uint32_t)number_in(options, "in_flight", MAX_SLOTS),
        .lag = (uint32_t)number_in(options, "lag", MAX_SLOTS),
        .sharing.fps = (float)number_in(options, "fps", 1e6),
        .vsync = had_vsync(run, is_bench),
    };
    set_workload(&settings, !json_is_string(json_object_get(options, "image")) ? WORKLOAD_SCENE
                            : has_effects(options)                             ? WORKLOAD_EFFECTS
                                                                               : WORKLOAD_PLAIN);
    return settings;
}

static struct settings settings_of(const struct row *row, struct settings settings)
{
    static const atomic_ullong any_neighbour;
    settings.path = row->path;
    settings.size = row->size;
    settings.sharing.policy = row->policy;
    settings.sharing.green_sms = row->green_sms;
    settings.sharing.background_us = row->beside != COMPETITOR_NOTHING;
    settings.sharing.neighbours_waves = row->beside == COMPETITOR_PROCESS ? &any_neighbour : NULL;
    if (row->round > 0) {
        set_workload(&settings, row->workload);
        settings.in_flight = row->in_flight;
    } else if (!isnan(row->times[MEASURE_PASS])) {
        set_workload(&settings, WORKLOAD_PASS);
    }
    return settings;
}

// Frames ------------------------------------------------------------------------------------------

static bool are_alike(const struct row *a, const struct row *b, const struct settings *described)
{
    const struct settings first = settings_of(a, *described);
    const struct settings second = settings_of(b, *described);
    return settings_are_comparable(&first, &second);
}

// A stretch is the rows from one start, switch or resize to the next. In a benchmark it is a turn.
static const struct row *end_of_stretch(const struct row *first, const struct row *end,
                                        const struct settings *described)
{
    const struct row *row = first + 1;
    while (row < end && row->path == first->path && row->round == first->round &&
           row->lag == first->lag && are_alike(row, first, described))
        row++;
    return row;
}

// A comparison ends where one of its paths begins its rounds again. A benchmark's rows have each
// path's own lag, which may be more than was asked for, so the group's lag is the least of them.
static const struct row *end_of_comparison(const struct row *first, const struct row *end,
                                           struct settings *described)
{
    uint32_t rounds[PATH_ID_COUNT] = {0};
    uint32_t lag = first->lag;
    const struct row *row = first;
    for (; row < end && row->round > rounds[row->path] && are_alike(row, first, described);
         row = end_of_stretch(row, end, described)) {
        rounds[row->path] = row->round;
        lag = row->lag < lag ? row->lag : lag;
    }
    described->lag = lag;
    return row;
}

// The reverse of frame_record_measure. The CSV has durations, but not their places on the clock.
static struct frame_record record_of(const struct row *row, const struct settings *described)
{
    const double *times = row->times;
    struct frame_record record = {
        .number = row->frame,
        .lag = row->round > 0 ? row->lag : described->lag,
        .round = row->round,
        .settings = settings_of(row, *described),
        .green_sms = row->green_sms,
        .make = {0, times[MEASURE_CPU]},
        .wait = {NAN, NAN},
        .times = {.since_previous = times[MEASURE_FRAME],
                  .render = times[MEASURE_RENDER],
                  .post = times[MEASURE_POST],
                  .present = times[MEASURE_PRESENT],
                  .render_to_present =
                      times[MEASURE_HANDOFF] + times[MEASURE_POST] + fmax(times[MEASURE_PASS], 0),
                  .pass = times[MEASURE_PASS]},
        .timeline = UNMEASURED_TIMELINE,
        .deadline.period_us = described->sharing.fps > 0 ? 1e6 / described->sharing.fps : 0,
    };
    record.timeline.present.end = times[MEASURE_LATENCY];
    return record;
}

// With --fps, a row starts when its frame was due, so a gap of several periods is turns lost.
static uint64_t turns_lost_before(const struct row *row, double period_us)
{
    const double periods = round((row->start_us - row[-1].start_us) / period_us);
    const double frames = (double)(row->frame - row[-1].frame);
    return period_us > 0 && periods > frames ? (uint64_t)(periods - frames) : 0;
}

// As in a run, a stretch's first frame and those that its lag flushes are off pace. A benchmark
// has left them out of its CSV.
static enum status add_stretch(struct results *results, const struct row *first,
                               const struct row *end, const struct settings *described)
{
    for (const struct row *row = first; row < end; row++) {
        struct frame_record record = record_of(row, described);
        record.is_off_pace = row->round == 0 && (row == first || end - row <= record.lag);
        if (row > first)
            record.deadline.turns_lost = turns_lost_before(row, record.deadline.period_us);
        TRY(results_add(results, &record));
    }
    return STATUS_OK;
}

static enum status add_rows(struct results *results, const struct rows *rows, const json_t *run)
{
    struct settings described = described_settings(run, rows->is_bench);
    const struct row *end = rows->all + rows->count;
    const struct row *comparison_end = rows->is_bench ? rows->all : end;
    results->is_replayed = true;
    results->most_groups = rows->is_bench ? 0 : MOST_GROUPS_IN_A_RUN;
    results->compares_policies =
        rows->is_bench && rows->has_sharing && rows->all->path < PATH_COUNT;
    for (const struct row *row = rows->all, *next = NULL; row < end; row = next) {
        if (row == comparison_end)
            comparison_end = end_of_comparison(row, end, &described);
        next = end_of_stretch(row, end, &described);
        TRY(add_stretch(results, row, next, &described));
    }
    return STATUS_OK;
}

enum status replay_timings(const char *csv_name, struct results *results, json_t **run)
{
    FILE *stream = open_input(csv_name);
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "cannot read %s: %s", csv_name, strerror(errno));
    struct rows rows;
    enum status status = rows_read(stream, &rows);
    fclose(stream);
    status = status == STATUS_OK ? read_description(csv_name, run)
                                 : FAIL_WITHIN(status, "cannot read %s", csv_name);
    if (status == STATUS_OK)
        status = add_rows(results, &rows, *run);
    free(rows.all);
    return status;
}
