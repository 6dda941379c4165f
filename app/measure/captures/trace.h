// --trace: every frame's spans in the Trace Event format, which Perfetto opens. They are written as
// the frames finish, so a long run takes no more memory than a short one.
#pragma once

#include "base/json.h"
#include "base/output_file.h"
#include "measure/frame_record.h"

// Zeroed, it takes frames and writes nothing.
struct trace {
    struct output_file file;
    double origin_us; // On clock_us().
    uint64_t frame_count, id_count;
    double worst_error_us;
};

enum status trace_open(struct trace *trace, const char *path);
enum status trace_add(struct trace *trace, const struct frame_record *record);

// With no frames, an older file stays as it was.
enum status trace_close(struct trace *trace, json_t *run);
