#include "measure/captures/recorder.h"

#include "measure/report/report.h"

static enum status refuse_collisions(const struct recorder *recorder)
{
    const struct output_file *files[] = {
        &recorder->timings.writer.file.output,
        &recorder->timings.description,
        &recorder->trace.writer.file.output,
        &recorder->report,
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
        TRY(output_file_claim(&recorder->report, names.report, "--report", ".html"));
    if (names.json)
        TRY(output_file_claim(&recorder->json, names.json, "--json", ".json"));
    return refuse_collisions(recorder);
}

enum status recorder_describe(struct recorder *recorder, json_t *run)
{
    if (!run)
        return FAIL_NO_MEMORY();
    if (timings_are_open(&recorder->timings) && !recorder->timings.run)
        recorder->timings.run = json_incref(run);
    if (recorder->run)
        json_decref(run);
    else
        recorder->run = recorder->trace.run = run;
    return STATUS_OK;
}

// Tells of a file that could not be saved.
static void note_if_lost(struct recorder *recorder, enum status status)
{
    if (status == STATUS_OK)
        return;
    const char *cause = failure_take();
    if (!*recorder->first_loss)
        snprintf(recorder->first_loss, sizeof recorder->first_loss, "%s", cause);
    notice("%s", cause);
}

enum status recorder_add(struct recorder *recorder, const struct frame_record *record)
{
    struct writer *trace = &recorder->trace.writer;
    if (!writer_add(&recorder->timings.writer, record))
        note_if_lost(recorder, timings_close(&recorder->timings));
    if (trace->is_open && trace->frame_count == 0 && isnan(record->timeline.render.start))
        notice("the trace has no graphics track, as the driver cannot relate its clock to the "
               "host's");
    if (!writer_add(trace, record))
        note_if_lost(recorder, writer_close(trace));
    if (recorder->keeps_results)
        TRY(results_add(&recorder->results, record));
    return *recorder->first_loss && !recorder->outlives_captures ? STATUS_FAILED : STATUS_OK;
}

typedef enum status (*results_writer)(FILE *stream, const struct results *results, json_t *run);

static enum status save_results(const struct recorder *recorder, struct output_file *file,
                                results_writer write)
{
    if (!output_file_is_claimed(file) || results_are_empty(&recorder->results))
        return STATUS_OK;
    TRY(output_file_begin(file));
    TRY(write(file->stream, &recorder->results, recorder->run));
    return output_file_commit(file);
}

// The timings and the trace close last, as a pipe that nobody reads would hold up the other files.
enum status recorder_close(struct recorder *recorder)
{
    note_if_lost(recorder, save_results(recorder, &recorder->report, report_write));
    note_if_lost(recorder, save_results(recorder, &recorder->json, results_write_json));
    output_file_discard(&recorder->report);
    output_file_discard(&recorder->json);
    note_if_lost(recorder, timings_close(&recorder->timings));
    note_if_lost(recorder, writer_close(&recorder->trace.writer));
    results_free(&recorder->results);
    json_decref(recorder->run);
    recorder->run = NULL;
    return *recorder->first_loss ? STATUS_FAILED : STATUS_OK;
}
