#include <string.h>

#include "commands/bench/pixels.h"
#include "commands/bench/test_picture.h"
#include "commands/doctor/surveys.h"
#include "engine/viewer.h"

#define SIDE 64
#define FRAMES (2 * DEFAULT_IN_FLIGHT) // So that every slot is used again.

json_t *trial_blank(const struct trial *trial)
{
    json_t *out =
        UNKNOWN_FACTS("status", "error", "diagnosis", "path", "gpu", "uuid", "driver", "presenter");
    json_put(&out, "path", json_text(path_names[trial->path]));
    return out;
}

// The picture is still, so the exposure is too, and every frame should be as the first.
static enum status check_round_trip(struct engine *engine)
{
    const struct settings settings = engine_settings(engine);
    struct snapshot last = {0};
    for (int i = 1; i <= FRAMES; i++)
        TRY(engine_make_frame(engine, (struct frame_request){.is_kept = i == FRAMES}));
    TRY(engine_read_last(engine, &last));
    return pixels_match_reference(last.pixels->address, settings.picture, &settings.effects);
}

static enum status show_frames(struct viewer *viewer)
{
    while (engine_frame_count(viewer->engine) < (uint64_t)FRAMES &&
           !viewer->display.input.wants_to_close) {
        TRY(viewer_take_input(viewer));
        if (viewer_wants_frame(viewer))
            TRY(viewer_make_frame(viewer, (struct frame_request){0}));
    }
    return engine_finish(viewer->engine, NULL);
}

static enum status open_engine(const struct trial *trial, const struct options *options,
                               const struct picture *picture, struct viewer *viewer,
                               struct engine **engine)
{
    struct engine_params params = {options->setup, .settings = options->settings};
    params.setup.verify = true;
    params.setup.ignores_cuda = trial->path == PATH_CPU && !trial->has_window;
    params.setup.timing = trial->has_window ? TIMING_STAGES : TIMING_OFF;
    params.settings.path = trial->path;
    params.settings.picture = picture;
    params.settings.size = picture->size;
    params.settings.vsync = false; // A screen that is asleep may never give a vsync.
    if (!trial->has_window)
        return engine_open(&params, engine);

    const struct window_params window = {picture->size, .offloads = true};
    TRY(window_system_start());
    return viewer_open(viewer, &(struct viewer_params){.window = window}, params, engine);
}

// The GPU is described even after a failure, since which GPU a trial got is often the cause.
static enum status describe_start(struct path_state path, enum status status, json_t **answer)
{
    if (path.gpu) {
        json_put(answer, "gpu", json_text(path.gpu->name));
        json_put(answer, "uuid", json_text(*path.gpu->uuid ? path.gpu->uuid : NULL));
        json_put(answer, "driver", json_text(path.gpu->driver));
        json_put(answer, "presenter", json_text(path.gpu->presenter));
    }
    if (!*path.refusal)
        return status;
    // Any second sentence is advice for every machine, and the doctor has better advice.
    const char *stop = strstr(path.refusal, ". ");
    failure_forget();
    return FAIL(status, "%.*s", (int)(stop ? (size_t)(stop - path.refusal) : strlen(path.refusal)),
                path.refusal);
}

// A trial starts no watchdog: the doctor keeps time itself, and reports a hang as a hang.
enum status trial_run(const struct trial *trial, const struct options *options, json_t **answer)
{
    struct picture picture = {0};
    struct viewer viewer = {0};
    struct engine *engine = NULL;
    TRY(test_picture_create((struct extent){SIDE, SIDE}, &picture));
    const enum status opened = open_engine(trial, options, &picture, &viewer, &engine);
    TRY(engine ? describe_start(engine_path(engine, trial->path), opened, answer) : opened);
    TRY(trial->has_window ? show_frames(&viewer) : check_round_trip(engine));
    engine_close(&engine);
    viewer_close(&viewer);
    picture_free(&picture);
    return failure_is_pending() ? STATUS_FAILED : STATUS_OK;
}
