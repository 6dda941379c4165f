// One table drives both parsing and --help. getopt_long is not used because it accepts
// abbreviations, and a script that relied on one would break when a similar option was added.
#include "cli/options.h"

#include <string.h>

#include "cli/values.h"
#include "core/frame.h"

const char *const path_names[] = {"vulkan", "gl", "inline", "copy", "cpu", "auto", "shader", NULL};
const char *const tonemap_names[] = {"neutral", "aces", "agx", "reinhard", "none", NULL};
const char *const present_names[] = {"auto", "swapchain", "opengl", "readback", NULL};
static const char *const off_and_on[] = {"off", "on", NULL};

static const struct effects default_effects = {
    .auto_exposure = true,
    .bloom = DEFAULT_BLOOM,
    .tonemap = TONEMAP_NEUTRAL,
};
static const struct effects plain_effects = {.tonemap = TONEMAP_NONE};

enum option_id {
    OPTION_OUTPUT,
    OPTION_PATH,
    OPTION_CYCLE,
    OPTION_DEVICE,
    OPTION_SIZE,
    OPTION_FRAMES,
    OPTION_IN_FLIGHT,
    OPTION_LAG,
    OPTION_PLAIN,
    OPTION_EXPOSURE,
    OPTION_BLOOM,
    OPTION_TONEMAP,
    OPTION_VSYNC,
    OPTION_HUD,
    OPTION_PRESENT,
    OPTION_TIMINGS,
    OPTION_VERIFY,
    OPTION_VALIDATE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

static const struct option {
    const char *name, *short_name;
    const char *value;   // Its name in the help; NULL if the option takes none.
    const char *accepts; // For the help and for errors.
    const char *meaning;
} table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"--output", "-o", "FILE", "a .png or .jpg file",
                       "render's last frame, or each if FILE has %d or %04d (baton.png)"},
    [OPTION_PATH] = {"--path", NULL, "NAME", "auto, vulkan, gl, inline, copy or cpu",
                     "how frames reach the effects (auto: vulkan, or else copy, or else cpu)"},
    [OPTION_CYCLE] = {"--cycle", NULL, "N", "a whole number from 1 up",
                      "switch to the next available path every N frames"},
    [OPTION_DEVICE] = {"--device", NULL, "GPU", "a Vulkan device's index or UUID",
                       "which GPU (one that CUDA sees)"},
    [OPTION_SIZE] = {"--size", NULL, "WxH", "WIDTHxHEIGHT, each from 1 to 16384",
                     "the frame's size (the picture's, or 1280x720)"},
    [OPTION_FRAMES] = {"--frames", NULL, "N", "a whole number from 1 up",
                       "when to stop (render: 1; a window: when closed)"},
    [OPTION_IN_FLIGHT] = {"--in-flight", NULL, "N", "a whole number from 1 to 8",
                          "frames in progress at once (2)"},
    [OPTION_LAG] = {"--lag", NULL, "N", "a whole number less than that of --in-flight",
                    "show each frame N submissions late (0)"},
    [OPTION_PLAIN] = {"--plain", .meaning = "every effect off unless named"},
    [OPTION_EXPOSURE] = {"--exposure", NULL, "STOPS", "auto, or a number from -20 to 20",
                         "brightness (auto)"},
    [OPTION_BLOOM] = {"--bloom", NULL, "STRENGTH", "a number from 0 to 1",
                      "glow around bright things; 0 is off (0.04)"},
    [OPTION_TONEMAP] = {"--tonemap", NULL, "NAME", "neutral, aces, agx, reinhard or none",
                        "how bright light is fitted to the display (neutral)"},
    [OPTION_VSYNC] = {"--vsync", NULL, "on|off", "on or off",
                      "whether a window waits for the display (on)"},
    [OPTION_HUD] = {"--hud", NULL, "on|off", "on or off",
                    "whether a window starts with its HUD (on)"},
    [OPTION_PRESENT] = {"--present", NULL, "NAME", "auto, swapchain, opengl or readback",
                        "how Vulkan's frames reach the window (auto: the first that works)"},
    [OPTION_TIMINGS] = {"--timings", NULL, "FILE", "a .csv file",
                        "write each frame's times, and a .run.json beside them"},
    [OPTION_VERIFY] = {"--verify", .meaning = "fail if a stale frame is ever shown"},
    [OPTION_VALIDATE] = {"--validate", .meaning = "fail on any API validation warning or error"},
    [OPTION_HELP] = {"--help", "-h", .meaning = "show this"},
    [OPTION_VERSION] = {"--version", .meaning = "show the version"},
};

