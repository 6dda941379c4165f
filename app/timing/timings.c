#include "timing/timings.h"

#include <inttypes.h>
#include <string.h>

enum status timings_open(struct timings *timings, const char *csv_path)
{
    TRY(output_file_open_as(&timings->csv, csv_path, "--timings", ".csv"));
    if (!*timings->csv.temporary)
        return STATUS_OK;

    const size_t stem = strlen(csv_path) - strlen(".csv");
    char path[PATH_MAX + 1];
    snprintf(path, sizeof path, "%.*s.run.json", (int)stem, csv_path);
    return output_file_open(&timings->description, path);
}

enum status timings_describe(struct timings *timings, const json_t *run)
{
    FILE *stream = timings->description.stream;
    return stream ? json_write(stream, run) : STATUS_OK;
}

static void write_header(FILE *csv, bool is_bench)
{
    fputs("frame,path,width,height,start_us", csv);
    for (int i = 0; i <= MEASURE_LATENCY; i++)
        fprintf(csv, ",%s_us", measure_names[i]);
    fputs(is_bench ? ",workload,in_flight,lag,round\n" : "\n", csv);
}

enum status timings_add(struct timings *timings, const struct frame_record *record,
                        double run_started_at)
{
    const struct conditions *conditions = &record->conditions;
    const bool is_bench = record->round > 0;
    FILE *csv = timings->csv.stream;
    if (!csv)
        return STATUS_OK;
    if (timings->row_count++ == 0)
        write_header(csv, is_bench);

    // The program never leaves the C locale, so these have decimal points.
    double cells[MEASURE_COUNT];
    frame_record_measure(record, cells);
    fprintf(csv, "%" PRIu64 ",%s,%u,%u,%.2f", record->number, path_names[record->path],
            conditions->size.width, conditions->size.height, record->make.start - run_started_at);
    for (int i = 0; i <= MEASURE_LATENCY; i++) {
        if (isnan(cells[i]))
            fputc(',', csv);
        else
            fprintf(csv, ",%.2f", cells[i]);
    }
    if (is_bench)
        fprintf(csv, ",%s,%u,%u,%u", workload_names[conditions_workload(conditions)],
                conditions->in_flight, record->lag, record->round);
    fputc('\n', csv);
    return output_file_check(&timings->csv);
}

enum status timings_close(struct timings *timings)
{
    enum status status = STATUS_OK;
    if (timings_are_open(timings) && timings->row_count > 0) {
        status = output_file_commit(&timings->csv);
        if (status == STATUS_OK && timings->description.stream)
            status = output_file_commit(&timings->description);
    }
    output_file_discard(&timings->csv);
    output_file_discard(&timings->description);
    *timings = (struct timings){0};
    return status;
}
