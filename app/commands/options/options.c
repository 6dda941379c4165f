// getopt_long is not used because it accepts abbreviations, and a script that relied on one would
// break when a similar option was added.
#include "commands/options/options.h"

#include <string.h>

#include "base/frame.h"
#include "commands/options/effect_options.h"
#include "commands/options/sharing_options.h"
#include "commands/options/table.h"
#include "commands/options/values.h"

#define EVERY(count) ((1u << (count)) - 1)

const char *const path_names[] = {"vulkan", "gl", "inline", "copy", "cpu", "auto", "shader", NULL};
const char *const present_names[] = {"auto", "swapchain", "opengl", "readback", NULL};
const char *const workload_names[] = {"plain", "effects", "scene", "heavy", NULL};
static const char *const off_and_on[] = {"off", "on", NULL};

static bool apply(enum option_id id, const char *value, struct options *options)
{
    uint64_t count = 0;
    int choice = 0;
    bool is_valid = true;
    switch (id) {
    case OPTION_OUTPUT:
        options->output = value;
        return *value;
    case OPTION_KERNEL:
        options->kernel_file = value;
        return *value;
    case OPTION_LUT:
        options->lut_file = value;
        return *value;
    case OPTION_TIMINGS:
        options->timings = value;
        return *value;
    case OPTION_TRACE:
        options->trace = value;
        return *value;
    case OPTION_REPORT:
        options->report = value;
        return *value;
    case OPTION_JSON:
        options->json = value;
        return *value;
    case OPTION_PRINT_JSON:
        return options->prints_json = true;
    case OPTION_ROUNDS:
        is_valid = read_count(value, 1, 1000, &count);
        options->bench.rounds = (uint32_t)count;
        return is_valid;
    case OPTION_HEAVY:
        return read_pair(value, 0.1f, 100, &options->bench.heavy_render_ms,
                         &options->bench.heavy_post_ms);
    case OPTION_DEVICE:
        options->device = value;
        return is_device_name(value);
    case OPTION_SIZE:
        return read_size(value, &options->size);
    case OPTION_FRAMES:
        return read_count(value, 1, INT64_MAX, &options->frames);
    case OPTION_CYCLE:
        return read_count(value, 1, INT64_MAX, &options->cycle);
    case OPTION_IN_FLIGHT:
        is_valid = read_count(value, 1, MAX_SLOTS, &count);
        options->in_flight = (uint32_t)count;
        return is_valid;
    case OPTION_LAG:
        is_valid = read_count(value, 0, options->in_flight - 1, &count);
        options->lag = (uint32_t)count;
        return is_valid;
    case OPTION_PATH:
        is_valid = read_name(value, path_names, &choice);
        options->path = (enum path_id)choice;
        return is_valid && choice <= PATH_AUTO;
    case OPTION_PRESENT:
        is_valid = read_name(value, present_names, &choice);
        options->present = (enum present_choice)choice;
        return is_valid;
    case OPTION_VSYNC:
    case OPTION_HUD:
        is_valid = read_name(value, off_and_on, &choice);
        *(id == OPTION_HUD ? &options->hud : &options->vsync) = choice;
        return is_valid;
    case OPTION_VERIFY:
        return options->verify = true;
    case OPTION_VALIDATE:
        return options->validate = true;
    case OPTION_NUMA:
        return options->numa = true;
    default:
        return apply_effect(id, value, &options->effects) &&
               apply_sharing(id, value, &options->sharing);
    }
}

static bool has_size(const struct bench_options *bench, struct extent size)
{
    for (int i = 0; i < bench->size_count; i++) {
        if (extent_equal(bench->sizes[i], size))
            return true;
    }
    return false;
}

// One item of a list that bench was given.
static bool add_item(enum option_id id, const char *item, struct options *options)
{
    struct bench_options *bench = &options->bench;
    struct options one = *options;
    int workload = 0;
    if (id == OPTION_WORKLOAD ? !read_name(item, workload_names, &workload)
                              : !apply(id, item, &one))
        return false;

    if (id == OPTION_WORKLOAD) {
        bench->workloads |= 1u << workload;
    } else if (id == OPTION_PATH) {
        bench->paths |= one.path == PATH_AUTO ? EVERY(PATH_COUNT) : 1u << one.path;
    } else if (id == OPTION_IN_FLIGHT) {
        bench->in_flight |= 1u << one.in_flight;
        // --lag comes next, and must fit the largest.
        if (bench->in_flight >> one.in_flight == 1)
            options->in_flight = one.in_flight;
    } else if (id == OPTION_ISOLATE) {
        bench->policies |= 1u << one.sharing.policy;
        options->sharing.green_sms = one.sharing.green_sms;
    } else if (id == OPTION_LAG) {
        bench->lags |= 1u << one.lag;
    } else if (!has_size(bench, one.size)) {
        bench->sizes[bench->size_count++] = one.size;
    }
    return true;
}

static bool takes_list(enum option_id id, const struct options *options)
{
    return options_are_for_bench(options) &&
           (id == OPTION_PATH || id == OPTION_SIZE || id == OPTION_IN_FLIGHT || id == OPTION_LAG ||
            id == OPTION_WORKLOAD || id == OPTION_ISOLATE);
}

static enum status refuse_value(enum option_id id, const char *value)
{
    return FAIL(STATUS_BAD_INPUT, "%s needs %s, not \"%s\"", option_table[id].name,
                option_table[id].accepts, value);
}

