// Opening and closing a view, reading it, and its settings.
#include "view/calls.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/validation.h"
#include "files/screenshot.h"
#include "view/thread.h"

#define KNOWN_FLAGS (2 * BATON_VIEW_VALIDATE - 1)
#define MOST_STOPS 30

_Static_assert(+STATUS_FAILED == BATON_VIEW_FAILED &&
                   +STATUS_BAD_INPUT == BATON_VIEW_INVALID_ARGUMENT &&
                   +STATUS_UNAVAILABLE == BATON_VIEW_UNAVAILABLE,
               "a status is a result");

const char *baton_view_error_message(void)
{
    return failure_take();
}

void baton_view_set_log(void (*log)(const char *line))
{
    notice_set_listener(log);
}

enum status check_reserved(const uint64_t *reserved, size_t count)
{
    while (count > 0) {
        if (reserved[--count])
            return FAIL(STATUS_BAD_INPUT,
                        "a struct's reserved fields must be zero: zero all of it first");
    }
    return STATUS_OK;
}

enum status find_name(const char *const *names, int count, const char *what, const char *name,
                      int *out)
{
    char known[128] = "";
    for (*out = 0; *out < count; ++*out) {
        if (!strcmp(names[*out], name))
            return STATUS_OK;
        APPEND(known, "%s%s", *out > 0 ? ", " : "", names[*out]);
    }
    return FAIL(STATUS_BAD_INPUT, "there is no %s \"%s\": it is one of %s", what, name, known);
}

// The id is kept, since asking for it takes a system call.
static pid_t process;

bool view_is_inherited(const baton_view *view)
{
    return view->process != process;
}

enum status view_check(baton_view *view)
{
    if (!view)
        return FAIL(STATUS_BAD_INPUT, "the view is NULL");
    if (view_is_inherited(view))
        return STATUS_OK;
    pthread_mutex_lock(&view->lock);
    const enum status status =
        first_failure(view->status, view->has_refused ? STATUS_UNAVAILABLE : STATUS_OK);
    if (status != STATUS_OK)
        (void)FAIL(status, "%s", view->failure);
    view->has_refused = false;
    if (view->status != STATUS_OK)
        view->has_told_of_failure = true;
    pthread_mutex_unlock(&view->lock);
    return status;
}

struct view_job {
    baton_view *view;
    enum status (*run)(baton_view *view, void *argument);
    void *argument;
};

static enum status run_focused(void *argument)
{
    const struct view_job *job = argument;
    baton_view *view = job->view;
    if (!view->engine)
        return view_check(view);
    enum status status = view_focus(view);
    if (status == STATUS_OK)
        status = job->run(view, job->argument);
    return view_end_if_failed(view, status);
}

enum status view_run(baton_view *view, enum status (*job)(baton_view *view, void *argument),
                     void *argument)
{
    TRY(view_check(view));
    if (view_is_inherited(view))
        return STATUS_OK;
    const enum status status = thread_run(run_focused, &(struct view_job){view, job, argument});
    const enum status now = view_check(view);
    return first_failure(status, now);
}

void view_note_callers_gpu(baton_view *view, int device)
{
    if (device != ON_HOST && !atomic_exchange(&view->has_had_gpu_array, true))
        view->callers_gpu = device;
    else if (view->callers_gpu < 0 && !view->has_fixed_gpu)
        (void)atomic_compare_exchange_strong(&view->callers_gpu, &(int){-1}, cuda_current_device());
}

// Keeping pace ------------------------------------------------------------------------------------

void view_await_turn(baton_view *view, double period_us)
{
    if (!baton_view_is_open(view))
        return;
    pthread_mutex_lock(&view->lock);
    const double due_at = limiter_take_turn(&view->callers_turns, period_us, NULL);
    pthread_mutex_unlock(&view->lock);
    clock_wait_until(due_at);
}

