#include "engine/frames.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/nvtx.h"
#include "base/watchdog.h"
#include "files/name_pattern.h"
#include "files/picture_save.h"
#include "stages/sharing/paced.h"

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

static void begin_call(struct interval *time, const char *name, const struct frame *frame,
                       bool is_watched)
{
    nvtx_begin(name, frame->number);
    watchdog_enter(is_watched);
    time->start = clock_us();
}

static enum status end_call(struct interval *time, enum status status)
{
    time->end = clock_us();
    nvtx_end();
    return watchdog_leave(status);
}

static enum status show_next(struct session *session)
{
    struct frame_in_flight *slot = slot_of(session, session->shown++);
    struct path *path = switchboard_path(&session->board);
    begin_call(&slot->record.show, "show frame", &slot->frame, path->type->has_kernels);
    return end_call(&slot->record.show, path->type->show_frame(path, &slot->frame));
}

static enum status note_times(struct session *session, struct frame_in_flight *slot,
                              const struct frame_result *result)
{
    struct frame_record *record = &slot->record;
    record->times = result->times;
    record->timeline = result->timeline;
    record->overlay_cpu_us = result->overlay_cpu_us;
    schedule_count_waves(&session->schedule, &session->options.sharing, &record->deadline);
    // Each API's timer knows only its own frames.
    if (record->number > 0 && record->path != session->latest.path)
        record->times.since_previous =
            record->timeline.present.end - session->latest.timeline.present.end;
    session->latest = *record;
    session->has_used[record->path] = true;
    frame_record_count(record, &session->deadlines);

    if (session->has_window)
        history_add(&session->hud.history, record->path, &record->times);
    frame_record_count(record, &session->steadiness_since_pause);
    return slot->request.is_unrecorded
               ? STATUS_OK
               : recorder_add(&session->recorder, record, session->started_at);
}

// A window outlives a screenshot that cannot be written.
static enum status save(struct session *session, const char *name, const struct frame *frame,
                        const void *pixels)
{
    const struct saved_frame saved = {frame->size, pixels, session->board.picture.has_transparency};
    const enum status status = picture_save(pattern_name(name, frame->number).text, &saved);
    if (!session->has_window)
        return status;
    if (status == STATUS_OK)
        session_tell(session, "wrote %s", name);
    else
        session_tell(session, "%s", failure_take());
    return STATUS_OK;
}

static enum status finish_next(struct session *session)
{
    struct frame_in_flight *slot = slot_of(session, session->finished++);
    const struct frame_request *request = &slot->request;
    const struct frame *frame = &slot->frame;
    struct path *path = switchboard_path(&session->board);
    struct frame_result result = {.times = UNMEASURED_STAGES, .timeline = UNMEASURED_TIMELINE};
    begin_call(&slot->record.wait, "wait for frame", frame, path->type->has_kernels);
    TRY(end_call(&slot->record.wait, path->type->finish_frame(path, frame, &result)));

    TRY(note_times(session, slot, &result));
    if (session->options.verify)
        TRY(check_stamps(frame, &result));
    if (request->copy_to)
        memcpy(request->copy_to, result.pixels, extent_pixels(frame->size) * DISPLAY_PIXEL_BYTES);
    return request->save_as ? save(session, request->save_as, frame, result.pixels) : STATUS_OK;
}

// At a set rate, showing a frame late gains nothing, and costs a whole period.
static uint32_t lag_of(const struct options *options, const struct path *path)
{
    const uint32_t least = options->sharing.fps > 0 ? 0 : path->type->least_lag;
    return options->lag < least && least < options->in_flight ? least : options->lag;
}

int32_t frames_split_column(const struct session *session)
{
    return (int32_t)lroundf(session->split * (float)session->board.size.width);
}

enum status frames_await_turn(struct session *session)
{
    if (session->has_turn)
        return STATUS_OK;
    if (session->made - session->finished == session->options.in_flight)
        TRY(finish_next(session));

    const struct sharing *sharing = &session->options.sharing;
    struct frame_deadline *deadline = &session->turn;
    TRY(schedule_next_beat(&session->schedule, sharing, &switchboard_path(&session->board)->cuda,
                           deadline));
    if (sharing->policy == POLICY_PACED && sharing->background_us > 0) {
        struct graphics *graphics = switchboard_graphics(&session->board);
        clock_wait_until(deadline->due_at - PACED_LEAD_US);
        TRY(WATCHED(graphics->type->wake(graphics)));
    }
    clock_wait_until(deadline->due_at);
    session->has_turn = true;
    return STATUS_OK;
}

enum status frames_submit(struct session *session, struct frame_request request)
{
    TRY(frames_await_turn(session));
    session->has_turn = false;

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
        .values = {request.step_seconds, frames_split_column(session), (float)request.seconds},
        .load_steps = session->load_steps,
        .weighs_alpha = effects_weigh_alpha(&path->shape.effects),
        .is_shown_late = lag > 0,
        .overlay = request.overlay,
        .is_read_back = request.save_as || request.copy_to,
        .reads_light = request.save_as && path->shape.effects.keeps_light,
    };
    slot->request = request;
    slot->record = (struct frame_record){
        .number = number,
        .value = frame_value(&slot->frame),
        .slot = slot->frame.slot,
        .lag = lag,
        .round = request.round,
        .path = session->board.current,
        .conditions = session_conditions(session),
        .is_off_pace = session->has_paused,
        .deadline = session->turn,
        .green_sms = path->cuda.green_sms,
    };
    if (session->has_paused)
        session->steadiness_since_pause = (struct deadline_stats){0};
    session->has_paused = false;

    begin_call(&slot->record.make, "make frame", &slot->frame, path->type->has_kernels);
    if (number == 0)
        session->started_at = frame_record_start(&slot->record);
    TRY(end_call(&slot->record.make, path->type->make_frame(path, &slot->frame)));
    if (session->made - session->shown > lag)
        TRY(show_next(session));

    if (session->options.sharing.policy == POLICY_PACED) {
        TRY(finish_next(session));
        schedule_open_gap(&session->schedule);
    }
    return STATUS_OK;
}

enum status frames_drain(struct session *session)
{
    while (session->shown < session->made) {
        slot_of(session, session->shown)->record.is_off_pace = true;
        TRY(show_next(session));
    }
    while (session->finished < session->made)
        TRY(finish_next(session));
    session->has_paused = true;
    if (session->has_turn) // It is given back, so that a change does not cost a period.
        session->schedule.next_due_at = session->turn.due_at;
    session->has_turn = false;
    return schedule_pause(&session->schedule);
}
