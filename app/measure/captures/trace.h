// --trace: every frame's spans in the Trace Event format, which Perfetto opens.
#pragma once

#include "base/json.h"
#include "measure/captures/writer.h"

// Zeroed, it takes frames and writes nothing.
struct trace {
    struct writer writer;
    json_t *run; // Set before the first frame, it must last until the trace is closed.
    uint64_t frame_count;

    // Only the writer's thread uses these.
    FILE *stream;
    bool has_header;
    double origin_us; // On clock_us().
    uint64_t id_count;
    double worst_error_us;
};

enum status trace_open(struct trace *trace, const char *path);

// False once a write has failed. trace_close then gives the cause.
bool trace_add(struct trace *trace, const struct frame_record *record);

// With no frames, an older file stays as it was.
enum status trace_close(struct trace *trace);