static bool apply_effect(enum option_id id, const char *value, struct effects *effects)
{
    int choice = 0;
    bool is_valid = true;
    switch (id) {
    case OPTION_PLAIN:
        *effects = plain_effects;
        return true;
    case OPTION_EXPOSURE:
        effects->auto_exposure = !strcmp(value, "auto");
        return effects->auto_exposure || read_number(value, -20, 20, &effects->exposure_stops);
    case OPTION_BLOOM:
        return read_number(value, 0, 1, &effects->bloom);
    case OPTION_TONEMAP:
        is_valid = read_name(value, tonemap_names, &choice);
        effects->tonemap = (enum tonemap)choice;
        return is_valid;
    default:
        return true;
    }
}

static bool apply(enum option_id id, const char *value, struct options *options)
{
    uint64_t count = 0;
    int choice = 0;
    bool is_valid = true;
    switch (id) {
    case OPTION_OUTPUT:
        options->output = value;
        return *value;
    case OPTION_TIMINGS:
        options->timings = value;
        return *value;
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
    default:
        return apply_effect(id, value, &options->effects);
    }
}

// Takes the option at arguments[*index], and its value from after "=" or from the next argument.
static enum status take_option(const struct options *options, int *index,
                               const char *given[OPTION_COUNT])
{
    const char *argument = options->arguments[*index];
    const size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option *option = &table[id];
        const char *name = argument[1] == '-' ? option->name : option->short_name;
        if (!name || strlen(name) != length || strncmp(name, argument, length) != 0)
            continue;
        if (!option->value && value)
            return FAIL(STATUS_BAD_INPUT, "%s takes no value", name);
        if (option->value && !value) {
            if (++*index == options->argument_count ||
                !strncmp(options->arguments[*index], "--", 2))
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
        else if (!options_have_ended && argument[0] == '-')
            TRY(take_option(options, &i, given));
        else if (can_be_command && !strcmp(argument, "render"))
            options->command = COMMAND_RENDER;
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
        .in_flight = 2,
        .effects = default_effects,
        .vsync = true,
        .hud = true,
    };
    const char *given[OPTION_COUNT] = {0};
    TRY(sort_arguments(out, given));
    if (given[OPTION_HELP] || given[OPTION_VERSION]) {
        out->command = given[OPTION_HELP] ? COMMAND_HELP : COMMAND_VERSION;
        return STATUS_OK;
    }

    // In the table's order, not the command line's, so --plain never undoes a named effect.
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (given[id] && !apply((enum option_id)id, given[id], out))
            return FAIL(STATUS_BAD_INPUT, "%s needs %s, not \"%s\"", table[id].name,
                        table[id].accepts, given[id]);
    }
    if (out->output && out->command != COMMAND_RENDER)
        return FAIL(STATUS_BAD_INPUT, "-o is for baton render; in a window, press P");
    return STATUS_OK;
}

void options_print_help(FILE *stream)
{
    fputs("Vulkan renders, and CUDA post-processes the same images.\n\n"
          "usage: baton [IMAGE] [options]         open a window; F1 lists its keys\n"
          "       baton render [IMAGE] [options]  no window; save a picture\n\n"
          "IMAGE is a PNG, JPEG, BMP, TGA, binary PPM or PGM, or Radiance HDR file. Without one,\n"
          "the scene is the built-in one. Defaults are in brackets.\n\n",
          stream);
    for (const struct option *option = table; option < table + OPTION_COUNT; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", option->short_name ? option->short_name : "",
                 option->short_name ? ", " : "", option->name, option->value ? option->value : "");
        fprintf(stream, "  %-19s %s\n", usage, option->meaning);
        if (option->accepts)
            fprintf(stream, "  %-19s   %s\n", "", option->accepts);
    }
    fputs("\nExit status: 0 done, 1 failed while running, 2 bad option or file, 3 not available "
          "here.\n",
          stream);
}
