#include "engine/comparison.h"

#include "base/clock.h"
#include "engine/changes.h"

static void begin_turn(struct comparison *comparison, struct engine *engine,
                       struct history *history)
{
    const struct settings settings = engine_settings(engine);
    history_restart(history);
    history_set_conditions(history, settings);
    comparison->path = settings.path;
}

enum status comparison_start(struct comparison *comparison, struct engine *engine,
                             struct history *history)
{
    TRY(change_vsync(engine, false));
    *comparison = (struct comparison){.is_running = true};
    begin_turn(comparison, engine, history);
    return STATUS_OK;
}

enum status comparison_step(struct comparison *comparison, struct engine *engine,
                            struct history *history)
{
    if (!comparison->is_running)
        return STATUS_OK;
    const struct settings settings = engine_settings(engine);
    if (settings.path != comparison->path || settings.vsync) {
        comparison->is_running = false;
        engine_tell(engine, "stopped measuring the paths");
        return STATUS_OK;
    }
    if (history->count == 0) // A turn is timed from the first frame that counts.
        comparison->turn_ends_at = clock_us() + SUMMARY_SPAN_US;
    if (clock_us() < comparison->turn_ends_at)
        return STATUS_OK;

    comparison->measured |= 1U << comparison->path;
    TRY(change_to_next_path(engine));
    comparison->is_running = !set_has(comparison->measured, engine_settings(engine).path);
    if (comparison->is_running)
        begin_turn(comparison, engine, history);
    else
        engine_tell(engine, "measured every available path; vsync is off until you turn it on");
    return STATUS_OK;
}
