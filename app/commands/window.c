#include <math.h>

#include "base/clock.h"
#include "base/names.h"
#include "commands/commands.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "engine/frames.h"
#include "engine/keys.h"

#define LONGEST_STEP_SECONDS 0.25 // After a stall the scene goes on, instead of leaping.

static enum status paint_hud(struct session *session, const struct controls *controls)
{
    const struct switchboard *board = &session->board;
    struct hud_view view = {
        .options = &session->options,
        .path = board->current,
        .gpu = switchboard_graphics(board)->gpu.name,
        .cuda_gpu = switchboard_path(board)->cuda.gpu,
        .size = board->size,
        .scale = session->display.shown->scale,
        .split = frames_split_column(session),
        .green_sms = switchboard_path(board)->cuda.green_sms,
        .deadlines = session->steadiness_since_pause,
        .kernel_error = session->kernel.error,
        .is_paused = controls->is_paused,
        .is_capturing = timings_are_open(&session->recorder.timings),
    };
    for (int id = 0; id < PATH_COUNT; id++)
        view.refusals[id] = board->refusals[id];
    if (controls->shows_help)
        controls_describe(&view);
    return hud_paint(&session->hud, &view);
}

static enum status submit_screenshot(struct session *session, struct frame_request request)
{
    char name[CAPTURE_NAME_BYTES];
    unused_name(name, sizeof name, (const char *[]){".png", NULL});
    request.save_as = name;
    TRY(frames_submit(session, request));
    TRY(frames_drain(session));
    history_restart(&session->hud.history);
    return STATUS_OK;
}

static enum status submit(struct session *session, struct controls *controls,
                          struct frame_request request)
{
    if (controls->wants_screenshot) {
        controls->wants_screenshot = false;
        return submit_screenshot(session, request);
    }
    if (hud_is_hurried(&session->hud))
        TRY(paint_hud(session, controls));
    request.overlay = hud_overlay(&session->hud);
    return frames_submit(session, request);
}

static bool is_done(const struct session *session)
{
    const uint64_t limit = session->options.frames;
    return session->display.input.wants_to_close || interrupt_has_come() ||
           (limit > 0 && session->made == limit);
}

static enum status follow_window(struct session *session)
{
    struct window *window = session->display.shown;
    char title[64];
    snprintf(title, sizeof title, "Baton: %s path", path_names[session->board.current]);
    window_set_title(window, title);
    return change_size_if_possible(session, window->framebuffer_size);
}

enum status run_window(struct session *session)
{
    struct controls controls = controls_for(session);
    struct frame_request request = {0};
    double previous = clock_us();

    for (;;) {
        // What can be done before the wait is, and the input is read after it, so that it is fresh.
        if (!is_done(session) && !window_is_minimised(session->display.shown)) {
            if (hud_is_due(&session->hud) && !hud_is_hurried(&session->hud))
                TRY(paint_hud(session, &controls));
            TRY(frames_await_turn(session));
        }
        TRY(window_poll(session->display.shown));
        TRY(controls_apply(&controls));
        if (is_done(session))
            return frames_drain(session);
        if (window_is_minimised(session->display.shown)) {
            TRY(frames_drain(session));
            history_restart(&session->hud.history);
            continue;
        }
        TRY(change_path_if_due(session));
        TRY(follow_window(session));
        TRY(change_kernel_if_saved(session));

        const double now = clock_us();
        request.step_seconds =
            controls.is_paused ? 0 : (float)fmin((now - previous) / 1e6, LONGEST_STEP_SECONDS);
        request.seconds += request.step_seconds;
        previous = now;
        TRY(submit(session, &controls, request));
    }
}
