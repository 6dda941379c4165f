#include "engine/schedule.h"

#include "base/watchdog.h"
#include "engine/state.h"
#include "stages/isolation/paced.h"

static uint64_t waves_so_far(const struct schedule *schedule, const struct sharing *sharing)
{
    return sharing->neighbours_waves ? *sharing->neighbours_waves : schedule->own_wave_count;
}

// The background is kept through pauses, so that its waves keep their first measured length.
static enum status start_background(struct schedule *schedule, const struct sharing *sharing,
                                    const struct cuda_description *gpu)
{
    if (schedule->background_device != gpu->device)
        background_destroy(&schedule->background);
    schedule->background_device = gpu->device;
    if (!schedule->background)
        TRY(background_create(&schedule->background, gpu->device, sharing,
                              &schedule->own_wave_count));
    TRY(background_start(schedule->background, gpu->background));
    if (sharing->policy != POLICY_PACED)
        background_allow_until(schedule->background, INFINITY);
    return STATUS_OK;
}

static enum status resume(struct schedule *schedule, const struct sharing *sharing,
                          const struct cuda_description *gpu)
{
    if (sharing->background_us > 0 && !sharing->neighbours_waves)
        TRY(start_background(schedule, sharing, gpu));
    schedule->is_running = true;
    schedule->waves_counted = waves_so_far(schedule, sharing);
    schedule->counted_at = clock_us();
    limiter_resume(&schedule->limiter);
    return STATUS_OK;
}

enum status engine_await_turn(struct engine *engine)
{
    struct schedule *schedule = &engine->schedule;
    const struct path_set *set = &engine->paths;
    const struct sharing *sharing = &set->settings.sharing;
    TRY(frames_free_slot(engine));
    if (schedule->has_turn || !sharing_has_schedule(sharing))
        return STATUS_OK;
    if (schedule->background && background_has_failed(schedule->background))
        TRY(schedule_pause(schedule));
    if (!schedule->is_running)
        TRY(resume(schedule, sharing, &path_set_running(set)->cuda));

    struct frame_deadline *turn = &schedule->turn;
    *turn = (struct frame_deadline){.period_us = sharing->fps > 0 ? 1e6 / sharing->fps : 0};
    if (sharing->fps > 0)
        turn->due_at = limiter_take_turn(&schedule->limiter, turn->period_us, &turn->turns_lost);
    if (sharing->policy == POLICY_PACED && sharing->background_us > 0) {
        struct graphics *graphics = set->graphics[api_of(set->settings.path)];
        clock_wait_until(schedule->turn.due_at - PACED_LEAD_US);
        TRY(WATCHED(graphics->type->wake(graphics)));
    }
    clock_wait_until(schedule->turn.due_at);
    schedule->has_turn = true;
    return STATUS_OK;
}

enum status schedule_make_frame(struct engine *engine, struct frame_request request)
{
    struct schedule *schedule = &engine->schedule;
    TRY(engine_await_turn(engine));
    schedule->has_turn = false;
    TRY(frames_make(engine, request));
    frames_slot_of(engine, engine->ring.made - 1)->record.deadline = schedule->turn;
    if (engine->paths.settings.sharing.policy != POLICY_PACED)
        return STATUS_OK;

    // The background's gap opens once no frame is in flight.
    TRY(frames_finish_next(engine));
    if (schedule->background)
        background_allow_until(schedule->background, schedule->limiter.next_due_at - PACED_LEAD_US);
    return STATUS_OK;
}

void schedule_add_to_record(struct engine *engine, struct frame_record *record)
{
    struct schedule *schedule = &engine->schedule;
    const struct sharing *sharing = &engine->paths.settings.sharing;
    record->green_sms = path_set_running(&engine->paths)->cuda.green_sms;
    if (sharing->background_us == 0)
        return;
    const uint64_t waves = waves_so_far(schedule, sharing);
    const double now = clock_us();
    record->deadline.waves = waves - schedule->waves_counted;
    record->deadline.waves_us = now - schedule->counted_at;
    schedule->waves_counted = waves;
    schedule->counted_at = now;
}

enum status schedule_pause(struct schedule *schedule)
{
    if (schedule->has_turn) // Give the turn back, so that a change does not cost a period.
        schedule->limiter.next_due_at = schedule->turn.due_at;
    schedule->is_running = schedule->has_turn = false;
    return schedule->background ? WATCHED(background_stop(schedule->background)) : STATUS_OK;
}

void schedule_close(struct schedule *schedule)
{
    background_destroy(&schedule->background);
}