double baton_view_seconds_to_turn(baton_view *view)
{
    if (!baton_view_is_open(view))
        return 0;
    pthread_mutex_lock(&view->lock);
    const double due_at = view->callers_turns.next_due_at;
    pthread_mutex_unlock(&view->lock);
    return fmax(due_at - clock_us(), 0) / 1e6;
}

baton_view_result baton_view_pace(baton_view *view)
{
    const enum status status = view_check(view);
    if (status != STATUS_OK || !baton_view_is_open(view))
        return result_of(status);
    view_await_turn(view, view->screen_period_us);
    return result_of(view_await_arrays(view));
}

// Opening and closing -----------------------------------------------------------------------------

static void after_fork(void)
{
    process = getpid();
    thread_forget();
    views_forget();
}

static void watch_forks(void)
{
    process = getpid();
    os_at_fork(NULL, NULL, after_fork);
}

static enum status take_params(baton_view *view, const baton_view_params *params)
{
    const int width = params->width;
    const int height = params->height;
    int path = PATH_AUTO, up = UP_Y;
    TRY(CHECK_RESERVED(params));
    if (params->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(STATUS_BAD_INPUT, "this release does not know the flags 0x%x", params->flags);
    if ((width || height) && (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE))
        return FAIL(STATUS_BAD_INPUT, "a view cannot be %dx%d: each side is from 1 to %d", width,
                    height, MAX_SIDE);
    if (params->in_flight < 0 || params->in_flight > MAX_SLOTS || !(params->fps >= 0))
        return FAIL(STATUS_BAD_INPUT, "in_flight is from 1 to %d, and fps cannot be negative",
                    MAX_SLOTS);
    if (params->device && !is_device_name(params->device))
        return FAIL(STATUS_BAD_INPUT, "\"%s\" names no GPU: give " DEVICE_NAMES, params->device);
    if (params->path)
        TRY(find_name(path_names, PATH_AUTO + 1, "path", params->path, &path));
    if (params->up)
        TRY(find_name(up_names, UP_AXIS_COUNT, "axis", params->up + (*params->up == '+'), &up));
    if (params->fov != 0 && !(params->fov >= 0.1f && params->fov <= 170))
        return FAIL(STATUS_BAD_INPUT, "the field of view is from 0.1 to 170 degrees, not %g",
                    params->fov);

    view->home = CAMERA_START;
    view->home.up = (enum up_axis)up;
    view->home.fov_degrees = params->fov > 0 ? params->fov : DEFAULT_FOV_DEGREES;
    view->process = process;
    view->flags = params->flags;
    view->is_served =
        params->serve || (!view_is_headless(view) && server_address_from_environment());
    view->asked_path = (enum path_id)path;
    view->asked_size = (struct extent){(uint32_t)width, (uint32_t)height};
    view->fps_period_us = params->fps > 0 ? 1e6 / params->fps : 0;
    // In a window, OpenGL's GPU is not Baton's to choose.
    view->has_fixed_gpu =
        params->device || path == PATH_CPU || (path == PATH_GL && view_has_window(view));
    view->callers_gpu = view->followed_gpu = cuda_current_device();
    if (params->device)
        APPEND(view->device.text, "%s", params->device);
    else if (view->followed_gpu > 0 && !view->has_fixed_gpu)
        APPEND(view->device.text, "cuda:%d", view->followed_gpu);
    pthread_mutex_init(&view->lock, NULL);
    pthread_mutex_init(&view->posting, NULL);
    pthread_mutex_init(&view->controls.lock, NULL);
    pthread_mutex_init(&view->images.lock, NULL);
    view->images.converter = &view->converter;
    return (enum status)baton_view_set_title(view, params->title);
}

// A tab keeps its last picture after the view closes, so draw the caller's last arrays for it.
static enum status draw_for_tabs(baton_view *view)
{
    enum upload_state upload = UPLOAD_NONE;
    TRY(view_await_arrays(view));
    TRY(view_look(view, &upload));
    view->viewer.remote.posts = (struct limiter){0};
    return upload == UPLOAD_READY || view->viewer.display.input.needs_frame ||
                   view->controls.have_changed
               ? view_redraw(view)
               : STATUS_OK;
}

// The frames in flight are finished first, so that the captures have them.
static enum status destroy_view(void *argument)
{
    baton_view *view = argument;
    enum status status = view_focus(view);
    if (status == STATUS_OK && view->is_open && view->is_served &&
        server_is_watched(view->viewer.remote.server))
        status = draw_for_tabs(view);
    if (status == STATUS_OK && view->is_open)
        status = engine_finish(view->engine, NULL);
    view_shut(view);
    view_unlist(view);
    inbox_close(&view->images);
    for (int i = 0; i < view->shape_count; i++) {
        inbox_close(&view->named[i]->inbox);
        free(view->named[i]);
    }
    block_drop(&view->still.pixels);
    converter_close(&view->converter);
    block_drop(&view->snapshot.pixels);
    block_drop(&view->last.pixels);
    view->is_destroyed = true;
    if (view->status == STATUS_OK && status == STATUS_OK && view->has_refused)
        return FAIL(STATUS_UNAVAILABLE, "%s", view->failure);
    if (view->status != STATUS_OK) { // Later failures only follow from the view's first failure.
        failure_forget();
        return view->has_told_of_failure ? STATUS_OK : FAIL(view->status, "%s", view->failure);
    }
    if (status == STATUS_OK && *view->recorder.first_loss)
        return FAIL(STATUS_FAILED, "%s", view->recorder.first_loss);
    return status == STATUS_OK && view->flags & BATON_VIEW_VALIDATE ? validation_verdict() : status;
}

struct opening {
    baton_view *view;
    const baton_view_params *params;
};

static enum status start_view(void *argument)
{
    const struct opening *opening = argument;
    baton_view *view = opening->view;
    enum status status = view_focus(view);
    if (status == STATUS_OK)
        status = view_start(view, opening->params);
    return view_end_if_failed(view, status) == STATUS_OK ? STATUS_OK : destroy_view(view);
}

static enum status open_view(baton_view *view, const baton_view_params *params)
{
    static pthread_once_t forks = PTHREAD_ONCE_INIT, exits = PTHREAD_ONCE_INIT;
    pthread_once(&forks, watch_forks);
    TRY(take_params(view, params));
    TRY(thread_retain(views_tend));
    const enum status status = thread_run(start_view, &(struct opening){view, params});
    if (status == STATUS_OK)
        pthread_once(&exits, thread_pause_at_exit);
    else
        thread_release();
    return status;
}

baton_view_result baton_view_open(const baton_view_params *params, baton_view **out)
{
    if (!out)
        return result_of(FAIL(STATUS_BAD_INPUT, "`out` is NULL"));
    *out = calloc(1, sizeof **out);
    const enum status status =
        *out ? open_view(*out, params ? params : &(baton_view_params){0}) : FAIL_NO_MEMORY();
    if (status != STATUS_OK) {
        free(*out);
        *out = NULL;
    }
    return result_of(status);
}

baton_view_result baton_view_close(baton_view **view)
{
    if (!view || !*view || view_is_inherited(*view)) {
        if (view)
            *view = NULL;
        return BATON_VIEW_OK;
    }
    const enum status status = thread_run(destroy_view, *view);
    if ((*view)->is_destroyed) {
        thread_release();
        free(*view);
        *view = NULL;
    } else { // The call came from a pass. The window at least can close, once the frame is over.
        (*view)->should_close = true;
    }
    return result_of(status);
}

bool baton_view_is_open(const baton_view *view)
{
    return view && view->is_open && !view_is_inherited(view);
}

const char *baton_view_url(const baton_view *view)
{
    return view && view->is_served ? view->url : NULL;
}

// The last frame ----------------------------------------------------------------------------------

static enum status read_when_ready(baton_view *view, void *argument)
{
    struct snapshot *out = argument;
    if (view->snapshot.pixels && view->snapshot.pixels->holders > 1) // Another thread is saving it.
        block_drop(&view->snapshot.pixels);
    TRY(view_await_arrays(view));
    TRY(view_read(view, &view->snapshot));
    *out = (struct snapshot){block_hold(view->snapshot.pixels), view->snapshot.settings};
    return STATUS_OK;
}

// The caller must drop out->pixels, even if this fails.
static enum status read_last(baton_view *view, struct snapshot *out)
{
    TRY(view_run(view, read_when_ready, out));
    if (!out->pixels && view->last.settings.size.width > 0)
        *out = (struct snapshot){block_hold(view->last.pixels), view->last.settings};
    return out->pixels ? STATUS_OK
                       : FAIL(STATUS_BAD_INPUT, "the view was closed with no frame to read");
}

baton_view_result baton_view_read(baton_view *view, baton_view_pixels *out)
{
    struct snapshot last = {0};
    const enum status status =
        out ? read_last(view, &last) : FAIL(STATUS_BAD_INPUT, "`out` is NULL");
    if (status == STATUS_OK)
        *out = (baton_view_pixels){(int)last.settings.size.width, (int)last.settings.size.height,
                                   last.pixels->address};
    block_drop(&last.pixels);
    return result_of(status);
}

baton_view_result baton_view_save(baton_view *view, const char *png_file)
{
    if (!png_file || !has_extension(png_file, ".png"))
        return result_of(FAIL(STATUS_BAD_INPUT, "cannot write %s: the name must end in .png",
                              png_file ? png_file : "NULL"));
    struct snapshot last = {0};
    enum status status = read_last(view, &last);
    if (status == STATUS_OK)
        status = snapshot_save_png(&last, png_file);
    block_drop(&last.pixels);
    return result_of(status);
}

// Input and settings ------------------------------------------------------------------------------

baton_view_state baton_view_get_state(const baton_view *view)
{
    if (!view || view_is_inherited(view))
        return view ? view->state : (baton_view_state){.path = ""};
    pthread_mutex_t *lock = &((baton_view *)view)->lock;
    pthread_mutex_lock(lock);
    const baton_view_state state = view->state;
    pthread_mutex_unlock(lock);
    return state;
}

static enum status keep_effects(baton_view *view, void *argument)
{
    const struct effects *wanted = argument;
    for (struct effects *effects = view->effects; effects < &view->effects[CONTENT_IMAGE];
         effects++) {
        effects->auto_exposure = wanted->auto_exposure;
        effects->exposure_stops = wanted->exposure_stops;
        effects->bloom = wanted->bloom;
        effects->tonemap = wanted->tonemap;
    }
    view->is_stale = true;
    return STATUS_OK;
}

static enum status set_effects(baton_view *view, const baton_view_effects *effects)
{
    int tonemap = TONEMAP_NONE;
    if (!effects || !(fabsf(effects->exposure) <= MOST_STOPS) ||
        !(effects->bloom >= 0 && effects->bloom <= 1))
        return FAIL(STATUS_BAD_INPUT,
                    "the exposure is from -%d to %d stops, and the bloom from 0 to 1", MOST_STOPS,
                    MOST_STOPS);
    TRY(CHECK_RESERVED(effects));
    if (effects->tonemap)
        TRY(find_name(tonemap_names, TONEMAP_NONE + 1, "tone mapper", effects->tonemap, &tonemap));
    struct effects wanted = {
        .auto_exposure = effects->auto_exposure,
        .exposure_stops = effects->exposure,
        .bloom = effects->bloom,
        .tonemap = (enum tonemap)tonemap,
    };
    return view_run(view, keep_effects, &wanted);
}

baton_view_result baton_view_set_effects(baton_view *view, const baton_view_effects *effects)
{
    return result_of(set_effects(view, effects));
}
