// The description of a run, which every capture has in it or beside it.
#include "base/text.h"
#include "commands/run.h"
#include "measure/run_description.h"

static json_t *describe_options(const struct options *options)
{
    const struct settings *settings = &options->settings;
    const struct phrase size = phrase("%ux%u", settings->size.width, settings->size.height);
    json_t *out = json_object();
    json_put(&out, "image", json_text(options->image));
    json_put(&out, "output", json_text(options->output));
    json_put(&out, "timings", json_text(options->captures.timings));
    json_put(&out, "trace", json_text(options->captures.trace));
    json_put(&out, "report", json_text(options->captures.report));
    json_put(&out, "json", json_text(options->captures.json));
    json_put(&out, "present", json_text(present_names[options->setup.present]));
    json_put(&out, "path", json_text(path_names[settings->path]));
    json_put(&out, "device", json_text(options->setup.device));
    json_put(&out, "size", json_text(settings->size.width > 0 ? size.text : NULL));
    json_put(&out, "frames", json_count(options->frames));
    json_put(&out, "cycle", json_count(options->cycle));
    json_put(&out, "in_flight", json_integer(settings->in_flight));
    json_put(&out, "lag", json_integer(settings->lag));
    describe_effects(&out, &settings->effects);
    describe_sharing(&out, &settings->sharing);
    json_put(&out, "numa", json_boolean(options->setup.numa));
    json_put(&out, "hud", json_boolean(options->hud));
    json_put(&out, "vsync", json_boolean(settings->vsync));
    json_put(&out, "verify", json_boolean(options->setup.verify));
    json_put(&out, "validate", json_boolean(options->setup.validate));

    static const char *const lists[] = {"path", "size", "in_flight", "lag", "isolate"};
    for (size_t i = 0; options_are_for_bench(options) && i < COUNT_OF(lists); i++)
        json_put(&out, lists[i], json_null());
    return out;
}

enum status run_describe(struct run *run)
{
    const struct settings settings = engine_settings(run->engine);
    struct options options = run->options;
    options.settings.effects = settings.effects;
    if (options.command == COMMAND_WINDOW) { // The keys may have changed these settings.
        options.settings.sharing = settings.sharing;
        options.settings.vsync = settings.vsync;
        options.hud = run->viewer.params.shows_panel;
    }
    json_t *arguments = json_array();
    for (int i = 0; i < options.argument_count; i++)
        json_push(&arguments, json_text(options.arguments[i]));

    struct path_state path = engine_path(run->engine, settings.path);
    json_t *out =
        run_description(arguments, describe_options(&options), settings.path, path.gpu, path.cuda);
    // A benchmark has opened all of its paths by now.
    for (enum path_id id = 0; options_are_for_bench(&options) && id < PATH_COUNT; id++) {
        path = engine_path(run->engine, id);
        if (path.cuda)
            describe_apis(&out, path.gpu, path.cuda);
    }
    return recorder_describe(&run->recorder, out);
}
