#include "commands/doctor/trial.h"

#include <string.h>

#include "base/watchdog.h"
#include "commands/bench/pixels.h"
#include "commands/bench/test_picture.h"
#include "commands/commands.h"
#include "commands/doctor/facts.h"
#include "engine/frames.h"

#define SIDE 64
#define FRAMES (2 * DEFAULT_IN_FLIGHT) // So that every slot is used again.
#define FRAME_BYTES (SIDE * SIDE * DISPLAY_PIXEL_BYTES)

json_t *trial_blank(const struct trial *trial)
{
    json_t *out =
        UNKNOWN_FACTS("status", "error", "diagnosis", "path", "gpu", "uuid", "driver", "presenter");
    json_put(&out, "path", json_text(path_names[trial->path]));
    return out;
}

// The picture is still, so the exposure is too, and every frame should be as the first.
static enum status check_round_trip(struct session *session)
{
    uint8_t actual[FRAME_BYTES] = {0};
    for (int i = 1; i <= FRAMES; i++)
        TRY(frames_submit(session, (struct frame_request){.copy_to = i == FRAMES ? actual : NULL}));
    TRY(frames_drain(session));
    return pixels_match_reference(actual, &session->board.picture, &session->options.effects);
}

static void describe_graphics(json_t **answer, const struct graphics *graphics)
{
    const struct gpu_description *gpu = &graphics->gpu;
    json_put(answer, "gpu", json_text(gpu->name));
    json_put(answer, "uuid", json_text(*gpu->uuid ? gpu->uuid : NULL));
    json_put(answer, "driver", json_text(gpu->driver));
    json_put(answer, "presenter", json_text(graphics->presenter));
}

static enum status open_session(struct session *session, const struct trial *trial, json_t **answer)
{
    struct options options = *trial->options;
    options.command = trial->has_window ? COMMAND_WINDOW : COMMAND_RENDER;
    options.path = trial->path;
    options.size = (struct extent){SIDE, SIDE};
    options.frames = (uint64_t)FRAMES;
    options.verify = true;
    options.hud = false;
    options.vsync = false; // A screen that is asleep may never give one.

    struct picture picture = {0};
    TRY(test_picture_create(options.size, &picture));
    const enum status status = session_open(session, &options, &picture);
    watchdog_stop(); // The doctor keeps time itself, and reports a hang as one.
    // Which GPU it got is often the reason that it failed.
    if (session->board.graphics[api_of(trial->path)])
        describe_graphics(answer, session->board.graphics[api_of(trial->path)]);

    const char *refusal = session->board.refusals[trial->path];
    if (!*refusal)
        return status;
    // Any second sentence is advice for every machine, and the doctor has better.
    const char *stop = strstr(refusal, ". ");
    failure_forget();
    return FAIL(status, "%.*s", stop ? (int)(stop - refusal) : REFUSAL_BYTES, refusal);
}

enum status trial_run(const void *argument, json_t **answer)
{
    const struct trial *trial = argument;
    struct session session = {0};
    if (trial->has_window)
        TRY(window_system_start());
    TRY(open_session(&session, trial, answer));
    TRY(trial->has_window ? run_window(&session) : check_round_trip(&session));
    TRY(session_close(&session));
    return failure_is_pending() ? STATUS_FAILED : STATUS_OK;
}
