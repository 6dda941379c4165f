#include "engine/schedule.h"

#include <math.h>

#include "base/clock.h"
#include "base/watchdog.h"
#include "stages/sharing/paced.h"

static uint64_t waves_so_far(const struct schedule *schedule, const struct sharing *sharing)
{
    return sharing->background_is_elsewhere ? *schedule->neighbours_wave_count
                                            : schedule->own_wave_count;
}

// It is kept through pauses, so that its waves stay the length that they were first measured at.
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
    if (sharing->background_us > 0 && !sharing->background_is_elsewhere)
        TRY(start_background(schedule, sharing, gpu));
    schedule->is_running = true;
    schedule->waves_counted = waves_so_far(schedule, sharing);
    schedule->counted_at = clock_us();
    schedule->next_due_at =
        fmax(schedule->next_due_at, schedule->counted_at); // A pause loses no turns.
    return STATUS_OK;
}

enum status schedule_next_beat(struct schedule *schedule, const struct sharing *sharing,
                               const struct cuda_description *gpu, struct frame_deadline *out)
{
    if (schedule->background && background_has_failed(schedule->background))
        TRY(schedule_pause(schedule));
    if (!schedule->is_running)
        TRY(resume(schedule, sharing, gpu));
    *out = (struct frame_deadline){0};
    if (sharing->fps == 0)
        return STATUS_OK;

    // As with a display, a turn that has gone by is lost, and is not made up for with a burst.
    out->period_us = 1e6 / sharing->fps;
    out->turns_lost = (uint64_t)fmax((clock_us() - schedule->next_due_at) / out->period_us, 0);
    out->due_at = schedule->next_due_at + (double)out->turns_lost * out->period_us;
    schedule->next_due_at = out->due_at + out->period_us;
    return STATUS_OK;
}

void schedule_open_gap(struct schedule *schedule)
{
    if (schedule->background)
        background_allow_until(schedule->background, schedule->next_due_at - PACED_LEAD_US);
}

void schedule_count_waves(struct schedule *schedule, const struct sharing *sharing,
                          struct frame_deadline *deadline)
{
    if (sharing->background_us == 0)
        return;
    const uint64_t waves = waves_so_far(schedule, sharing);
    const double now = clock_us();
    deadline->waves = waves - schedule->waves_counted;
    deadline->waves_us = now - schedule->counted_at;
    schedule->waves_counted = waves;
    schedule->counted_at = now;
}

enum status schedule_pause(struct schedule *schedule)
{
    schedule->is_running = false;
    return schedule->background ? WATCHED(background_stop(schedule->background)) : STATUS_OK;
}

void schedule_close(struct schedule *schedule)
{
    background_destroy(&schedule->background);
}
