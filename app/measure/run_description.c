#include "measure/run_description.h"

#include <string.h>

#include "base/text.h"
#include "lut.h"

#define FORMAT_VERSION 1

extern char **environ;

static json_t *json_text_unless_empty(const char *text)
{
    return json_text(*text ? text : NULL);
}

void describe_effects(json_t **object, const struct effects *effects)
{
    json_put(object, "kernel", json_text(effects->kernel.file));
    json_put(object, "blur", json_text(blur_text(effects).text));
    json_put(object, "exposure",
             effects->auto_exposure ? json_text("auto") : json_figure(effects->exposure_stops));
    json_put(object, "bloom", json_figure(effects->bloom));
    json_put(object, "tonemap", json_text(tonemap_names[effects->tonemap]));
    json_put(object, "lut", json_text(effects->lut ? effects->lut->name : NULL));
    json_put(object, "sharpen", effects->sharpens ? json_figure(effects->sharpness) : json_null());
}

void describe_sharing(json_t **object, const struct sharing *sharing)
{
    json_put(object, "fps", sharing->fps > 0 ? json_figure(sharing->fps) : json_null());
    json_put(object, "background", json_count(sharing->background_us));
    json_put(object, "background_memory",
             json_text(memory_names[sharing->background_writes_to_host]));
    json_put(object, "isolate", json_text(policy_text(sharing).text));
    json_put(object, "graph", json_boolean(sharing->graph));
    json_put(object, "sync_domains", json_boolean(sharing->sync_domains));
}

void describe_deadline_stats(json_t **object, const struct deadline_stats *deadlines)
{
    json_put(object, "missed_percent", json_figure(deadline_stats_missed_percent(deadlines)));
    json_put(object, "background_waves_per_s", json_figure(deadline_stats_waves_per_s(deadlines)));
}

static json_t *describe_options(const struct options *options)
{
    char size[32] = "";
    if (options->size.width > 0)
        APPEND(size, "%ux%u", options->size.width, options->size.height);
    json_t *out = json_object();
    json_put(&out, "image", json_text(options->image));
    json_put(&out, "output", json_text(options->output));
    json_put(&out, "timings", json_text(options->timings));
    json_put(&out, "trace", json_text(options->trace));
    json_put(&out, "report", json_text(options->report));
    json_put(&out, "json", json_text(options->json));
    json_put(&out, "present", json_text(present_names[options->present]));
    json_put(&out, "path", json_text(path_names[options->path]));
    json_put(&out, "device", json_text(options->device));
    json_put(&out, "size", json_text_unless_empty(size));
    json_put(&out, "frames", json_count(options->frames));
    json_put(&out, "cycle", json_count(options->cycle));
    json_put(&out, "in_flight", json_integer(options->in_flight));
    json_put(&out, "lag", json_integer(options->lag));
    describe_effects(&out, &options->effects);
    describe_sharing(&out,
                     options_are_for_bench(options) ? &options->bench.sharing : &options->sharing);
    json_put(&out, "numa", json_boolean(options->numa));
    json_put(&out, "hud", json_boolean(options->hud));
    json_put(&out, "vsync", json_boolean(options->vsync));
    json_put(&out, "verify", json_boolean(options->verify));
    json_put(&out, "validate", json_boolean(options->validate));

    static const char *const lists[] = {"path", "size", "in_flight", "lag", "isolate"};
    for (size_t i = 0; options_are_for_bench(options) && i < COUNT_OF(lists); i++)
        json_put(&out, lists[i], json_null());
    return out;
}

json_t *describe_cuda_version(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

void describe_apis(json_t **run, const struct graphics *graphics,
                   const struct cuda_description *cuda)
{
    json_put(run, graphics->queue ? "vulkan_version" : "opengl_version",
             json_text(graphics->gpu.api_version));
    if (cuda->driver_version == 0)
        return;
    json_put(run, "cuda_version", describe_cuda_version(cuda->driver_version));
    json_put(run, "cuda_gpu", json_text_unless_empty(cuda->gpu));
}

static void describe_machine(json_t **out, const struct graphics *graphics,
                             const struct cuda_description *cuda)
{
    static const char *const api_keys[] = {"vulkan_version", "opengl_version", "cuda_version",
                                           "cuda_gpu"};
    const struct gpu_description *gpu = &graphics->gpu;
    json_put(out, "gpu", json_text(gpu->name));
    json_put(out, "uuid", json_text_unless_empty(gpu->uuid));
    json_put(out, "driver", json_text(gpu->driver));
    json_put(out, "driver_version", json_text(gpu->driver_version));
    for (size_t i = 0; i < COUNT_OF(api_keys); i++)
        json_put(out, api_keys[i], json_null());
    describe_apis(out, graphics, cuda);
    json_put(out, "green_sms", json_count(cuda->green_sms));
    json_put(out, "numa_node",
             cuda->is_numa_settled && cuda->numa_node >= 0 ? json_integer(cuda->numa_node)
                                                           : json_null());
}

static bool is_cudas(const char *entry)
{
    return starts_with(entry, "CUDA_");
}

json_t *describe_environment(bool (*is_wanted)(const char *entry))
{
    json_t *out = json_object();
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals || !is_wanted(*entry))
            continue;
        char name[256] = "";
        APPEND(name, "%.*s", (int)(equals - *entry), *entry);
        json_t *key = json_text(name);
        json_put(&out, json_string_value(key), json_text(equals + 1));
        json_decref(key);
    }
    return out;
}

json_t *run_description(const struct options *options, enum path_id path,
                        const struct graphics *graphics, const struct cuda_description *cuda)
{
    json_t *arguments = json_array();
    for (int i = 0; i < options->argument_count; i++)
        json_push(&arguments, json_text(options->arguments[i]));

    json_t *out = json_object();
    json_put(&out, "format", json_integer(FORMAT_VERSION));
    json_put(&out, "version", json_text(BATON_VERSION));
    json_put(&out, "arguments", arguments);
    json_put(&out, "options", describe_options(options));
    json_put(&out, "path", json_text(path_names[path]));
    json_put(&out, "presenter", json_text(graphics->presenter));
    describe_machine(&out, graphics, cuda);
    json_put(&out, "environment", describe_environment(is_cudas));
    return out;
}
