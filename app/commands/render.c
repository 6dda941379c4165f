#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "commands/commands.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "engine/frames.h"
#include "files/name_pattern.h"

#define FRAMES_PER_SCENE_SECOND 60
#define PROGRESS_INTERVAL_US 500e3

struct countdown {
    bool is_wanted, is_showing;
    double next_at;
};

static void show_progress(struct countdown *progress, const struct session *session)
{
    if (!progress->is_wanted || clock_us() < progress->next_at)
        return;
    const uint64_t total = session->options.frames;
    const double share = (double)session->made / (double)total;
    const double seconds = (clock_us() - session->started_at) / 1e6;
    fprintf(stderr, "\rframe %" PRIu64 " of %" PRIu64 " (%.0f%%), %.0f s left\033[K", session->made,
            total, 100 * share, seconds / share - seconds);
    progress->is_showing = true;
    progress->next_at = clock_us() + PROGRESS_INTERVAL_US;
}

enum status run_headless(struct session *session)
{
    const struct options *options = &session->options;
    const bool saves_each = pattern_is_numbered(options->output);
    struct countdown progress = {
        .is_wanted = isatty(STDERR_FILENO),
        .next_at = clock_us() + PROGRESS_INTERVAL_US,
    };

    enum status status = STATUS_OK;
    for (bool is_last = false; !is_last && status == STATUS_OK;) {
        is_last = session->made + 1 == options->frames || interrupt_has_come();
        const struct frame_request request = {
            .seconds = (double)session->made / FRAMES_PER_SCENE_SECOND,
            .step_seconds = 1.0f / FRAMES_PER_SCENE_SECOND,
            .save_as = saves_each || is_last ? options->output : NULL,
        };
        status = change_path_if_due(session);
        if (status == STATUS_OK)
            status = frames_submit(session, request);
        show_progress(&progress, session);
    }
    if (progress.is_showing)
        fputs("\r\033[K", stderr);
    TRY(status);
    return frames_drain(session);
}
