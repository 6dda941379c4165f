// Gives each finished frame to whatever was asked for: timings, a trace, and the results
// that a report and --json are made from.
#pragma once

#include "measure/captures/timings.h"
#include "measure/captures/trace.h"
#include "measure/results/results.h"

// A capture that is not wanted has NULL for its name.
struct capture_names {
    const char *timings, *trace, *report, *json;
};

struct recorder {
    struct timings timings;
    struct trace trace;
    struct output_file report, json;
    bool keeps_results;
    struct results results;
    json_t *run; // The first description.

    // Where the frames matter more than their record, a failed write ends only its own capture.
    bool outlives_captures;
    char first_loss[LINE_BYTES]; // Why a file was not saved whole, or empty. Closing keeps it.
};

// Takes a zeroed struct. Call recorder_close even if opening fails. Every file is claimed now, so
// that a bad name does not cost a run.
enum status recorder_open(struct recorder *recorder, struct capture_names names, bool is_bench);

// Call this before the first frame, and again if timings are opened later. It takes over `run`.
enum status recorder_describe(struct recorder *recorder, json_t *run);

// If a capture's write has failed, this gives a notice and closes that capture. Unless
// outlives_captures is set, it then returns STATUS_FAILED, with no failure recorded.
enum status recorder_add(struct recorder *recorder, const struct frame_record *record);

// Saves every file that it can, and tells of each that it cannot. If any was lost, now or earlier,
// it returns STATUS_FAILED, with no failure recorded.
enum status recorder_close(struct recorder *recorder);
