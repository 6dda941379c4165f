// Streams, events, and the host's waits for them.
#include <stdlib.h>

#include "base/clock.h"
#include "stand_in/cuda/cuda_half.h"
#include "stand_in/kernels.h"

struct event {
    struct object object; // Its parent is its context.
    double recorded_at;
    struct history history;
};

struct stream *stream_new(struct context *context)
{
    struct stream *stream = OBJECT_NEW(stream, context);
    agent_open(&stream->agent);
    return stream;
}

static CUresult create_stream(CUstream *out)
{
    *out = handle_of(stream_new(current_context()));
    return CUDA_SUCCESS;
}

static struct agent of_destroyed_streams; // Their work goes on.

static CUresult destroy_stream(CUstream handle)
{
    struct stream *stream = OBJECT(stream, handle);
    agent_follow(&of_destroyed_streams, &stream->agent.history);
    stream_free(stream);
    return CUDA_SUCCESS;
}

void stream_free(struct stream *stream)
{
    agent_close(&stream->agent);
    free(stream->being_captured);
    object_free(stream);
}

// The default stream orders nothing but itself, as if every other were non-blocking.
struct stream *stream_of(CUstream handle)
{
    if (handle && handle != CU_STREAM_LEGACY)
        return OBJECT(stream, handle);
    struct context *context = current_primary_context();
    if (!context->default_stream)
        context->default_stream = stream_new(context);
    return context->default_stream;
}

static CUresult set_stream_attribute(CUstream stream)
{
    stream_of(stream);
    return CUDA_SUCCESS;
}

static bool has_reported_fault;

// A fault ends all of CUDA's work, so the host has then seen the last of it.
static CUresult await(struct history history)
{
    const bool is_dead = history.is_stuck && kernel_has_faulted();
    history.is_stuck &= !is_dead;
    has_reported_fault |= is_dead;
    host_follow(&history);
    return is_dead ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

static CUresult query(const struct history *history)
{
    return history->is_stuck && !kernel_has_faulted() ? CUDA_ERROR_NOT_READY : await(*history);
}

static CUresult query_stream(CUstream handle)
{
    return query(&stream_of(handle)->agent.history);
}

static CUresult query_event(CUevent event)
{
    return query(&OBJECT(event, event)->history);
}

// It is not to be trusted to find a fault, only to repeat one that another call has reported.
static CUresult await_stream(CUstream handle)
{
    const struct history *history = &stream_of(handle)->agent.history;
    if (history->is_stuck && !has_reported_fault)
        hang();
    return await(*history);
}

static CUresult await_context(void)
{
    struct agent all = of_destroyed_streams;
    for (const struct stream *stream = NULL; (stream = OBJECT_AFTER(stream, stream));) {
        if (stream->object.parent == &current_context()->object)
            agent_follow(&all, &stream->agent.history);
    }
    return await(all.history);
}

static CUresult create_event(CUevent *out)
{
    *out = handle_of(OBJECT_NEW(event, current_context()));
    return CUDA_SUCCESS;
}

static CUresult destroy_event(CUevent event)
{
    object_free(OBJECT(event, event));
    return CUDA_SUCCESS;
}

void event_record(CUevent handle, struct stream *stream)
{
    struct event *event = OBJECT(event, handle);
    DEMAND(event->object.parent == stream->object.parent, "an event is of another context");
    agent_step(&stream->agent);
    event->history = stream->agent.history;
    event->recorded_at = clock_us();
}

static CUresult queue_event(CUevent event, CUstream stream)
{
    event_record(event, stream_of(stream));
    return CUDA_SUCCESS;
}

static CUresult queue_wait(CUstream stream, CUevent event)
{
    agent_follow(&stream_of(stream)->agent, &OBJECT(event, event)->history);
    return CUDA_SUCCESS;
}

static CUresult await_event(CUevent event)
{
    return await(OBJECT(event, event)->history);
}

static CUresult time_events(float *milliseconds, CUevent start, CUevent end)
{
    const struct event *from = OBJECT(event, start);
    const struct event *to = OBJECT(event, end);
    DEMAND(from->recorded_at > 0 && to->recorded_at > 0, "an event was never recorded");
    *milliseconds = (float)((to->recorded_at - from->recorded_at) / 1e3);
    return to->history.is_stuck ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

const struct entry stream_entries[] = {
    ENTRY("cuStreamCreate", create_stream),
    ENTRY("cuStreamCreateWithPriority", create_stream),
    ENTRY("cuStreamDestroy", destroy_stream),
    ENTRY("cuStreamSetAttribute", set_stream_attribute),
    ENTRY("cuStreamQuery", query_stream),
    ENTRY("cuStreamSynchronize", await_stream),
    ENTRY("cuStreamWaitEvent", queue_wait),
    ENTRY("cuEventCreate", create_event),
    ENTRY("cuEventDestroy", destroy_event),
    ENTRY("cuEventRecord", queue_event),
    ENTRY("cuEventQuery", query_event),
    ENTRY("cuEventSynchronize", await_event),
    ENTRY("cuEventElapsedTime", time_events),
    ENTRY("cuCtxSynchronize", await_context),
    {0},
};
