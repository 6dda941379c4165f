#include "measure/run_description.h"

#include <string.h>

#include "base/text.h"
#include "lut.h"
#include "os/system.h"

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

json_t *describe_cuda_version(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

void describe_apis(json_t **run, const struct gpu_description *gpu,
                   const struct cuda_description *cuda)
{
    json_put(run, gpu->is_opengl ? "opengl_version" : "vulkan_version",
             json_text(gpu->api_version));
    if (cuda->driver_version == 0)
        return;
    json_put(run, "cuda_version", describe_cuda_version(cuda->driver_version));
    json_put(run, "cuda_gpu", json_text_unless_empty(cuda->gpu));
}

json_t *describe_environment(const char *const *starts, size_t count)
{
    json_t *out = json_object();
    for (char **entry = os_environment(); *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        bool is_wanted = false;
        for (size_t i = 0; i < count; i++)
            is_wanted |= starts_with(*entry, starts[i]);
        if (!equals || !is_wanted)
            continue;
        json_t *key = json_text(phrase("%.*s", (int)(equals - *entry), *entry).text);
        json_put(&out, json_string_value(key), json_text(equals + 1));
        json_decref(key);
    }
    return out;
}

json_t *run_description(json_t *arguments, json_t *options, enum path_id path,
                        const struct gpu_description *gpu, const struct cuda_description *cuda)
{
    static const char *const api_keys[] = {"vulkan_version", "opengl_version", "cuda_version",
                                           "cuda_gpu"};
    json_t *out = json_object();
    json_put(&out, "format", json_integer(DESCRIPTION_FORMAT));
    json_put(&out, "version", json_text(BATON_VERSION));
    json_put(&out, "arguments", arguments);
    json_put(&out, "options", options);
    json_put(&out, "path", json_text(path_names[path]));
    json_put(&out, "presenter", json_text(gpu->presenter));
    json_put(&out, "gpu", json_text(gpu->name));
    json_put(&out, "uuid", json_text_unless_empty(gpu->uuid));
    json_put(&out, "driver", json_text(gpu->driver));
    json_put(&out, "driver_version", json_text(gpu->driver_version));
    for (size_t i = 0; i < COUNT_OF(api_keys); i++)
        json_put(&out, api_keys[i], json_null());
    describe_apis(&out, gpu, cuda);
    json_put(&out, "green_sms", json_count(cuda->green_sms));
    json_put(&out, "numa_node",
             cuda->is_numa_settled && cuda->numa_node >= 0 ? json_integer(cuda->numa_node)
                                                           : json_null());
    json_put(&out, "environment", describe_environment((const char *[]){"CUDA_"}, 1));
    return out;
}
