#include "commands/commands.h"
#include "commands/console.h"
#include "commands/interrupt.h"
#include "files/picture_load.h"
#include "files/picture_save.h"
#include "os/child.h"
#include "os/system.h"

#define DEFAULT_OUTPUT "baton.png"

// With no display, a window's command becomes a render.
static void settle_command(struct options *options)
{
    if (options->command == COMMAND_WINDOW) {
        options->takes_next_port = !options->serve;
        options->serve = options->serve ? options->serve : server_address_from_environment();
        if (options->serve || window_system_start() == STATUS_OK)
            return;
        notice("%s; rendering " DEFAULT_OUTPUT
               " instead. To watch in a browser, give --serve PORT or set BATON_SERVE",
               failure_take());
        options->command = COMMAND_RENDER;
    }
    if (!options->output)
        options->output = DEFAULT_OUTPUT;
    if (options->frames == 0)
        options->frames = 1;
    options->settings.effects.keeps_light = picture_name_is_for_light(options->output);
}

static enum status carry_out(enum status (*command)(struct run *run), struct run *run)
{
    const enum status status = outputs_prepare(&run->options);
    return run_close(run, status == STATUS_OK ? command(run) : status);
}

static enum status show_scene(struct run *run)
{
    struct options *options = &run->options;
    if (options->image)
        TRY(picture_load(options->image, options->floats, &run->pictures[0]));
    settle_command(options);
    const bool has_window = options->command == COMMAND_WINDOW;
    const enum status status = carry_out(has_window ? command_window : command_render, run);
    if (status == STATUS_OK)
        summary_print(&run->summary, options);
    if (has_window && !options->serve)
        window_system_stop();
    return status;
}

static enum status run_command(int argc, char **argv)
{
    struct run run = {0};
    TRY(options_parse(argc, argv, &run.options));
    child_take_over(&run.options);
    if (run.options.command == COMMAND_HELP)
        options_print_help(stdout);
    else if (run.options.command == COMMAND_VERSION)
        puts("baton " BATON_VERSION);
    else if (run.options.command == COMMAND_DOCTOR)
        TRY(command_doctor(&run.options));
    else if (run.options.command == COMMAND_REPORT)
        TRY(command_report(&run));
    else if (options_are_for_bench(&run.options))
        TRY(carry_out(command_bench, &run));
    else
        TRY(show_scene(&run));
    return flush_stdout();
}

int main(int argc, char **argv)
{
    os_prepare_terminal();
    notice_set_listener(console_print_notice);
    enum status status = run_command(argc, argv);
    if (failure_is_pending()) { // Cleaning up can fail too, and has no status to return.
        notice("%s", failure_take());
        status = first_failure(status, STATUS_FAILED);
    }
    interrupt_pass_on();
    return (int)status;
}
