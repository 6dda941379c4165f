#include "measure/captures/trace.h"

#include <inttypes.h>

#include "base/text.h"
#include "measure/spans.h"

#define FORMAT_VERSION 1

// A viewer ties an arrow to the span that it touches, so each end is set this far inside its span.
#define ARROW_INSET_US 0.002

static const char *const track_names[] = {
    [TRACK_CPU] = "CPU",
    [TRACK_GRAPHICS] = "Graphics queue",
    [TRACK_CUDA] = "CUDA stream",
};

// How a frame gets to the effects and back. A timeline's name is followed by its value.
static const struct route {
    struct step {
        const char *means, *new_owner;
        bool is_timeline;
    } there, back;
} routes[PATH_ID_COUNT] = {
    [PATH_VULKAN] = {{"rendered", "CUDA", true}, {"processed", "Vulkan", true}},
    [PATH_GL] = {{"map", "CUDA", false}, {"unmap", "OpenGL", false}},
    [PATH_COPY] = {{"rendered", "CUDA", true}, {"copy", "Vulkan", false}},
    [PATH_CPU] = {{"rendered", "CPU", true}, {"copy", "Vulkan", false}},
};

struct place {
    enum track track;
    double at;
};

// Each event is a line that ends in a comma. The last event has none, so write_ending writes it.
static void write_header(FILE *stream)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Baton\"}},\n",
          stream);
    for (size_t track = 0; track < COUNT_OF(track_names); track++)
        fprintf(stream,
                "{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\","
                "\"args\":{\"name\":\"%s\"}},\n",
                track + 1, track_names[track]);
}

// In whole nanoseconds, so that spans which meet still do once they are printed.
static double trace_time(const struct trace *trace, double at)
{
    return round((at - trace->origin_us) * 1e3) / 1e3;
}

// Leaves the event open. Every name is the program's own, so none needs escaping.
static void begin_event(const struct trace *trace, char phase, const char *category,
                        const char *name, struct place place)
{
    const enum track track = place.track == TRACK_IN_TRANSIT ? TRACK_CPU : place.track;
    fprintf(trace->stream,
            "{\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%.3f", phase,
            track + 1, category, name, trace_time(trace, place.at));
}

static void write_span(struct trace *trace, const struct span *span,
                       const struct frame_record *record)
{
    FILE *stream = trace->stream;
    const char *category = span_kind_names[span->kind];
    const bool can_overlap = span->track == TRACK_IN_TRANSIT;
    begin_event(trace, can_overlap ? 'b' : 'X', category, span->name,
                (struct place){span->track, span->time.start});
    if (can_overlap)
        fprintf(stream, ",\"id2\":{\"local\":\"%" PRIu64 "\"}", ++trace->id_count);
    else
        fprintf(stream, ",\"dur\":%.3f",
                trace_time(trace, span->time.end) - trace_time(trace, span->time.start));
    fprintf(stream, ",\"args\":{\"frame\":%" PRIu64 ",\"slot\":%u,\"path\":\"%s\"}},\n",
            record->number, record->slot, path_names[record->settings.path]);
    if (can_overlap) {
        begin_event(trace, 'e', category, span->name, (struct place){span->track, span->time.end});
        fprintf(stream, ",\"id2\":{\"local\":\"%" PRIu64 "\"}},\n", trace->id_count);
    }
}

// Viewers show little of an arrow's own name, so the label is also a marker at each end.
static void write_arrow(struct trace *trace, const struct frame_record *record, struct step step,
                        struct place signal, struct place wait)
{
    if (!step.means || isnan(signal.at) || isnan(wait.at))
        return;
    struct phrase label = phrase("%s", step.means);
    struct phrase arguments =
        phrase("\"frame\":%" PRIu64 ",\"owner\":\"%s\"", record->number, step.new_owner);
    if (step.is_timeline) {
        APPEND(label.text, " = %" PRIu64, record->value);
        APPEND(arguments.text, ",\"timeline\":\"%s\",\"value\":%" PRIu64, step.means,
               record->value);
    }
    APPEND(label.text, ", to %s", step.new_owner);

    trace->id_count++;
    for (int is_wait = 0; is_wait <= 1; is_wait++) {
        const struct place place = is_wait ? wait : signal;
        begin_event(trace, 'X', is_wait ? "waited" : "signal", label.text, place);
        fprintf(trace->stream, ",\"dur\":0.001,\"args\":{%s}},\n", arguments.text);
        begin_event(trace, is_wait ? 'f' : 's', "flow", label.text, place);
        fprintf(trace->stream, ",\"id\":%" PRIu64 "%s,\"args\":{%s}},\n", trace->id_count,
                is_wait ? ",\"bp\":\"e\"" : "", arguments.text);
    }
}

static void write_arrows(struct trace *trace, const struct frame_record *record)
{
    const struct timeline *at = &record->timeline;
    const struct route *route = &routes[record->settings.path];
    const enum track effects = effects_track(record->settings.path);
    const double released_at = isnan(at->released_at) ? at->render.end : at->released_at;
    const bool is_gl = record->settings.path == PATH_GL;

    write_arrow(
        trace, record, route->there, (struct place){TRACK_GRAPHICS, released_at - ARROW_INSET_US},
        (struct place){effects, at->post.start - fmax(record->times.pass, 0) + ARROW_INSET_US});
    write_arrow(trace, record, route->back, (struct place){effects, at->post.end - ARROW_INSET_US},
                (struct place){TRACK_GRAPHICS, at->handed_back_at + ARROW_INSET_US});
    write_arrow(trace, record, (struct step){is_gl ? "fence" : "finished", "CPU", !is_gl},
                (struct place){TRACK_GRAPHICS, at->present.end - ARROW_INSET_US},
                (struct place){TRACK_CPU, record->wait.end - ARROW_INSET_US});
}

static void write_frame(void *context, FILE *stream, const struct frame_record *record)
{
    struct trace *trace = context;
    trace->stream = stream;
    if (!trace->has_header) {
        trace->has_header = true;
        trace->origin_us = record->run_started_at;
        write_header(stream);
    }
    const struct spans spans = spans_of(record);
    for (int i = 0; i < spans.count; i++)
        write_span(trace, &spans.all[i], record);
    write_arrows(trace, record);
    trace->worst_error_us = fmax(trace->worst_error_us, record->timeline.error_us);
}

// The worst clock error so far goes in the metadata, and in an event too, as viewers hide metadata.
static enum status write_ending(void *context, FILE *stream)
{
    struct trace *trace = context;
    trace->stream = stream;
    const double error_us = ceil(trace->worst_error_us);
    const struct phrase label = phrase("the tracks' clocks agree within %.0f us", error_us);
    begin_event(trace, 'i', "clock", label.text, (struct place){TRACK_CPU, trace->origin_us});
    fputs(",\"s\":\"p\"}\n],\n\"metadata\":", stream);

    json_t *metadata = json_pack("{si sf sO}", "format", FORMAT_VERSION, "clock_error_us", error_us,
                                 "run", trace->run);
    const enum status status = json_write(stream, metadata);
    json_decref(metadata);
    fputs("}\n", stream);
    return status;
}

enum status trace_open(struct trace *trace, const char *path)
{
    static const struct capture_format format = {"--trace", ".json", write_frame,
                                                 .write_ending = write_ending};
    return writer_open(&trace->writer, path, &format, trace);
}
