// getopt_long is not used because it accepts abbreviations, and a script that relied on one would
// break when a similar option was added.
#include "commands/options/options.h"

#include <string.h>

#include "commands/options/table.h"

#define EVERY(count) ((1u << (count)) - 1)

// Each option's value as it was typed, or NULL, by its row in the table.
typedef const char *given_values[MAX_OPTIONS];

static bool is_given(const given_values given, const char *name)
{
    int row = 0;
    while (strcmp(option_table[row].name, name) != 0)
        row++;
    return given[row] != NULL;
}

static enum status refuse_value(const struct option *option, const char *value)
{
    return FAIL(STATUS_BAD_INPUT, "%s needs %s, not \"%s\"", option->name,
                option_accepts(option).text, value);
}

static enum status apply_list(const struct option *option, const char *list,
                              struct options *options)
{
    char *fields = (char *)options;
    for (const char *at = list;; at++) {
        char item[32];
        const size_t length = strcspn(at, ",");
        snprintf(item, sizeof item, "%.*s", (int)length, at);
        if (length >= sizeof item || !option_read(option, item, options))
            return refuse_value(option, length > 0 ? item : list);
        if (option->set_offset > 0)
            *(uint32_t *)(fields + option->set_offset) |= 1u
                                                          << *(uint32_t *)(fields + option->offset);
        at += length;
        if (!*at)
            return STATUS_OK;
    }
}

static enum status apply(const struct option *option, const char *value, struct options *options)
{
    static const char *const commands[] = {
        [COMMAND_WINDOW] = "a window",
        [COMMAND_RENDER] = "baton render",
        [COMMAND_BENCH] = "baton bench",
        [COMMAND_BENCH_KERNELS] = "baton bench kernels",
        [COMMAND_BENCH_ISOLATION] = "baton bench isolation",
        [COMMAND_REPORT] = "baton report",
        [COMMAND_DOCTOR] = "baton doctor",
    };
    if (!set_has(option->commands, options->command))
        return FAIL(STATUS_BAD_INPUT, "%s is not for %s", option->name, commands[options->command]);
    if (option->takes_list && options_are_for_bench(options))
        return apply_list(option, value, options);
    return option_read(option, value, options) ? STATUS_OK : refuse_value(option, value);
}

static void fill_in_sets(struct bench_options *bench)
{
    bench->paths =
        bench->paths && !set_has(bench->paths, PATH_AUTO) ? bench->paths : EVERY(PATH_COUNT);
    bench->workloads = bench->workloads ? bench->workloads : EVERY(WORKLOAD_PASS);
    bench->in_flight = bench->in_flight ? bench->in_flight : 1u << DEFAULT_IN_FLIGHT;
    bench->policies = bench->policies ? bench->policies : EVERY(POLICY_COUNT);
    bench->lags = bench->lags ? bench->lags : 1u << 0;
}

// Takes the option at arguments[*index], and its value from after "=" or from the next argument.
static enum status take_option(const struct options *options, int *index, given_values given)
{
    const char *argument = options->arguments[*index];
    const size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    for (const struct option *option = option_table; option->name; option++) {
        const char *name = argument[1] == '-' ? option->name : option->short_name;
        if (!name || strlen(name) != length || strncmp(name, argument, length) != 0)
            continue;
        const struct option *next = option + 1; // Two commands may each have a row of one name.
        if (next->name && !strcmp(next->name, name) && set_has(next->commands, options->command))
            continue;
        if (!option->value && value)
            return FAIL(STATUS_BAD_INPUT, "%s takes no value", name);
        if (option->value && !value) {
            ++*index;
            if (*index == options->argument_count || !strncmp(options->arguments[*index], "--", 2))
                return FAIL(STATUS_BAD_INPUT, "%s needs %s", name, option_accepts(option).text);
            value = options->arguments[*index];
        }
        given[option - option_table] = value ? value : "";
        return STATUS_OK;
    }
    return FAIL(STATUS_BAD_INPUT, "unknown option %s; see baton --help", argument);
}

