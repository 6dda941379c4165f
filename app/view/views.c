// Opens and shuts the views, and looks after them between the caller's calls.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "files/screenshot.h"
#include "measure/run_description.h"
#include "scene/picture.h"
#include "view/state.h"
#include "view/thread.h"

#define INPUT_INTERVAL_US 8e3
#define UPLOAD_INTERVAL_US 100
#define FLUSH_AFTER_US 2e3 // A frame that is held for the next is shown alone after this long.

static baton_view *views, *focused;
static int window_count;
static bool has_parents_display; // A forked child that used the connection would break it for both.

void views_forget(void)
{
    views = focused = NULL;
    has_parents_display |= window_count > 0;
    window_count = 0;
}

enum status view_focus(baton_view *view)
{
    if (focused == view)
        return STATUS_OK;
    if (focused && focused->engine)
        (void)engine_make_current(focused->engine, false);
    focused = view;
    return view->engine ? engine_make_current(view->engine, true) : STATUS_OK;
}

// Opening and shutting ----------------------------------------------------------------------------

// The run is described only at the caller's first frame, because by then the GPU has been chosen.
static enum status on_frame(void *context, const struct frame_record *record)
{
    baton_view *view = context;
    if (!view->recorder.run) {
        if (view->arrays_drawn == 0 && record->settings.source != SOURCE_SCENE)
            return STATUS_OK;
        const struct path_state path = engine_path(view->engine, record->settings.path);
        struct gpu_description no_graphics = {.presenter = "offscreen"};
        APPEND(no_graphics.name, "%s", *path.cuda->gpu ? path.cuda->gpu : "the host");
        TRY(recorder_describe(&view->recorder,
                              run_description(json_array(), json_object(), record->settings.path,
                                              path.gpu ? path.gpu : &no_graphics, path.cuda)));
    }
    return recorder_add(&view->recorder, record);
}

static enum status start_window_system(baton_view *view)
{
    static const char advice[] =
        "only a headless view can open, unless `serve` or BATON_SERVE puts it in a browser";
    if (has_parents_display)
        return FAIL(STATUS_UNAVAILABLE, "%s: there is no display after a fork with a window",
                    advice);
    if (window_count == 0 && window_system_start_as_guest() != STATUS_OK)
        return FAIL_WITHIN(STATUS_UNAVAILABLE, "%s", advice);
    window_count++;
    view->has_window_system = true;
    return STATUS_OK;
}

static enum status open_screen(baton_view *view, const char *serve, struct engine_params engine)
{
    const bool has_size = view->asked_size.width > 0;
    const char *address = serve ? serve : server_address_from_environment();
    const struct viewer_params params = {
        .window = {engine.settings.size, .follows_dpi = !has_size, .fits_screen = true,
                   .debug = engine.setup.validate},
        .server = {view->is_served ? address : NULL, !serve, &view->controls, thread_wake},
        .has_given_size = has_size,
        .is_headless = view_is_headless(view),
        .shows_panel = view->flags & BATON_VIEW_HUD,
        .leaves_keys = view->flags & BATON_VIEW_NO_SHORTCUTS,
        .is_view = true,
    };
    if (view_has_window(view))
        TRY(start_window_system(view));
    view->viewer.display.input =
        (struct input){.controls = &view->controls, .on_event = view_add_event, .context = view};
    TRY(viewer_open(&view->viewer, &params, engine, &view->engine));
    if (view->is_served)
        APPEND(view->url, "%s", server_url(view->viewer.remote.server));
    return STATUS_OK;
}

