// --timings: one CSV row a frame, and beside it a description of the run.
#pragma once

#include "base/json.h"
#include "base/names.h"
#include "base/output_file.h"
#include "measure/frame_record.h"

// Zeroed, it takes rows and writes nothing.
struct timings {
    struct output_file csv;
    struct output_file description; // Not open if the CSV goes to a device or pipe.
    json_t *run;
    bool has_passes; // Set before the first row, it adds a column.
    uint64_t row_count;
    struct deadline_stats deadlines;
};

// Empty unless the path ends in .csv.
struct file_name timings_description_name(const char *csv_path);

enum status timings_open(struct timings *timings, const char *csv_path);
void timings_describe(struct timings *timings, json_t *run);
enum status timings_add(struct timings *timings, const struct frame_record *record);

static inline bool timings_are_open(const struct timings *timings)
{
    return timings->csv.stream != NULL;
}

// Keeps what was measured, even by a run that failed. With no rows, older files stay as they were.
enum status timings_close(struct timings *timings);
