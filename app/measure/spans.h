// A frame as spans of time, for the trace and for the report's timeline.
#pragma once

#include "measure/frame_record.h"

enum track {
    TRACK_CPU,
    TRACK_GRAPHICS,
    TRACK_CUDA,
    TRACK_IN_TRANSIT, // Between the APIs. Only here can two frames' spans overlap.
};

enum span_kind {
    SPAN_CPU,
    SPAN_WAIT,
    SPAN_RENDER,
    SPAN_POST,
    SPAN_HANDOFF,
    SPAN_PRESENT,
    SPAN_KERNEL,
    SPAN_OTHER,
    SPAN_PASS,
    SPAN_KIND_COUNT,
};

extern const char *const span_kind_names[SPAN_KIND_COUNT];

struct span {
    enum track track;
    enum span_kind kind;
    const char *name;
    struct interval time;
};

// The spans that were measured. A span comes before any that it contains.
struct spans {
    struct span all[12 + PLAN_MAX_LAUNCHES];
    int count;
};

struct spans spans_of(const struct frame_record *record);

enum track effects_track(enum path_id path);
