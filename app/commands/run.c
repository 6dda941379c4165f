#include "commands/run.h"

#include <stdarg.h>
#include <unistd.h>

#include "base/validation.h"
#include "base/watchdog.h"
#include "commands/interrupt.h"
#include "files/cube.h"
#include "measure/run_description.h"

#define TEARDOWN_SECONDS 2

static struct extent first_size(const struct options *options, const struct picture *picture)
{
    if (options->size.width > 0)
        return options->size;
    return picture->pixels ? picture->size : (struct extent){1280, 720};
}

// A window can wait for a kernel to be mended.
static enum status load_effect_files(struct session *session)
{
    struct options *options = &session->options;
    if (options->lut_file) {
        TRY(lut_load(options->lut_file, &session->lut));
        session->lut.name = options->lut_file;
        options->effects.lut = &session->lut;
    }
    if (options->kernel_file)
        TRY(live_kernel_open(&session->kernel, options->kernel_file));
    options->effects.kernel = session->kernel.good;
    const char *error = session->kernel.error;
    return *error && !session->has_window ? FAIL(STATUS_BAD_INPUT, "%s", error) : STATUS_OK;
}

// These are not errors, as a script may give the same options to every run.
static void mention_idle_options(const struct session *session)
{
    const struct sharing *sharing = &session->options.sharing;
    if (sharing->background_writes_to_host && sharing->background_us == 0)
        notice("--background-memory does nothing without --background");
    if (sharing->sync_domains && sharing->background_us == 0)
        notice("--sync-domains does nothing without --background");
    const struct effects *effects = &session->options.effects;
    if (effects->keeps_light &&
        (effects->lut || effects->sharpens ||
         (session->options.chosen.tonemap && effects->tonemap != TONEMAP_NONE)))
        notice("an EXR holds the frame before --tonemap, --lut and --sharpen");
    if (session->options.numa && session->board.current == PATH_CPU)
        notice("--numa does nothing on the cpu path");
}

void session_salvage(void *context)
{
    struct session *session = context;
    session->recorder.results.is_cut_short = options_are_for_bench(&session->options);
    recorder_close(&session->recorder);
}

// Nothing is torn down: that would only be held up too.
static void give_up(void *session)
{
    notice("%s", failure_take());
    session_salvage(session);
    interrupt_pass_on();
    _exit(STATUS_FAILED);
}

enum status session_open(struct session *session, const struct options *options,
                         struct picture *picture)
{
    const struct extent size = first_size(options, picture);
    const bool has_given_size = options->size.width > 0;
    session->options = *options;
    options_suit_scene(&session->options, picture);
    session->camera = CAMERA_START;
    session->has_window = options->command == COMMAND_WINDOW;
    session->display.input.camera = &session->camera;
    session->display.params = (struct window_params){
        .size = size,
        .follows_dpi = !has_given_size && !picture->pixels,
        .fits_screen = !has_given_size,
        .debug = options->validate,
    };

    TRY(watchdog_start(give_up, session));
    TRY(load_effect_files(session));
    TRY(recorder_open(&session->recorder, options));
    TRY(switchboard_open(&session->board, &session->options,
                         session->has_window ? &session->display : NULL, picture));
    if (options->kernel_file &&
        !switchboard_path(&session->board)->type->has_kernels) // Even a broken one.
        return FAIL(STATUS_UNAVAILABLE, "the cpu path has no CUDA to run --kernel on");
    if (options_are_for_bench(options)) // It chooses its own paths and sizes.
        return STATUS_OK;
    mention_idle_options(session);
    TRY(session_describe(session));
    // A window's loop follows the window's size.
    return session->has_window ? STATUS_OK : switchboard_refresh(&session->board, size);
}

enum status session_describe(struct session *session)
{
    const struct switchboard *board = &session->board;
    json_t *run = run_description(&session->options, board->current, switchboard_graphics(board),
                                  &switchboard_path(board)->cuda);
    // A benchmark has opened all of its paths by now.
    for (enum path_id id = 0; options_are_for_bench(&session->options) && id < PATH_COUNT; id++) {
        if (board->paths[id])
            describe_apis(&run, board->graphics[api_of(id)], &board->paths[id]->cuda);
    }
    return recorder_describe(&session->recorder, run);
}

struct conditions session_conditions(const struct session *session)
{
    const struct options *options = &session->options;
    return (struct conditions){
        .size = session->board.size,
        .effects = options->effects,
        .sharing = options->sharing,
        .is_picture = session->board.picture.pixels != NULL,
        .scene_number = session->drop_count,
        .vsync = session->has_window && options->vsync,
        .in_flight = options->in_flight,
        .lag = options->lag,
    };
}

void session_tell(struct session *session, const char *format, ...)
{
    char line[HUD_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    notice("%s", line);
    hud_say(&session->hud, line);
}

static void tear_down(struct session *session)
{
    schedule_close(&session->schedule);
    switchboard_close(&session->board);
    watchdog_stop();
    display_close(&session->display);
    hud_destroy(&session->hud);
    live_kernel_close(&session->kernel);
    lut_free(&session->lut);
}

enum status session_close(struct session *session)
{
    const enum status status = recorder_close(&session->recorder);
    tear_down(session);
    return first_failure(status, validation_verdict());
}

void session_abandon(struct session *session, enum status status)
{
    recorder_close(&session->recorder);
    watchdog_stop();
    // After a failure, neither API may ever become idle.
    interrupt_set_deadline(TEARDOWN_SECONDS, status);
    tear_down(session);
    failure_forget();
}
