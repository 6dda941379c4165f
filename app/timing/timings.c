#include "timing/timings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "files/names.h"

enum status timings_open(struct timings *timings, const char *csv_path)
{
    TRY(output_file_open(&timings->csv, csv_path));
    if (!*timings->csv.temporary)
        return STATUS_OK;

    // Otherwise `--timings photo.jpg`, with the CSV's name forgotten, would replace the photo.
    if (!has_extension(csv_path, ".csv"))
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: the name for --timings must end in .csv",
                    csv_path);
    const size_t stem = strlen(csv_path) - strlen(".csv");
    char path[PATH_MAX + 1];
    snprintf(path, sizeof path, "%.*s.run.json", (int)stem, csv_path);
    return output_file_open(&timings->description, path);
}

enum status timings_add(struct timings *timings, const struct timings_row *row)
{
    FILE *csv = timings->csv.stream;
    if (!csv)
        return STATUS_OK;
    if (timings->row_count++ == 0)
        fputs("frame,path,width,height,start_us,frame_us,cpu_us,render_us,post_us,handoff_us,"
              "present_us,latency_us\n",
              csv);

    const struct stage_times *times = &row->times;
    const double cells[] = {
        row->started_at - row->run_started_at,
        times->since_previous,
        row->cpu_us,
        times->render,
        times->post,
        handoff_time(times),
        times->present,
        times->completed_at - row->started_at,
    };
    fprintf(csv, "%" PRIu64 ",%s,%u,%u", row->frame->number, row->path, row->frame->size.width,
            row->frame->size.height);
    // The program never leaves the C locale, so these have decimal points.
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        if (isnan(cells[i]))
            fputc(',', csv);
        else
            fprintf(csv, ",%.2f", cells[i]);
    }
    fputc('\n', csv);
    return output_file_check(&timings->csv);
}

enum status timings_close(struct timings *timings)
{
    enum status status = STATUS_OK;
    if (timings->row_count > 0) {
        status = output_file_commit(&timings->csv);
        if (status == STATUS_OK && timings->description.stream)
            status = output_file_commit(&timings->description);
    }
    output_file_discard(&timings->csv);
    output_file_discard(&timings->description);
    *timings = (struct timings){0};
    return status;
}
