#include <inttypes.h>
#include <stdlib.h>

#include "files/picture_load.h"
#include "files/picture_save.h"
#include "run/interrupt.h"
#include "run/loops.h"

static void print_summary(const struct session *session)
{
    const struct options *options = session->options;
    const uint64_t frames = session->finished;
    printf("%" PRIu64 " frame%s of %ux%u on the %s path", frames, frames == 1 ? "" : "s",
           session->size.width, session->size.height, session->path->type->name);
    if (frames > 1)
        printf(", %.1f a second",
               (double)frames * 1e6 / (session->finished_at - session->started_at));
    if (options->verify)
        printf(", none stale");
    if (options->output)
        printf("; wrote %s", options->output);
    printf("\n");
}

// With no display, a window's command becomes a render.
static enum status settle_command(struct options *options)
{
    if (options->command == COMMAND_WINDOW && window_system_start() == STATUS_OK)
        return STATUS_OK;

    if (!options->output)
        options->output = "baton.png";
    if (options->frames == 0)
        options->frames = 1;
    if (options->command == COMMAND_WINDOW)
        notice("%s; rendering %s instead", failure_take(), options->output);
    options->command = COMMAND_RENDER;
    return picture_check_name(options->output);
}

static enum status run_scene(struct options *options)
{
    struct picture picture = {0};
    if (options->image)
        TRY(picture_load(options->image, &picture));

    interrupt_listen();
    struct session session = {0};
    enum status status = settle_command(options);
    const bool has_window = options->command == COMMAND_WINDOW;
    if (status == STATUS_OK)
        status = session_open(&session, options, options->image ? &picture : NULL, has_window);
    free(picture.pixels);

    if (status == STATUS_OK) {
        status = has_window ? run_window(&session) : run_headless(&session);
        if (status == STATUS_OK)
            print_summary(&session);
    }
    if (status != STATUS_OK) // Now, since a stuck GPU can hold up the teardown.
        notice("%s", failure_take());
    const enum status closed = session_close(&session);
    if (status != STATUS_OK)
        failure_forget();
    status = first_failure(status, closed);
    if (has_window)
        window_system_stop();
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
    else
        TRY(run_scene(&options));
    return fflush(stdout) == 0 ? STATUS_OK : FAIL(STATUS_FAILED, "cannot write to standard output");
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
