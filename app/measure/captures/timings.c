#include "measure/captures/timings.h"

#include <inttypes.h>

#include "base/text.h"
#include "measure/run_description.h"

struct file_name timings_description_name(const char *csv_path)
{
    struct file_name name = {0};
    if (has_extension(csv_path, ".csv"))
        APPEND(name.text, "%.*s.run.json", (int)(strlen(csv_path) - strlen(".csv")), csv_path);
    return name;
}

static void write_header(const struct timings *timings, FILE *csv,
                         const struct frame_record *record)
{
    fputs("frame,path,width,height,start_us", csv);
    for (int i = 0; i <= MEASURE_LATENCY; i++)
        fprintf(csv, ",%s_us", measure_names[i]);
    if (record->round > 0)
        fputs(",workload,in_flight,lag,round", csv);
    if (sharing_has_schedule(&record->settings.sharing))
        fputs(",isolate,beside", csv);
    if (timings->has_passes)
        fputs(",pass_us", csv);
    fputc('\n', csv);
}

static void write_cell(FILE *csv, double microseconds)
{
    if (isnan(microseconds))
        fputc(',', csv);
    else
        fprintf(csv, ",%.2f", microseconds);
}

static void write_row(void *context, FILE *csv, const struct frame_record *record)
{
    struct timings *timings = context;
    const struct settings *conditions = &record->settings;
    const bool is_bench = record->round > 0;
    if (!timings->has_header)
        write_header(timings, csv, record);
    timings->has_header = true;
    if (!is_bench) // A total over a benchmark's different cases would mean nothing.
        frame_record_count(record, &timings->deadlines);

    double cells[MEASURE_COUNT];
    frame_record_measure(record, cells);
    fprintf(csv, "%" PRIu64 ",%s,%u,%u,%.2f", record->number, path_names[record->settings.path],
            conditions->size.width, conditions->size.height,
            frame_record_start(record) - record->run_started_at);
    for (int i = 0; i <= MEASURE_LATENCY; i++)
        write_cell(csv, cells[i]);
    if (is_bench)
        fprintf(csv, ",%s,%u,%u,%u", workload_names[conditions_workload(conditions)],
                conditions->in_flight, record->lag, record->round);
    if (sharing_has_schedule(&conditions->sharing))
        fprintf(csv, ",%s,%s", policy_text(&conditions->sharing).text,
                competitor_names[competitor_of(&conditions->sharing)]);
    if (timings->has_passes)
        write_cell(csv, cells[MEASURE_PASS]);
    fputc('\n', csv);
}

// The description has figures for all of the rows so far, so it is replaced whenever they change.
static enum status save_description(void *context)
{
    struct timings *timings = context;
    struct output_file *file = &timings->description;
    const bool is_current = timings->deadlines.turns == timings->described_deadlines.turns &&
                            timings->deadlines.waves_us == timings->described_deadlines.waves_us;
    if (!output_file_is_claimed(file) || (file->is_ordinary && file->stream && is_current))
        return STATUS_OK;
    timings->described_deadlines = timings->deadlines;
    TRY(output_file_begin(file));
    if (setvbuf(file->stream, NULL, _IONBF, 0) != 0) // A forked child would write a buffer again.
        return output_file_failure(file);

    json_t *run = json_copy(timings->run); // The original is shared, so it must not change.
    describe_deadline_stats(&run, &timings->deadlines);
    const enum status status = json_write(file->stream, run);
    json_decref(run);
    TRY(status);
    return file->is_ordinary ? output_file_publish(file) : output_file_commit(file);
}

enum status timings_open(struct timings *timings, const char *csv_path)
{
    static const struct capture_format format = {"--timings", ".csv", write_row,
                                                 .on_written = save_description};
    TRY(writer_open(&timings->writer, csv_path, &format, timings));
    return timings->writer.file.output.is_ordinary
               ? output_file_claim(&timings->description, timings_description_name(csv_path).text,
                                   "--timings", ".json")
               : STATUS_OK;
}

enum status timings_close(struct timings *timings)
{
    enum status status = writer_close(&timings->writer);
    if (status == STATUS_OK && timings->has_header && timings->description.stream)
        status = output_file_commit(&timings->description);
    output_file_discard(&timings->description);
    json_decref(timings->run);
    *timings = (struct timings){0};
    return status;
}
