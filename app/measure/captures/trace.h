// --trace: every frame's spans in the Trace Event format, which Perfetto opens.
#pragma once

#include "base/json.h"
#include "measure/captures/writer.h"

// A zeroed struct is closed. After trace_open, call writer_add and writer_close on `writer`.
struct trace {
    struct writer writer;
    json_t *run; // Set this before the first frame, and keep it until the trace is closed.

    // Only the writer's thread uses these.
    FILE *stream;
    bool has_header;
    double origin_us; // On clock_us().
    uint64_t id_count;
    double worst_error_us;
};

enum status trace_open(struct trace *trace, const char *path);
