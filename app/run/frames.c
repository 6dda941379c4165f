#include "run/frames.h"

#include <inttypes.h>
#include <math.h>

#include "core/clock.h"
#include "files/picture_save.h"

static struct frame_in_flight *slot_of(struct session *session, uint64_t number)
{
    return &session->slots[number % session->options.in_flight];
}

static enum status check_stamps(const struct frame *frame, const struct frame_result *result)
{
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct stamp_position position = stamp_position(frame->size, i);
        if (result->stamps[i] != stamp_of(frame->number))
            return FAIL(STATUS_FAILED,
                        "--verify: frame %" PRIu64 " is stale: pixel (%d, %d) has stamp %u, not %u",
                        frame->number, position.x, position.y, result->stamps[i],
                        stamp_of(frame->number));
    }
    return STATUS_OK;
}

static enum status show_next(struct session *session)
{
    struct frame_in_flight *slot = slot_of(session, session->shown++);
    const double started_at = clock_us();
    struct path *path = switchboard_path(&session->board);
    TRY(path->type->show_frame(path, &slot->frame));
    slot->cpu_us += clock_us() - started_at;
    return STATUS_OK;
}

static enum status note_times(struct session *session, const struct frame_in_flight *slot,
                              struct frame_result *result)
{
    const enum path_id path = session->board.current;
    struct stage_times *times = &result->times;
    // Each API's timer knows only its own frames.
    if (slot->frame.number > 0 && path != session->latest.path)
        times->since_previous = times->completed_at - session->latest.completed_at;
    session->latest.path = path;
    session->latest.completed_at = times->completed_at;
    session->has_used[path] = true;
    session->finished_at = clock_us();

    if (session->has_window)
        history_add(&session->hud.history, path, times);
    const struct timings_row row = {
        .frame = &slot->frame,
        .path = path_names[path],
        .run_started_at = session->started_at,
        .started_at = slot->started_at,
        .cpu_us = slot->cpu_us - result->overlay_cpu_us,
        .times = *times,
    };
    return timings_add(&session->timings, &row);
}

// A window outlives a screenshot that cannot be written.
static enum status save(struct session *session, const struct frame *frame, const uint8_t *pixels)
{
    const enum status status = picture_save(frame->save_as, frame->number, frame->size, pixels);
    if (!session->has_window)
        return status;
    if (status == STATUS_OK)
        session_tell(session, "wrote %s", frame->save_as);
    else
        session_tell(session, "%s", failure_take());
    return STATUS_OK;
}

static enum status finish_next(struct session *session)
{
    const struct frame_in_flight *slot = slot_of(session, session->finished++);
    const struct frame *frame = &slot->frame;
    struct path *path = switchboard_path(&session->board);
    struct frame_result result = {0};
    TRY(path->type->finish_frame(path, frame, &result));
    TRY(note_times(session, slot, &result));
    if (session->options.verify)
        TRY(check_stamps(frame, &result));
    return frame->save_as ? save(session, frame, result.pixels) : STATUS_OK;
}

static uint32_t lag_of(const struct options *options, const struct path *path)
{
    const uint32_t least = path->type->least_lag;
    return options->lag < least && least < options->in_flight ? least : options->lag;
}

int32_t frames_split_column(const struct session *session)
{
    return (int32_t)lroundf(session->split * (float)session->board.size.width);
}

enum status frames_submit(struct session *session, struct frame_request request)
{
    if (session->made - session->finished == session->options.in_flight)
        TRY(finish_next(session));

    struct path *path = switchboard_path(&session->board);
    const uint32_t lag = lag_of(&session->options, path);
    const uint64_t number = session->made++;
    struct frame_in_flight *slot = slot_of(session, number);
    slot->frame = (struct frame){
        .number = number,
        .slot = (uint32_t)(slot - session->slots),
        .size = session->board.size,
        .seconds = request.seconds,
        .camera = session->camera,
        .values = {request.step_seconds, frames_split_column(session)},
        .ballast_steps = session->ballast_steps,
        .is_shown_late = lag > 0,
        .overlay = request.overlay,
        .save_as = request.save_as,
    };
    slot->started_at = clock_us();
    if (number == 0)
        session->started_at = slot->started_at;
    TRY(path->type->make_frame(path, &slot->frame));
    slot->cpu_us = clock_us() - slot->started_at;

    return session->made - session->shown > lag ? show_next(session) : STATUS_OK;
}

enum status frames_drain(struct session *session)
{
    while (session->shown < session->made)
        TRY(show_next(session));
    while (session->finished < session->made)
        TRY(finish_next(session));
    return STATUS_OK;
}