enum status view_start(baton_view *view, const baton_view_params *params)
{
    const enum timing timing = params->trace           ? TIMING_KERNELS
                               : params->timings       ? TIMING_TIMELINE
                               : view_has_screen(view) ? TIMING_STAGES
                                                       : TIMING_OFF;
    const struct settings first = {
        .size = view->asked_size.width > 0 ? view->asked_size : DEFAULT_VIEW_SIZE,
        .in_flight = params->in_flight > 0 ? (uint32_t)params->in_flight : DEFAULT_IN_FLIGHT,
        .vsync = !(view->flags & BATON_VIEW_NO_VSYNC),
    };
    const struct engine_params engine = {
        .setup = {.device = *view->device.text ? view->device.text : NULL,
                  .timing = timing,
                  .verify = view->flags & BATON_VIEW_VERIFY,
                  .validate = view->flags & BATON_VIEW_VALIDATE},
        .settings = view_blank_settings(view, first),
        .on_frame = on_frame,
        .context = view,
    };
    view->next = views;
    views = view;
    view->content = CONTENT_IMAGE;
    view->viewer.camera = view->home;
    view->recorder.timings.has_passes = view->recorder.outlives_captures = true;
    TRY(ignore_other_threads_graphs());
    TRY(recorder_open(&view->recorder,
                      (struct capture_names){.timings = params->timings, .trace = params->trace},
                      false));
    TRY(view_has_screen(view) ? open_screen(view, params->serve, engine)
                              : engine_open(&engine, &view->engine));

    // Start from the engine's effects, which hold the keys' first values, such as a blur's radius.
    for (enum content content = 0; content < CONTENT_COUNT; content++) {
        view->effects[content] = engine_settings(view->engine).effects;
        if (content == CONTENT_SCENE || content == CONTENT_LIGHT)
            picture_suit_effects(NULL, (struct chosen_effects){0}, &view->effects[content]);
    }
    if (view_has_window(view))
        TRY(view_redraw(view));
    view->has_fixed_gpu |= engine_settings(view->engine).path == PATH_CPU;
    view_publish(view);
    view->is_open = true;
    return STATUS_OK;
}

void view_shut(baton_view *view)
{
    view->is_open = false;
    engine_close(&view->engine);
    viewer_close(&view->viewer);
    view->viewer = (struct viewer){0};
    if (view->has_window_system && --window_count == 0)
        window_system_stop();
    view->has_window_system = false;
    (void)recorder_close(&view->recorder); // baton_view_close tells of a capture that was lost.
}

static bool has_lost_display(baton_view *view)
{
    return view->is_open && view_has_window(view) && window_is_lost(view->viewer.display.shown);
}

// Nothing more is drawn, since Mesa's OpenGL can crash on a window that has gone. If the engine can
// no longer give its last frame, reading gives a blank one, and not an error that would end a loop.
static enum status shut_without_display(baton_view *view, bool has_frame)
{
    const struct settings settings = engine_settings(view->engine);
    const size_t bytes = extent_pixels(settings.size) * DISPLAY_PIXEL_BYTES;
    failure_forget();
    has_frame = has_frame && engine_read_last(view->engine, &view->last) == STATUS_OK;
    if (!has_frame && block_fit(&view->last.pixels, ON_HOST, bytes) == STATUS_OK) {
        view->last.settings = settings;
        memset(view->last.pixels->address, 0, bytes);
    }
    notice("the display has gone, so the window is closed%s",
           has_frame ? "" : ", and its last frame is lost");
    view_shut(view);
    failure_forget();
    return STATUS_OK;
}

enum status view_end_if_failed(baton_view *view, enum status status)
{
    if (failure_is_pending()) // Cleaning up can fail too, and has no status to return.
        status = first_failure(status, STATUS_FAILED);
    if (status == STATUS_OK)
        return STATUS_OK;
    if (has_lost_display(view))
        return shut_without_display(view, false);
    pthread_mutex_lock(&view->lock);
    view->status = status;
    snprintf(view->failure, sizeof view->failure, "%s", failure_take());
    pthread_mutex_unlock(&view->lock);
    view_shut(view);
    failure_forget();
    return FAIL(status, "%s", view->failure);
}

void view_unlist(baton_view *view)
{
    baton_view **link = &views;
    while (*link && *link != view)
        link = &(*link)->next;
    if (*link)
        *link = view->next;
    focused = NULL;
}

