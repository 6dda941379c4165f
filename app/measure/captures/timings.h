// --timings: one CSV row a frame, and beside it a description of the run.
#pragma once

#include "base/json.h"
#include "base/names.h"
#include "measure/captures/writer.h"

// A zeroed struct is closed. To add a row, give the frame to `writer`.
struct timings {
    struct writer writer;

    // Set before the first row.
    struct output_file description; // Not claimed if the CSV goes to a device or pipe.
    json_t *run;
    bool has_passes; // Adds the pass_us column.

    // Only the writer's thread uses these.
    bool has_header;
    struct deadline_stats deadlines, described_deadlines;
};

// Empty unless the path ends in .csv.
struct file_name timings_description_name(const char *csv_path);

enum status timings_open(struct timings *timings, const char *csv_path);

static inline bool timings_are_open(const struct timings *timings)
{
    return timings->writer.is_open;
}

// With no rows, older files stay as they were.
enum status timings_close(struct timings *timings);
