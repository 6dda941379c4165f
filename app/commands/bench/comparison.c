#include "commands/bench/bench.h"

#include <unistd.h>

#include "base/clock.h"
#include "commands/bench/pixels.h"
#include "commands/interrupt.h"
#include "os/files.h"

#define WARM_UP_US 40e3
#define TURN_US 160e3

// After two rounds, a path sits out once its total time is over this much for each planned round.
#define ALLOWANCE_US 500e3

enum status comparison_on_frame(void *context, const struct frame_record *finished)
{
    struct bench *bench = context;
    struct frame_record record = *finished;
    record.round = bench->round;
    const bool is_timed = record.number >= bench->timed_from && record.number < bench->timed_to;
    return is_timed ? recorder_add(&bench->run->recorder, &record) : STATUS_OK;
}

static enum status do_nothing(void *context, const struct pass_call *call)
{
    (void)context, (void)call;
    return STATUS_OK;
}

static enum status make_frame(struct engine *engine, struct frame_request request)
{
    const struct settings settings = engine_settings(engine);
    request.pass.run = pass_exists(&settings.pass) ? do_nothing : NULL;
    return engine_make_frame(engine, request);
}

// Starts afresh, so that nothing is left over from the timed frames.
static enum status take_picture(struct engine *engine, struct snapshot *out)
{
    TRY(engine_start_afresh(engine));
    TRY(make_frame(engine, (struct frame_request){.seconds = 1, .is_kept = true}));
    TRY(engine_finish(engine, NULL));
    return engine_read_last(engine, out);
}

enum status comparison_prepare(struct bench *bench)
{
    block_drop(&bench->expected.pixels);
    return take_picture(bench->engine, &bench->expected);
}

// At least this many frames, for at least this long.
static enum status make_frames(struct engine *engine, uint64_t frames, double microseconds)
{
    const double until = clock_us() + microseconds;
    for (uint64_t i = 0; (i < frames || clock_us() < until) && !interrupt_has_come(); i++)
        TRY(make_frame(engine, (struct frame_request){0}));
    return STATUS_OK;
}

// Untimed frames before and after keep the queue full for the first and last timed frames too.
static enum status take_turn(struct bench *bench)
{
    struct engine *engine = bench->engine;
    const struct settings settings = engine_settings(engine);
    const uint64_t frames = bench->run->options.frames;
    // The cpu path does one frame at a time, and is too slow for many untimed frames.
    const bool is_queued = settings.path != PATH_CPU;
    const uint64_t queue = is_queued ? settings.in_flight : 0;

    TRY(make_frames(engine, 2 * queue + 1, WARM_UP_US));
    bench->timed_from = engine_frame_count(engine);
    bench->timed_to = UINT64_MAX;
    TRY(frames > 0 ? make_frames(engine, frames, 0) : make_frames(engine, 4 * queue + 2, TURN_US));
    bench->timed_to = engine_frame_count(engine);
    TRY(make_frames(engine, is_queued ? queue : settings.lag, 0));
    return engine_finish(engine, NULL);
}

static enum status check_pixels(struct bench *bench)
{
    const struct settings settings = engine_settings(bench->engine);
    const struct group *group = results_find(bench->results, &settings);
    if (!group || !group->series[settings.path])
        return STATUS_OK; // The turn was interrupted before its first frame.
    struct snapshot frame = {0};
    const enum status status = take_picture(bench->engine, &frame);
    const bool is_drawn_alike = settings.picture || settings.path != PATH_GL;
    if (status == STATUS_OK)
        group->series[settings.path]->pixels = pixels_compare(
            frame.pixels->address, bench->expected.pixels->address, settings.size, is_drawn_alike);
    block_drop(&frame.pixels);
    return status;
}

// A path that has started can still fail at this size. It is listed, and the others go on.
static enum status try_path(struct bench *bench, enum path_id id, const char *conditions)
{
    const char *refusal = NULL;
    if (!*engine_path(bench->engine, id).refusal)
        TRY(change_path_quietly(bench->engine, id, &refusal));
    if (refusal && id == PATH_SHADER)
        return FAIL(STATUS_FAILED, "the floor cannot be measured: %s", refusal);
    if (refusal)
        snprintf(bench->results->unavailable[id], REASON_BYTES, "on %s: %s", conditions, refusal);
    return STATUS_OK;
}

static void progress_begin(struct progress *progress, const char *title)
{
    progress->title = phrase("%d of %d: %s", ++progress->begun, progress->total, title);
    if (!os_is_terminal(STDERR_FILENO))
        notice("%s", progress->title.text);
}

static void progress_show(struct progress *progress, unsigned round, unsigned rounds,
                          const char *path)
{
    progress->is_showing = os_is_terminal(STDERR_FILENO);
    if (progress->is_showing)
        fprintf(stderr, "\r%s, round %u of %u, %s\033[K", progress->title.text, round, rounds,
                path);
}

enum status comparison_run(struct bench *bench, uint32_t paths)
{
    const struct settings settings = engine_settings(bench->engine);
    const struct phrase conditions = conditions_text(&settings);
    const uint32_t rounds = bench->options.rounds;
    const double allowance = bench->run->options.frames > 0 ? INFINITY : rounds * ALLOWANCE_US;
    double used[PATH_ID_COUNT] = {0};
    progress_begin(&bench->progress, conditions.text);

    for (uint32_t round = 1; round <= rounds; round++) {
        bench->round = round;
        for (unsigned turn = 0; turn < PATH_ID_COUNT && !interrupt_has_come(); turn++) {
            // Back and forth, so that no path always inherits the GPU from the same one.
            const enum path_id id = round % 2 ? turn : PATH_ID_COUNT - 1 - turn;
            if (!set_has(paths, id) || (round > 2 && used[id] > allowance))
                continue;
            progress_show(&bench->progress, round, rounds, path_names[id]);
            const double started_at = clock_us();
            TRY(try_path(bench, id, conditions.text));
            if (engine_settings(bench->engine).path != id)
                continue;
            TRY(take_turn(bench));
            if (round == 1)
                TRY(check_pixels(bench));
            used[id] += clock_us() - started_at;
        }
    }
    return STATUS_OK;
}
