#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for a recursive mutex's initialiser.
#include "measure/captures/recorder.h"

#include <pthread.h>

#include "measure/report/report.h"
#include "measure/results/results_json.h"

// Dragging a window's edge makes a new group with every frame.
#define MOST_GROUPS_IN_A_RUN 12

// A crash on any thread closes the recorder. If that thread holds the lock already, it goes on.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static enum status refuse_collisions(const struct recorder *recorder)
{
    const struct output_file *files[] = {
        &recorder->timings.csv, &recorder->timings.description,
        &recorder->trace.file,  &recorder->report,
        &recorder->json,
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t j = 0; j < i; j++) {
            if (output_files_collide(files[i], files[j]))
                return FAIL(STATUS_BAD_INPUT, "two of this run's files would both be %s",
                            files[i]->name);
        }
    }
    return STATUS_OK;
}

enum status recorder_open(struct recorder *recorder, struct capture_names names, bool is_bench)
{
    recorder->keeps_results = names.report || names.json || is_bench;
    recorder->results.most_groups = is_bench ? 0 : MOST_GROUPS_IN_A_RUN;
    if (names.timings)
        TRY(timings_open(&recorder->timings, names.timings));
    if (names.trace)
        TRY(trace_open(&recorder->trace, names.trace));
    if (names.report)
        TRY(output_file_open_as(&recorder->report, names.report, "--report", ".html"));
    if (names.json)
        TRY(output_file_open_as(&recorder->json, names.json, "--json", ".json"));
    return refuse_collisions(recorder);
}

enum status recorder_describe(struct recorder *recorder, json_t *run)
{
    if (!run)
        return FAIL_NO_MEMORY();
    timings_describe(&recorder->timings, run);
    if (recorder->run)
        json_decref(run);
    else
        recorder->run = run;
    return STATUS_OK;
}

enum status recorder_add(struct recorder *recorder, const struct frame_record *record)
{
    pthread_mutex_lock(&lock);
    enum status status = timings_add(&recorder->timings, record);
    if (status == STATUS_OK)
        status = trace_add(&recorder->trace, record);
    if (status == STATUS_OK && recorder->keeps_results)
        status = results_add(&recorder->results, record);
    pthread_mutex_unlock(&lock);
    return status;
}

typedef enum status (*results_writer)(FILE *stream, const struct results *results, json_t *run);

static enum status save_results(const struct recorder *recorder, struct output_file *file,
                                results_writer write)
{
    enum status status = STATUS_OK;
    if (file->stream && !results_are_empty(&recorder->results)) {
        status = write(file->stream, &recorder->results, recorder->run);
        if (status == STATUS_OK)
            status = output_file_commit(file);
    }
    output_file_discard(file);
    return status;
}

static bool is_saved(enum status status)
{
    if (status != STATUS_OK)
        notice("%s", failure_take());
    return status == STATUS_OK;
}

// The two that stream come last, as a pipe that nobody reads would hold up the rest.
enum status recorder_close(struct recorder *recorder)
{
    pthread_mutex_lock(&lock);
    bool are_saved = is_saved(save_results(recorder, &recorder->report, report_write));
    are_saved &= is_saved(save_results(recorder, &recorder->json, results_write_json));
    are_saved &= is_saved(timings_close(&recorder->timings));
    are_saved &= is_saved(trace_close(&recorder->trace, recorder->run));
    results_free(&recorder->results);
    json_decref(recorder->run);
    recorder->run = NULL;
    pthread_mutex_unlock(&lock);
    return are_saved ? STATUS_OK : STATUS_FAILED;
}
