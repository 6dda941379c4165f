#include <inttypes.h>
#include <string.h>

#include "commands/bench/bench.h"
#include "commands/commands.h"
#include "commands/doctor/doctor.h"
#include "commands/interrupt.h"
#include "commands/outputs.h"
#include "files/name_pattern.h"
#include "files/picture_load.h"
#include "files/picture_save.h"

#define DEFAULT_OUTPUT "baton.png"

struct summary {
    uint64_t frames;
    struct extent size;
    bool has_used[PATH_COUNT];
    double seconds;
    struct deadline_stats deadlines;
    uint32_t green_sms;
};

// "the cpu path", or "the vulkan, gl and cpu paths".
static void print_paths(const bool has_used[PATH_COUNT])
{
    int count = 0;
    for (int id = 0; id < PATH_COUNT; id++)
        count += has_used[id];
    for (int id = 0, printed = 0; id < PATH_COUNT; id++) {
        if (!has_used[id])
            continue;
        printed++;
        printf("%s%s",
               printed == 1       ? " on the "
               : printed == count ? " and "
                                  : ", ",
               path_names[id]);
    }
    if (count > 0)
        printf(" path%s", count > 1 ? "s" : "");
}

static void print_summary(const struct summary *summary, const struct options *options)
{
    printf("%" PRIu64 " frame%s of %ux%u", summary->frames, summary->frames == 1 ? "" : "s",
           summary->size.width, summary->size.height);
    print_paths(summary->has_used);
    if (summary->frames > 1)
        printf(", %.1f a second", (double)summary->frames / summary->seconds);
    if (!isnan(deadline_stats_missed_percent(&summary->deadlines)))
        printf(", %.1f%% missed", deadline_stats_missed_percent(&summary->deadlines));
    if (summary->green_sms > 0)
        printf(", effects on %u SMs", summary->green_sms);
    if (!isnan(deadline_stats_waves_per_s(&summary->deadlines)))
        printf(", background_waves_per_s %.0f", deadline_stats_waves_per_s(&summary->deadlines));
    if (options->verify)
        printf(", none stale");
    if (options->output)
        printf("; wrote %s", pattern_name(options->output, 0).text);
    if (options->output && pattern_is_numbered(options->output) && summary->frames > 1)
        printf(" to %s", pattern_name(options->output, summary->frames - 1).text);
    printf("\n");
}

// With no display, a window's command becomes a render.
static void settle_command(struct options *options)
{
    if (options->command == COMMAND_WINDOW) {
        if (window_system_start() == STATUS_OK)
            return;
        notice("%s; rendering " DEFAULT_OUTPUT " instead", failure_take());
        options->command = COMMAND_RENDER;
    }
    if (!options->output)
        options->output = DEFAULT_OUTPUT;
    if (options->frames == 0)
        options->frames = 1;
    options->effects.keeps_light = picture_name_is_for_light(options->output);
}

static enum status run_session(const struct options *options, struct picture *picture,
                               struct neighbour *neighbour, struct summary *summary)
{
    struct session session = {0};
    interrupt_listen(session_salvage, &session);
    enum status status = session_open(&session, options, picture);
    if (status == STATUS_OK)
        status = options_are_for_bench(options)       ? run_bench(&session, neighbour)
                 : options->command == COMMAND_WINDOW ? run_window(&session)
                                                      : run_headless(&session);

    if (status == STATUS_OK) {
        // With --fps, the last frame has its whole period too.
        const double ended_at = fmax(session.latest.wait.end, session.schedule.next_due_at);
        *summary = (struct summary){
            .frames = session.finished,
            .size = session.board.size,
            .seconds = (ended_at - session.started_at) / 1e6,
            .deadlines = session.deadlines,
            .green_sms = session.latest.green_sms,
        };
        memcpy(summary->has_used, session.has_used, sizeof summary->has_used);
        status = session_close(&session);
    } else {
        if (failure_is_pending())
            notice("%s", failure_take());
        session_abandon(&session, status);
    }
    interrupt_forget_rescue();
    return status;
}

static enum status run_scene(struct options *options)
{
    struct picture picture = {0};
    if (options->image)
        TRY(picture_load(options->image, &picture));

    struct summary summary = {0};
    settle_command(options);
    enum status status = outputs_prepare(options);
    if (status == STATUS_OK)
        status = run_session(options, &picture, NULL, &summary);
    if (status == STATUS_OK)
        print_summary(&summary, options);
    if (options->command == COMMAND_WINDOW)
        window_system_stop();
    picture_free(&picture);
    return status;
}

// A process that has started a driver cannot fork one that uses it, so the neighbour comes first.
static enum status run_benchmark(const struct options *options)
{
    TRY(outputs_prepare(options));
    struct neighbour neighbour = {0};
    enum status status = options->command == COMMAND_BENCH_ISOLATION
                             ? neighbour_create(&neighbour, &options->bench.sharing)
                             : STATUS_OK;
    if (status == STATUS_OK)
        status = run_session(options, &(struct picture){0}, &neighbour, &(struct summary){0});
    neighbour_destroy(&neighbour);
    return status;
}

static enum status run(int argc, char **argv)
{
    struct options options;
    TRY(options_parse(argc, argv, &options));
    if (options.command == COMMAND_HELP)
        options_print_help(stdout);
    else if (options.command == COMMAND_VERSION)
        puts("baton " BATON_VERSION);
    else if (options.command == COMMAND_DOCTOR)
        TRY(run_doctor(&options));
    else if (options_are_for_bench(&options))
        TRY(run_benchmark(&options));
    else
        TRY(run_scene(&options));
    return flush_stdout();
}

int main(int argc, char **argv)
{
    enum status status = run(argc, argv);
    if (failure_is_pending()) { // Cleaning up can fail too, and has no status to return.
        notice("%s", failure_take());
        status = first_failure(status, STATUS_FAILED);
    }
    interrupt_pass_on();
    return (int)status;
}
