#include "measure/frame_record.h"

const char *const measure_names[MEASURE_COUNT] = {"frame",   "cpu",     "render", "post", "handoff",
                                                  "present", "latency", "wait",   "pass"};

static double length(struct interval interval)
{
    return interval.end - interval.start;
}

double frame_record_start(const struct frame_record *record)
{
    return record->deadline.period_us > 0 ? record->deadline.due_at : record->make.start;
}

static double latency_of(const struct frame_record *record)
{
    return record->timeline.present.end - frame_record_start(record);
}

void frame_record_count(const struct frame_record *record, struct deadline_stats *sum)
{
    deadline_stats_add(sum, &record->deadline, latency_of(record));
}

void frame_record_measure(const struct frame_record *record, double out[MEASURE_COUNT])
{
    out[MEASURE_FRAME] = record->times.since_previous;
    out[MEASURE_CPU] = length(record->make) + length(record->show) - record->overlay_cpu_us;
    out[MEASURE_RENDER] = record->times.render;
    out[MEASURE_POST] = record->times.post;
    out[MEASURE_HANDOFF] = handoff_time(&record->times);
    out[MEASURE_PRESENT] = record->times.present;
    out[MEASURE_LATENCY] = latency_of(record);
    out[MEASURE_WAIT] = length(record->wait);
    out[MEASURE_PASS] = record->times.pass;
}
