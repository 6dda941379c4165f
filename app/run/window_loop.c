#include <math.h>

#include "core/clock.h"
#include "run/frames.h"
#include "run/interrupt.h"
#include "run/loops.h"

#define TITLE_INTERVAL_US 1e6
#define LONGEST_STEP_SECONDS 0.25 // After a pause the scene goes on, instead of leaping.

struct rate_meter {
    double since;
    uint64_t frames_then;
};

static void update_title(const struct session *session, struct rate_meter *meter, double now)
{
    if (now - meter->since < TITLE_INTERVAL_US)
        return;
    char title[512];
    snprintf(title, sizeof title, "Baton: %s path on %s, %ux%u, %.0f frames/s",
             session->path->type->name, session->gpu.adapter.properties.deviceName,
             session->size.width, session->size.height,
             (double)(session->made - meter->frames_then) * 1e6 / (now - meter->since));
    window_set_title(&session->window, title);
    *meter = (struct rate_meter){now, session->made};
}

static bool is_done(const struct session *session)
{
    const uint64_t limit = session->options->frames;
    return window_should_close(&session->window) || interrupt_has_come() ||
           (limit > 0 && session->made == limit);
}

enum status run_window(struct session *session)
{
    const struct window *window = &session->window;
    window_show(window);
    struct frame_request request = {0};
    double previous = clock_us();
    struct rate_meter meter = {.since = previous};

    for (window_poll(window); !is_done(session); window_poll(window)) {
        if (window_is_minimised(window)) {
            TRY(frames_drain(session));
            continue;
        }
        if (!extent_equal(window->framebuffer_size, session->size))
            TRY(frames_resize(session, window->framebuffer_size));

        const double now = clock_us();
        request.step_seconds = (float)fmin((now - previous) / 1e6, LONGEST_STEP_SECONDS);
        request.seconds += request.step_seconds;
        previous = now;
        TRY(frames_submit(session, request));
        update_title(session, &meter, now);
    }
    return frames_drain(session);
}
