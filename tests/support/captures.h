// Reads what --timings, --trace and --json write.
#pragma once

#include <jansson.h>

#include "support/test.h"

json_t *load_json(const char *path);
double number_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);

// Not counting the header.
long csv_rows(const char *path);
// The mean of a CSV's column, from that row on.
double csv_mean(const char *path, const char *column, int first_row);

struct trace_counts {
    int renders, effects, kernels, presents, arrows;
    double clock_error_us;
    double shortest_wait_us; // From a signal to the effects that wait for it. It can be negative.
};

// Fails unless each track's spans nest, each arrow has both its ends, and nothing that waits comes
// before its signal by more than the error that the trace states.
struct trace_counts check_trace(const char *path);