static enum status sort_arguments(struct options *options, given_values given)
{
    bool options_have_ended = false;
    for (int i = 0; i < options->argument_count; i++) {
        const char *argument = options->arguments[i];
        const bool can_be_command =
            !options_have_ended && options->command == COMMAND_WINDOW && !options->image;
        if (!options_have_ended && !strcmp(argument, "--"))
            options_have_ended = true;
        else if (!options_have_ended && argument[0] == '-' && argument[1])
            TRY(take_option(options, &i, given));
        else if (can_be_command && !strcmp(argument, "render"))
            options->command = COMMAND_RENDER;
        else if (can_be_command && !strcmp(argument, "bench"))
            options->command = COMMAND_BENCH;
        else if (can_be_command && !strcmp(argument, "report"))
            options->command = COMMAND_REPORT;
        else if (can_be_command && !strcmp(argument, "doctor"))
            options->command = COMMAND_DOCTOR;
        else if (can_be_command && !strcmp(argument, "help"))
            options->command = COMMAND_HELP;
        else if (options->command == COMMAND_HELP)
            continue; // There is one page for every command.
        else if (options->command == COMMAND_REPORT && !options->timings_file)
            options->timings_file = argument;
        else if (options->command == COMMAND_REPORT)
            return FAIL(STATUS_BAD_INPUT,
                        "baton report reads one CSV, not both %s and %s; --report names its output",
                        options->timings_file, argument);
        else if (options->command == COMMAND_DOCTOR)
            return FAIL(STATUS_BAD_INPUT, "baton doctor has no \"%s\"; see baton --help", argument);
        else if (options->command == COMMAND_BENCH && !strcmp(argument, "kernels"))
            options->command = COMMAND_BENCH_KERNELS;
        else if (options->command == COMMAND_BENCH && !strcmp(argument, "isolation"))
            options->command = COMMAND_BENCH_ISOLATION;
        else if (options_are_for_bench(options))
            return FAIL(STATUS_BAD_INPUT,
                        "baton bench makes its own picture, and has no \"%s\"; see baton --help",
                        argument);
        else if (!*argument)
            return FAIL(STATUS_BAD_INPUT, "the picture's name is empty");
        else if (!options->image)
            options->image = argument;
        else
            return FAIL(STATUS_BAD_INPUT, "only one picture can be opened, not both %s and %s",
                        options->image, argument);
    }
    return STATUS_OK;
}

enum status options_parse(int argc, char **argv, struct options *out)
{
    *out = (struct options){
        .arguments = argv + 1,
        .argument_count = argc - 1,
        .settings = {.path = PATH_AUTO,
                     .effects = default_effects,
                     .sharing.green_sms = DEFAULT_GREEN_SMS,
                     .in_flight = DEFAULT_IN_FLIGHT,
                     .vsync = true},
        .hud = true,
        .bench = {.rounds = 5, .heavy_render_ms = 8, .heavy_post_ms = 3},
    };
    given_values given = {0};
    TRY(sort_arguments(out, given));
    if (is_given(given, "--help") || is_given(given, "--version"))
        out->command = is_given(given, "--help") ? COMMAND_HELP : COMMAND_VERSION;
    if (out->command == COMMAND_HELP || out->command == COMMAND_VERSION)
        return STATUS_OK;

    // In the table's order, not the command line's, so --plain never undoes a named effect.
    for (int row = 0; row < MAX_OPTIONS; row++) {
        if (!given[row] && out->command == COMMAND_BENCH_ISOLATION)
            given[row] = option_table[row].for_isolation;
        if (given[row])
            TRY(apply(&option_table[row], given[row], out));
    }
    const bool is_plain = is_given(given, "--plain");
    out->chosen = (struct chosen_effects){
        .exposure = is_plain || is_given(given, "--exposure"),
        .bloom = is_plain || is_given(given, "--bloom"),
        .tonemap = is_plain || is_given(given, "--tonemap"),
    };
    fill_in_sets(&out->bench);
    if (out->command == COMMAND_REPORT && !out->timings_file)
        return FAIL(STATUS_BAD_INPUT, "baton report needs a CSV that --timings wrote");
    if (out->output && out->command != COMMAND_RENDER)
        return FAIL(STATUS_BAD_INPUT, "-o is for baton render; in a window, press P");
    return options_are_for_bench(out) ? STATUS_OK : settings_check(&out->settings);
}
