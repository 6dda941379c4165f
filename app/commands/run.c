#include "commands/run.h"

#include <unistd.h>

#include "base/validation.h"
#include "base/watchdog.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "files/cube.h"
#include "files/picture_load.h"
#include "files/picture_save.h"
#include "os/system.h"

#define TEARDOWN_SECONDS 2

// Opening and closing -----------------------------------------------------------------------------

// The watchdog's thread calls this while the main thread is held up in a driver. Nothing is torn
// down, since the teardown would be held up too.
static void give_up(void *context)
{
    struct run *run = context;
    notice("%s", failure_take());
    run->recorder.results.is_cut_short = options_are_for_bench(&run->options);
    recorder_close(&run->recorder);
    recorder_close(&run->key_report);
    interrupt_pass_on();
    os_exit_now(STATUS_FAILED);
}

// A kernel that does not compile is a failure, except in a window, which can wait for a mended one.
static enum status load_effect_files(struct run *run, struct effects *effects)
{
    const struct options *options = &run->options;
    if (options->lut_file) {
        TRY(lut_load(options->lut_file, &run->lut));
        run->lut.name = options->lut_file;
        effects->lut = &run->lut;
    }
    if (options->kernel_file)
        TRY(live_kernel_open(&run->kernel, options->kernel_file));
    effects->kernel = run->kernel.good;
    const char *error = run->kernel.error;
    return *error && options->command != COMMAND_WINDOW ? FAIL(STATUS_BAD_INPUT, "%s", error)
                                                        : STATUS_OK;
}

static enum timing timing_for(const struct options *options)
{
    const struct capture_names *captures = &options->captures;
    if (captures->trace)
        return TIMING_KERNELS;
    if (captures->report || captures->json || options_are_for_bench(options))
        return TIMING_TIMELINE;
    // A window's HUD always wants the times, and so does the count of late frames.
    return options->command == COMMAND_WINDOW || captures->timings ||
                   options->settings.sharing.fps > 0
               ? TIMING_STAGES
               : TIMING_OFF;
}

static enum status open_window(struct run *run, struct engine_params params)
{
    const struct options *options = &run->options;
    const bool has_given_size = options->settings.size.width > 0;
    const struct viewer_params viewer = {
        .window = {.size = params.settings.size,
                   .follows_dpi = !has_given_size && !params.settings.picture,
                   .fits_screen = !has_given_size,
                   .debug = params.setup.validate,
                   .offloads = true},
        .server = {options->serve, .takes_next_port = options->takes_next_port},
        .has_given_size = has_given_size,
        .shows_panel = options->hud,
        .chosen = options->chosen,
        .lut = params.settings.effects.lut,
        .kernel = options->kernel_file ? &run->kernel : NULL,
    };
    return viewer_open(&run->viewer, &viewer, params, &run->engine);
}

// An option that does nothing is no error, as a script may give the same options to every run.
static void mention_idle_options(const struct options *options, const struct settings *settings)
{
    const struct sharing *sharing = &settings->sharing;
    if (sharing->background_writes_to_host && sharing->background_us == 0)
        notice("--background-memory does nothing without --background");
    if (sharing->sync_domains && sharing->background_us == 0)
        notice("--sync-domains does nothing without --background");
    const struct effects *effects = &settings->effects;
    if (effects->keeps_light && (effects->lut || effects->sharpens ||
                                 (options->chosen.tonemap && effects->tonemap != TONEMAP_NONE)))
        notice("an EXR holds the frame before --tonemap, --lut and --sharpen");
    if (options->setup.numa && settings->path == PATH_CPU)
        notice("--numa does nothing on the cpu path");
}

enum status run_start(struct run *run, struct engine_params *params)
{
    const struct options *options = &run->options;
    struct settings *settings = &params->settings;
    params->setup = options->setup;
    params->setup.timing = timing_for(options);
    params->setup.may_switch_to_inline =
        options_are_for_bench(options) ? set_has(options->bench.paths, PATH_INLINE)
                                       : options->command == COMMAND_WINDOW || options->cycle > 0;
    *settings = options->settings;
    settings->picture = run->pictures[0].pixels ? &run->pictures[0] : NULL;
    picture_suit_effects(settings->picture, options->chosen, &settings->effects);
    settings->effects.is_over_black =
        options->command == COMMAND_WINDOW ||
        (options->output && !picture_name_holds_alpha(options->output));
    if (settings->size.width == 0)
        settings->size =
            settings->picture ? picture_shown_size(settings->picture) : (struct extent){1280, 720};

    interrupt_listen();
    TRY(watchdog_start(give_up, run));
    TRY(load_effect_files(run, &settings->effects));
    return recorder_open(&run->recorder, options->captures, options_are_for_bench(options));
}