// Between calls -----------------------------------------------------------------------------------

// The last frame can still be read afterwards.
static enum status close_window(baton_view *view)
{
    TRY(view_focus(view));
    if (has_lost_display(view))
        return shut_without_display(view, engine_has_frame(view->engine));
    if (engine_has_frame(view->engine))
        TRY(view_read(view, &view->last));
    view_shut(view);
    return STATUS_OK;
}

// *idle_us is lowered to when the view next has something to do.
static enum status tend(baton_view *view, double *idle_us)
{
    const struct input *input = &view->viewer.display.input;
    if (input->wants_to_close || view->should_close ||
        (view_has_window(view) && window_system_is_lost()))
        return close_window(view);

    enum upload_state upload = UPLOAD_NONE;
    TRY(view_look(view, &upload));
    double draw_at = upload == UPLOAD_READY ? view->screen_turns.next_due_at : INFINITY;
    // A window's frame takes the GPU from the caller, so while the caller's work is behind, skip
    // every other turn.
    if (view_has_window(view) && view->fps_period_us == 0 && view_has_more_coming(view))
        draw_at += view->screen_period_us;
    if (view_has_screen(view)) {
        const struct display *display = &view->viewer.display;
        const bool follows_input =
            view->content < CONTENT_LIGHT ? input->has_moved_camera : input->has_moved_pointer;
        // A loop of renders that keeps up with the screen leaves no room for a repaint.
        const double repaint_at =
            view->drawn_at + (view->was_asked_for ? 2e6 : 1e6) / display->refresh_rate;
        if (input->needs_frame || view->controls.have_changed ||
            (!view->is_frozen && (view->is_stale || follows_input)))
            draw_at = fmin(draw_at, fmax(view->screen_turns.next_due_at, repaint_at));
        if (viewer_is_minimised(&view->viewer))
            draw_at = INFINITY;
    }
    const double flush_at =
        engine_has_frames_in_flight(view->engine) ? view->drawn_at + FLUSH_AFTER_US : INFINITY;
    const bool wants_screenshot = view->viewer.wants_screenshot && engine_has_frame(view->engine);

    const double due_in_us = wants_screenshot ? 0 : fmin(draw_at, flush_at) - clock_us();
    *idle_us = fmin(*idle_us, fmin(fmax(due_in_us, 0),
                                   upload == UPLOAD_COMING ? UPLOAD_INTERVAL_US : INFINITY));
    if (due_in_us > 0)
        return STATUS_OK;
    TRY(view_focus(view));
    if (wants_screenshot)
        return screenshot_take(&view->viewer);
    return draw_at <= clock_us() ? view_redraw(view) : engine_flush(view->engine);
}

static void follow_drag(baton_view *view)
{
    struct input *input = &view->viewer.display.input;
    const int drag = view->drag;
    input->holds_camera = drag == DRAG_IMAGE || drag == DRAG_NONE;
    view->viewer.holds_image = drag == DRAG_CAMERA || drag == DRAG_NONE;
    input->needs_frame |= view->viewer.holds_image && input->look.doublings > 0;
}

double views_tend(void)
{
    static double polled_at;
    const bool polls = window_count > 0 && clock_us() >= polled_at + INPUT_INTERVAL_US;
    double idle_us = window_count > 0 ? INPUT_INTERVAL_US : INFINITY;
    for (baton_view *view = views; view; view = view->next)
        follow_drag(view);
    if (polls) {
        polled_at = clock_us();
        window_system_poll();
    }
    for (baton_view *view = views; view; view = view->next) {
        if (view->engine)
            viewer_poll_remote(&view->viewer);
        if (view->engine && (polls || view->is_served))
            view_publish(view);
        const enum status status = view->engine ? tend(view, &idle_us) : STATUS_OK;
        if (status != STATUS_OK || (view->engine && failure_is_pending())) {
            (void)view_focus(view);
            (void)view_end_if_failed(view, status);
        }
        failure_forget();
    }
    return idle_us;
}
