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

enum status timings_open(struct timings *timings, const char *csv_path)
{
    TRY(output_file_open_as(&timings->csv, csv_path, "--timings", ".csv"));
    return *timings->csv.temporary
               ? output_file_open(&timings->description, timings_description_name(csv_path).text)
               : STATUS_OK;
}

void timings_describe(struct timings *timings, json_t *run)
{
    if (timings->description.stream)
        timings->run = json_incref(run);
}

static void write_header(const struct timings *timings, const struct frame_record *record)
{
    FILE *csv = timings->csv.stream;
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

enum status timings_add(struct timings *timings, const struct frame_record *record)
{
    const struct settings *conditions = &record->settings;
    const bool is_bench = record->round > 0;
    FILE *csv = timings->csv.stream;
    if (!csv)
        return STATUS_OK;
    if (timings->row_count++ == 0)
        write_header(timings, record);
    if (!is_bench) // Its cases have nothing to add up to.
        frame_record_count(record, &timings->deadlines);

    // The program and a view's thread are in the C locale, so these have decimal points.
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
                competitor_name(&conditions->sharing));
    if (timings->has_passes)
        write_cell(csv, cells[MEASURE_PASS]);
    fputc('\n', csv);
    return output_file_check(&timings->csv);
}

// Last, since it has figures for the whole run. Others may hold the description too.
static enum status save_description(struct timings *timings)
{
    json_t *run = json_copy(timings->run);
    describe_deadline_stats(&run, &timings->deadlines);
    const enum status status = json_write(timings->description.stream, run);
    json_decref(run);
    TRY(status);
    return output_file_commit(&timings->description);
}

enum status timings_close(struct timings *timings)
{
    enum status status = STATUS_OK;
    if (timings_are_open(timings) && timings->row_count > 0) {
        status = output_file_commit(&timings->csv);
        if (status == STATUS_OK && timings->description.stream)
            status = save_description(timings);
    }
    output_file_discard(&timings->csv);
    output_file_discard(&timings->description);
    json_decref(timings->run);
    *timings = (struct timings){0};
    return status;
}
