#include "run/frames.h"

#include <inttypes.h>

#include "core/clock.h"
#include "files/picture_save.h"

static struct frame_in_flight *slot_of(struct session *session, uint64_t number)
{
    return &session->slots[number % session->options->in_flight];
}

static enum status check_stamps(const struct frame *frame, const struct frame_result *result)
{
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct stamp_position position = stamp_position(frame->size, i);
        if (result->stamps[i] != frame_stamp(frame))
            return FAIL(STATUS_FAILED,
                        "--verify: frame %" PRIu64 " is stale: pixel (%d, %d) has stamp %u, not %u",
                        frame->number, position.x, position.y, result->stamps[i],
                        frame_stamp(frame));
    }
    return STATUS_OK;
}

static enum status show_next(struct session *session)
{
    struct frame_in_flight *slot = slot_of(session, session->shown++);
    const double started_at = clock_us();
    TRY(session->path->type->show_frame(session->path, &slot->frame));
    slot->cpu_us += clock_us() - started_at;
    return STATUS_OK;
}

static enum status finish_next(struct session *session)
{
    const struct frame_in_flight *slot = slot_of(session, session->finished++);
    const struct frame *frame = &slot->frame;
    struct frame_result result = {0};
    TRY(session->path->type->finish_frame(session->path, frame, &result));
    session->finished_at = clock_us();

    const struct timings_row row = {
        .frame = frame,
        .path = session->path->type->name,
        .run_started_at = session->started_at,
        .started_at = slot->started_at,
        .cpu_us = slot->cpu_us,
        .times = result.times,
    };
    TRY(timings_add(&session->timings, &row));
    if (session->options->verify)
        TRY(check_stamps(frame, &result));
    if (frame->save)
        TRY(picture_save(session->options->output, frame->number, frame->size, result.pixels));
    return STATUS_OK;
}

enum status frames_submit(struct session *session, struct frame_request request)
{
    if (session->made - session->finished == session->options->in_flight)
        TRY(finish_next(session));

    const uint64_t number = session->made++;
    struct frame_in_flight *slot = slot_of(session, number);
    slot->frame = (struct frame){
        .number = number,
        .slot = (uint32_t)(slot - session->slots),
        .size = session->size,
        .seconds = request.seconds,
        .step_seconds = request.step_seconds,
        .camera = session->camera,
        .save = request.save,
    };
    slot->started_at = clock_us();
    if (number == 0)
        session->started_at = slot->started_at;
    TRY(session->path->type->make_frame(session->path, &slot->frame));
    slot->cpu_us = clock_us() - slot->started_at;

    return session->made - session->shown > session->options->lag ? show_next(session) : STATUS_OK;
}

enum status frames_drain(struct session *session)
{
    while (session->shown < session->made)
        TRY(show_next(session));
    while (session->finished < session->made)
        TRY(finish_next(session));
    return STATUS_OK;
}

enum status frames_resize(struct session *session, struct extent size)
{
    TRY(frames_drain(session));
    TRY(session->presenter->type->resize(session->presenter, size));
    TRY(renderer_resize(&session->renderer, size));
    TRY(session->path->type->resize(session->path, size));
    session->size = size;
    return STATUS_OK;
}
