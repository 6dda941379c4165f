// Moves frames through the running path: --in-flight of them at once, shown --lag late.
#include <inttypes.h>

#include "base/clock.h"
#include "base/nvtx.h"
#include "base/watchdog.h"
#include "engine/state.h"

// Each of a path's three calls is timed, shown to a profiler, and watched.
static void begin_call(struct interval *time, const char *name, const struct path *path,
                       const struct frame *frame)
{
    nvtx_begin(name, frame->number);
    watchdog_enter(path->type->has_kernels);
    time->start = clock_us();
}

static enum status end_call(struct interval *time, enum status status)
{
    time->end = clock_us();
    nvtx_end();
    return watchdog_leave(status);
}

static enum status show_next(struct engine *engine)
{
    struct frame_in_flight *slot = frames_slot_of(engine, engine->ring.shown++);
    struct path *path = path_set_running(&engine->paths);
    begin_call(&slot->record.show, "show frame", path, &slot->frame);
    return end_call(&slot->record.show, path->type->show_frame(path, &slot->frame));
}

enum status frames_free_slot(struct engine *engine)
{
    const uint64_t in_flight = engine->ring.made - engine->ring.finished;
    return in_flight == engine->paths.settings.in_flight ? frames_finish_next(engine) : STATUS_OK;
}

static struct effect_values values_of(const struct frame_request *request, struct extent size,
                                      bool has_previous)
{
    return (struct effect_values){
        // No later frame need follow an image, so its exposure adapts at once.
        .step_seconds = request->shown ? INFINITY : request->step_seconds,
        .split = request->split,
        .seconds = (float)request->seconds,
        .mouse = {request->mouse.x + (float)size.width / 2,
                  request->mouse.y + (float)size.height / 2},
        .mouse_is_down = request->mouse.is_down,
        .has_previous = has_previous,
    };
}

enum status frames_make(struct engine *engine, struct frame_request request)
{
    TRY(frames_free_slot(engine));
    struct frame_ring *ring = &engine->ring;
    struct path *path = path_set_running(&engine->paths);
    const uint64_t number = ring->made++;
    struct frame_in_flight *slot = frames_slot_of(engine, number);
    slot->frame = (struct frame){
        .number = number,
        .slot = (uint32_t)(slot - ring->slots),
        .size = path->settings->size,
        .seconds = request.seconds,
        .camera = request.camera ? *request.camera : CAMERA_START,
        .images = path->images,
        .pass = request.pass,
        .geometry = request.geometry,
        .shown = request.shown,
        .look = request.look,
        .values = values_of(&request, path->settings->size, number > 0 && !ring->has_changed),
        .is_shown_late = path->lag > 0,
        .overlay = request.overlay,
        .is_kept = request.is_kept,
    };
    const struct frame *before = number > 0 ? &ring->latest : &slot->frame;
    slot->frame.previous_seconds = before->seconds;
    slot->frame.previous_camera = before->camera;
    ring->latest = slot->frame;
    slot->record = (struct frame_record){
        .number = number,
        .value = frame_value(&slot->frame),
        .slot = slot->frame.slot,
        .lag = path->lag,
        .settings = *path->settings,
        .is_off_pace = ring->has_paused,
    };
    ring->has_paused = ring->has_changed = false;

    begin_call(&slot->record.make, "make frame", path, &slot->frame);
    TRY(end_call(&slot->record.make, path->make_frame(path, &slot->frame)));
    return ring->made - ring->shown > path->lag ? show_next(engine) : STATUS_OK;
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

static void add_times(struct frame_record *record, const struct frame_result *result,
                      const struct frame_record *previous)
{
    const bool is_first = record->number == 0;
    record->run_started_at = is_first ? frame_record_start(record) : previous->run_started_at;
    record->times = result->times;
    record->timeline = result->timeline;
    record->overlay_cpu_us = result->overlay_cpu_us;
    // Each API's timer knows only its own frames, and an image with no window has no timer.
    if (!is_first && (record->settings.path != previous->settings.path ||
                      record->settings.source != previous->settings.source ||
                      isnan(record->times.since_previous)))
        record->times.since_previous =
            record->timeline.present.end - previous->timeline.present.end;
}

enum status frames_finish_next(struct engine *engine)
{
    struct frame_in_flight *slot = frames_slot_of(engine, engine->ring.finished++);
    struct frame_record *last = &engine->ring.last;
    struct path *path = path_set_running(&engine->paths);
    struct frame_result result = {.times = UNMEASURED_STAGES, .timeline = UNMEASURED_TIMELINE};
    begin_call(&slot->record.wait, "wait for frame", path, &slot->frame);
    TRY(end_call(&slot->record.wait, path->type->finish_frame(path, &slot->frame, &result)));

    add_times(&slot->record, &result, last);
    schedule_add_to_record(engine, &slot->record);
    const bool has_stamps = path->setup->verify && !slot->frame.shown;
    const enum status status = has_stamps ? check_stamps(&slot->frame, &result) : STATUS_OK;
    *last = slot->record;
    const struct engine_params *params = &engine->params;
    return first_failure(status,
                         params->on_frame ? params->on_frame(params->context, last) : STATUS_OK);
}

enum status engine_make_frame(struct engine *engine, struct frame_request request)
{
    return sharing_has_schedule(&engine->paths.settings.sharing)
               ? schedule_make_frame(engine, request)
               : frames_make(engine, request);
}

bool engine_has_frames_in_flight(const struct engine *engine)
{
    return engine->ring.finished < engine->ring.made;
}

enum status engine_flush(struct engine *engine)
{
    while (engine->ring.shown < engine->ring.made)
        TRY(show_next(engine));
    while (engine_has_frames_in_flight(engine))
        TRY(frames_finish_next(engine));
    return STATUS_OK;
}

enum status engine_finish(struct engine *engine, struct frame_record *last)
{
    struct frame_ring *ring = &engine->ring;
    for (uint64_t number = ring->shown; number < ring->made; number++)
        frames_slot_of(engine, number)->record.is_off_pace = true;
    TRY(engine_flush(engine));
    ring->has_paused = true;
    if (last)
        *last = ring->last;
    return schedule_pause(&engine->schedule);
}