enum status run_open(struct run *run, struct engine_params params)
{
    const struct options *options = &run->options;
    TRY(run_start(run, &params));
    const bool has_window = options->command == COMMAND_WINDOW;
    params.setup.ignores_cuda =
        params.settings.path == PATH_CPU && options->cycle == 0 && !has_window;
    TRY(has_window ? open_window(run, params) : engine_open(&params, &run->engine));

    const struct settings settings = engine_settings(run->engine);
    if (options->kernel_file && settings.path == PATH_CPU) // Even if it did not compile.
        return FAIL(STATUS_UNAVAILABLE, "the cpu path has no CUDA to run --kernel on");
    run->summary.latest.settings = settings; // In case the run ends with no frame.
    mention_idle_options(options, &settings);
    return run_describe(run);
}

static void tear_down(struct run *run)
{
    engine_close(&run->engine);
    block_drop(&run->snapshot.pixels);
    watchdog_stop();
    viewer_close(&run->viewer);
    live_kernel_close(&run->kernel);
    lut_free(&run->lut);
    for (size_t i = 0; i < COUNT_OF(run->pictures); i++)
        picture_free(&run->pictures[i]);
}

enum status run_close(struct run *run, enum status status)
{
    const bool has_failed = status != STATUS_OK;
    if (has_failed && failure_is_pending())
        notice("%s", failure_take());
    status = first_failure(status, recorder_close(&run->recorder));
    status = first_failure(status, recorder_close(&run->key_report));
    if (has_failed) { // Neither API may ever become idle.
        watchdog_stop();
        interrupt_set_deadline(TEARDOWN_SECONDS, status);
    }
    tear_down(run);
    if (!has_failed)
        return first_failure(status, validation_verdict());
    failure_forget();
    return status;
}

// Between frames ----------------------------------------------------------------------------------

enum status run_record(void *context, const struct frame_record *record)
{
    struct run *run = context;
    run->summary.latest = *record;
    run->summary.frames++;
    run->summary.has_used[record->settings.path] = true;
    frame_record_count(record, &run->summary.deadlines);
    return recorder_add(&run->recorder, record);
}

enum status run_cycle_if_due(struct run *run)
{
    const uint64_t cycle = run->options.cycle;
    const uint64_t made = cycle > 0 ? engine_frame_count(run->engine) : 0;
    return made > 0 && made % cycle == 0 ? change_to_next_path(run->engine) : STATUS_OK;
}

struct picture *run_spare_picture(struct run *run)
{
    return &run->pictures[engine_settings(run->engine).picture == &run->pictures[0]];
}

enum status run_change_picture(struct run *run, struct settings settings, const char **refusal)
{
    TRY(engine_change(run->engine, settings, refusal));
    const struct picture *kept = engine_settings(run->engine).picture;
    for (size_t i = 0; i < COUNT_OF(run->pictures); i++) {
        if (&run->pictures[i] != kept)
            picture_free(&run->pictures[i]);
    }
    return STATUS_OK;
}

enum status run_open_picture(struct run *run, const char *file)
{
    struct settings settings = engine_settings(run->engine);
    struct picture *picture = run_spare_picture(run);
    TRY(engine_finish(run->engine, NULL));
    const enum status loaded = is_stream(file)
                                   ? FAIL(STATUS_BAD_INPUT, "%s is not an ordinary file", file)
                                   : picture_load(file, run->options.floats, picture);
    if (loaded != STATUS_OK) {
        engine_tell(run->engine, "%s", failure_take());
        return STATUS_OK;
    }

    const char *refusal = NULL;
    const bool has_window = run->options.command == COMMAND_WINDOW;
    settings.picture = picture;
    picture_suit_effects(picture, has_window ? run->viewer.params.chosen : run->options.chosen,
                         &settings.effects);
    TRY(run_change_picture(run, settings, &refusal));
    if (refusal) {
        engine_tell(run->engine, "cannot show %s: %s", file, refusal);
    } else {
        snprintf(run->dropped_file.text, sizeof run->dropped_file.text, "%s", file);
        run->options.image = run->dropped_file.text;
    }
    return STATUS_OK;
}

enum status run_save_frame(struct run *run, const char *name)
{
    TRY(engine_read_last(run->engine, &run->snapshot));
    const struct settings *settings = &run->snapshot.settings;
    return picture_save(name, &(struct saved_frame){settings->size, run->snapshot.pixels->address,
                                                    settings->effects.has_transparency,
                                                    settings->effects.is_premultiplied, false});
}

void run_mention_lost_light(const struct run *run)
{
    const struct settings settings = engine_settings(run->engine);
    const struct effects *effects = &settings.effects;
    if (effects->has_transparency && settings.picture->glows && !effects->is_premultiplied)
        notice(
            "%s has light where it is transparent, which is lost in a PNG; render it to an EXR to "
            "keep it, or to a JPEG to see it over black",
            run->options.image);
}