static enum status apply_list(enum option_id id, const char *list, struct options *options)
{
    const char *green = strstr(list, policy_names[POLICY_GREEN]);
    if (id == OPTION_ISOLATE && green && strstr(green + 1, policy_names[POLICY_GREEN]))
        return FAIL(STATUS_BAD_INPUT, "--isolate takes one size of green in a run");
    for (const char *at = list;; at++) {
        char item[32];
        const size_t length = strcspn(at, ",");
        if (id == OPTION_SIZE && options->bench.size_count == MAX_BENCH_SIZES)
            return FAIL(STATUS_BAD_INPUT, "--size takes at most %d sizes", MAX_BENCH_SIZES);
        snprintf(item, sizeof item, "%.*s", (int)length, at);
        if (length >= sizeof item || !add_item(id, item, options))
            return refuse_value(id, length > 0 ? item : list);
        at += length;
        if (!*at)
            return STATUS_OK;
    }
}

static enum status apply_given(enum option_id id, const char *value, struct options *options)
{
    static const char *const commands[] = {
        [COMMAND_WINDOW] = "a window",
        [COMMAND_RENDER] = "baton render",
        [COMMAND_BENCH] = "baton bench",
        [COMMAND_BENCH_KERNELS] = "baton bench kernels",
        [COMMAND_BENCH_ISOLATION] = "baton bench isolation",
        [COMMAND_DOCTOR] = "baton doctor",
    };
    const struct option_row *option = &option_table[id];
    if (!set_has(option->commands, options->command))
        return FAIL(STATUS_BAD_INPUT, "%s is not for %s", option->name, commands[options->command]);
    if (takes_list(id, options))
        return apply_list(id, value, options);
    return apply(id, value, options) ? STATUS_OK : refuse_value(id, value);
}

static void fill_in_sets(struct bench_options *bench)
{
    bench->paths = bench->paths ? bench->paths : EVERY(PATH_COUNT);
    bench->workloads = bench->workloads ? bench->workloads : EVERY(WORKLOAD_COUNT);
    bench->in_flight = bench->in_flight ? bench->in_flight : 1u << DEFAULT_IN_FLIGHT;
    bench->policies = bench->policies ? bench->policies : EVERY(POLICY_COUNT);
    bench->lags = bench->lags ? bench->lags : 1u << 0;
}

static void add_isolation_defaults(const char *given[OPTION_COUNT])
{
    static const char *const defaults[OPTION_COUNT] = {
        [OPTION_PATH] = "vulkan,inline", [OPTION_SIZE] = "1920x1080",
        [OPTION_IN_FLIGHT] = "1",        [OPTION_FPS] = "240",
        [OPTION_BACKGROUND] = "250",     [OPTION_FRAMES] = "240",
        [OPTION_ROUNDS] = "4",
    };
    for (int id = 0; id < OPTION_COUNT; id++)
        given[id] = given[id] ? given[id] : defaults[id];
}

// Takes the option at arguments[*index], and its value from after "=" or from the next argument.
static enum status take_option(const struct options *options, int *index,
                               const char *given[OPTION_COUNT])
{
    const char *argument = options->arguments[*index];
    const size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *option = &option_table[id];
        const char *name = argument[1] == '-' ? option->name : option->short_name;
        if (!name || strlen(name) != length || strncmp(name, argument, length) != 0)
            continue;
        if (id == OPTION_JSON && options->command == COMMAND_DOCTOR)
            continue; // To the next row, which has the same name.
        if (!option->value && value)
            return FAIL(STATUS_BAD_INPUT, "%s takes no value", name);
        if (option->value && !value) {
            ++*index;
            if (*index == options->argument_count || !strncmp(options->arguments[*index], "--", 2))
                return FAIL(STATUS_BAD_INPUT, "%s needs %s", name, option->accepts);
            value = options->arguments[*index];
        }
        given[id] = value ? value : "";
        return STATUS_OK;
    }
    return FAIL(STATUS_BAD_INPUT, "unknown option %s; see baton --help", argument);
}

static enum status sort_arguments(struct options *options, const char *given[OPTION_COUNT])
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
        else if (can_be_command && !strcmp(argument, "doctor"))
            options->command = COMMAND_DOCTOR;
        else if (can_be_command && !strcmp(argument, "help"))
            options->command = COMMAND_HELP;
        else if (options->command == COMMAND_HELP)
            continue; // There is one page for every command.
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
        .path = PATH_AUTO,
        .in_flight = DEFAULT_IN_FLIGHT,
        .effects = default_effects,
        .sharing.green_sms = DEFAULT_GREEN_SMS,
        .vsync = true,
        .hud = true,
        .bench = {.rounds = 5, .heavy_render_ms = 8, .heavy_post_ms = 3},
    };
    const char *given[OPTION_COUNT] = {0};
    TRY(sort_arguments(out, given));
    if (given[OPTION_HELP] || given[OPTION_VERSION])
        out->command = given[OPTION_HELP] ? COMMAND_HELP : COMMAND_VERSION;
    if (out->command == COMMAND_HELP || out->command == COMMAND_VERSION)
        return STATUS_OK;

    if (out->command == COMMAND_BENCH_ISOLATION)
        add_isolation_defaults(given);

    // In the table's order, not the command line's, so --plain never undoes a named effect.
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (given[id])
            TRY(apply_given((enum option_id)id, given[id], out));
    }
    out->chosen = (struct chosen_effects){
        .exposure = given[OPTION_PLAIN] || given[OPTION_EXPOSURE],
        .bloom = given[OPTION_PLAIN] || given[OPTION_BLOOM],
        .tonemap = given[OPTION_PLAIN] || given[OPTION_TONEMAP],
    };
    fill_in_sets(&out->bench);
    if (options_are_for_bench(out)) { // It begins with none, for the picture that all must match.
        out->bench.sharing = out->sharing;
        out->sharing = (struct sharing){0};
    }
    if (out->output && out->command != COMMAND_RENDER)
        return FAIL(STATUS_BAD_INPUT, "-o is for baton render; in a window, press P");
    return options_check_policy(out);
}
