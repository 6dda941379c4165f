// Reads the rows of a timings CSV, as any release wrote it. Columns are found by their names.
#pragma once

#include <stdio.h>

#include "measure/frame_record.h"

// Where the file lacks a column, its field is 0, or NAN for a time.
struct row {
    uint64_t frame;
    unsigned long line;
    enum path_id path;
    struct extent size;
    double start_us, times[MEASURE_COUNT];

    enum workload workload;
    uint32_t in_flight, lag, round;

    enum policy policy;
    uint32_t green_sms;
    enum competitor beside;
};

struct rows {
    struct row *all; // In the order of their frames, each of which is there once.
    size_t count;
    bool is_bench, has_sharing;
};

// It fails if there are no rows. Free out->all, even then.
enum status rows_read(FILE *stream, struct rows *out);
