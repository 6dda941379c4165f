// --trace: every frame's spans in the Trace Event format, which Perfetto opens.
#pragma once

#include "base/json.h"
#include "measure/captures/writer.h"

// Zeroed, it is closed. Once it is open, its writer takes the frames, and closes it.
struct trace {
    struct writer writer;
    json_t *run; // Set before the first frame, it must last until the trace is closed.

    // Only the writer's thread uses these.
    FILE *stream;
    bool has_header;
    double origin_us; // On clock_us().
    uint64_t id_count;
    double worst_error_us;
};

enum status trace_open(struct trace *trace, const char *path);
