#include "measure/spans.h"

const char *const span_kind_names[SPAN_KIND_COUNT] = {
    "cpu", "wait", "render", "post", "handoff", "present", "kernel", "other", "pass"};

enum track effects_track(enum path_id path)
{
    if (path == PATH_INLINE || path == PATH_SHADER)
        return TRACK_GRAPHICS;
    return path == PATH_CPU ? TRACK_CPU : TRACK_CUDA;
}

// The comparison also leaves out a span with an end that is NAN.
static void add(struct spans *spans, enum track track, enum span_kind kind, const char *name,
                struct interval time)
{
    if (time.end >= time.start)
        spans->all[spans->count++] = (struct span){track, kind, name, time};
}

struct spans spans_of(const struct frame_record *record)
{
    const struct timeline *at = &record->timeline;
    const enum track effects = effects_track(record->settings.path);
    struct spans spans = {0};

    add(&spans, TRACK_CPU, SPAN_CPU, "make frame", record->make);
    add(&spans, TRACK_CPU, SPAN_CPU, "show frame", record->show);
    add(&spans, TRACK_CPU, SPAN_WAIT, "wait for frame", record->wait);

    add(&spans, TRACK_GRAPHICS, SPAN_RENDER, "render", at->render);
    add(&spans, TRACK_GRAPHICS, SPAN_OTHER,
        record->settings.path == PATH_VULKAN ? "release" : "download",
        (struct interval){at->render.end, at->released_at});
    const double work_start = at->post.start - fmax(record->times.pass, 0);
    add(&spans, effects, SPAN_PASS, "pass",
        (struct interval){at->post.start - record->times.pass, at->post.start});
    add(&spans, effects, SPAN_POST, "effects", at->post);
    for (int i = 0; i < at->kernel_count; i++)
        add(&spans, effects, SPAN_KERNEL, at->kernels[i].name,
            (struct interval){i == 0 ? at->post.start : at->kernels[i - 1].end,
                              at->kernels[i].end});
    if (at->handed_back_at < at->present.start)
        add(&spans, TRACK_GRAPHICS, SPAN_OTHER, "HUD, and wait for the display",
            (struct interval){at->handed_back_at, at->present.start});
    add(&spans, TRACK_GRAPHICS, SPAN_PRESENT, "present", at->present);

    if (effects != TRACK_GRAPHICS) {
        add(&spans, TRACK_IN_TRANSIT, SPAN_HANDOFF, "hand-off to the effects",
            (struct interval){at->render.end, work_start});
        add(&spans, TRACK_IN_TRANSIT, SPAN_HANDOFF, "hand-off back",
            (struct interval){at->post.end, at->handed_back_at});
    }
    return spans;
}
