#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "commands/commands.h"
#include "commands/interrupt.h"
#include "files/name_pattern.h"

#define FRAMES_PER_SCENE_SECOND 60
#define PROGRESS_INTERVAL_US 500e3

struct countdown {
    bool is_wanted, is_showing;
    double started_at, shown_at;
};

static void show_progress(struct countdown *progress, uint64_t made, uint64_t total)
{
    if (!progress->is_wanted || clock_us() < progress->shown_at + PROGRESS_INTERVAL_US)
        return;
    progress->shown_at = clock_us();
    progress->is_showing = true;
    const double share = (double)made / (double)total;
    const double seconds = (progress->shown_at - progress->started_at) / 1e6;
    fprintf(stderr, "\rframe %" PRIu64 " of %" PRIu64 " (%.0f%%), %.0f s left\033[K", made, total,
            100 * share, seconds / share - seconds);
}

enum status command_render(struct run *run)
{
    TRY(run_open(run, (struct engine_params){.on_frame = run_record, .context = run}));
    run_mention_lost_light(run);
    const bool saves_each = pattern_is_numbered(run->options.output);
    struct countdown progress = {os_is_terminal(STDERR_FILENO), false, clock_us(), clock_us()};

    enum status status = STATUS_OK;
    for (bool is_last = false; !is_last && status == STATUS_OK;) {
        const uint64_t number = engine_frame_count(run->engine);
        is_last = number + 1 == run->options.frames || interrupt_has_come();
        const struct frame_request request = {
            .seconds = (double)number / FRAMES_PER_SCENE_SECOND,
            .step_seconds = 1.0f / FRAMES_PER_SCENE_SECOND,
            .is_kept = saves_each || is_last,
        };
        status = run_cycle_if_due(run);
        if (status == STATUS_OK)
            status = engine_make_frame(run->engine, request);
        if (status == STATUS_OK && is_last)
            status = engine_finish(run->engine, NULL);
        if (status == STATUS_OK && request.is_kept)
            status = run_save_frame(run, pattern_name(run->options.output, number).text);
        show_progress(&progress, number + 1, run->options.frames);
    }
    if (progress.is_showing)
        fputs("\r\033[K", stderr);
    return status;
}
