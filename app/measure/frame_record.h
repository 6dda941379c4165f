// All that is known about a finished frame's timing. Every capture is made from these.
#pragma once

#include "base/times.h"
#include "measure/conditions.h"
#include "measure/deadline.h"

struct frame_record {
    uint64_t number;
    uint64_t value; // The frame's value on the timeline semaphores.
    uint32_t slot;
    uint32_t lag;   // The path's own, which may be more than was asked for.
    uint32_t round; // The benchmark's, from 1. Otherwise 0.
    struct settings settings;
    double run_started_at; // The first frame's start.
    // The time since the previous frame is not the path's pace: it includes a start, switch or
    // resize, or the frame was shown late, in a drain, with no new frame made in between.
    bool is_off_pace;

    struct frame_deadline deadline;
    uint32_t green_sms;               // The SMs that the driver granted.
    struct interval make, show, wait; // The CPU in each of the path's calls, on clock_us().
    double overlay_cpu_us;
    struct stage_times times;
    struct timeline timeline;
};

// In the order of the CSV's columns. The CSV has no wait, and has the pass last, if at all.
enum measure {
    MEASURE_FRAME,
    MEASURE_CPU,
    MEASURE_RENDER,
    MEASURE_POST,
    MEASURE_HANDOFF,
    MEASURE_PRESENT,
    MEASURE_LATENCY,
    MEASURE_WAIT,
    MEASURE_PASS,
    MEASURE_COUNT,
};

// "frame", "cpu" and so on.
extern const char *const measure_names[MEASURE_COUNT];

// On clock_us(): when the frame was due, or with no --fps, when the CPU began it.
double frame_record_start(const struct frame_record *record);

void frame_record_count(const struct frame_record *record, struct deadline_stats *sum);

// Microseconds, or NAN.
void frame_record_measure(const struct frame_record *record, double out[MEASURE_COUNT]);
