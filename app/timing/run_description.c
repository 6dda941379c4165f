#include "timing/run_description.h"

#include <inttypes.h>
#include <string.h>

#include "files/json.h"

#define FORMAT_VERSION 1

extern char **environ;

static void write_text(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    json_write_string(stream, text);
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

// 0 is one that was not given.
static void write_count(FILE *stream, const char *name, uint64_t count)
{
    if (count > 0)
        fprintf(stream, ",\n    \"%s\": %" PRIu64, name, count);
    else
        fprintf(stream, ",\n    \"%s\": null", name);
}

static void write_options(FILE *stream, const struct options *options)
{
    const struct effects *effects = &options->effects;
    write_text(stream, "  \"options\": {\n    \"image\": ", options->image);
    write_text(stream, ",\n    \"output\": ", options->output);
    write_text(stream, ",\n    \"timings\": ", options->timings);
    write_text(stream, ",\n    \"present\": ", present_names[options->present]);
    write_text(stream, ",\n    \"path\": ", path_names[options->path]);
    write_text(stream, ",\n    \"device\": ", options->device);
    if (options->size.width > 0)
        fprintf(stream, ",\n    \"size\": \"%ux%u\"", options->size.width, options->size.height);
    else
        fputs(",\n    \"size\": null", stream);
    write_count(stream, "frames", options->frames);
    write_count(stream, "cycle", options->cycle);
    fprintf(stream, ",\n    \"in_flight\": %u,\n    \"lag\": %u", options->in_flight, options->lag);
    if (effects->auto_exposure)
        fputs(",\n    \"exposure\": \"auto\"", stream);
    else
        fprintf(stream, ",\n    \"exposure\": %g", effects->exposure_stops);
    fprintf(stream, ",\n    \"bloom\": %g", effects->bloom);
    write_text(stream, ",\n    \"tonemap\": ", tonemap_names[effects->tonemap]);
    fprintf(stream, ",\n    \"hud\": %s", truth(options->hud));
    fprintf(stream, ",\n    \"vsync\": %s,\n    \"verify\": %s,\n    \"validate\": %s\n  },\n",
            truth(options->vsync), truth(options->verify), truth(options->validate));
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static void write_machine(FILE *stream, const struct graphics *graphics,
                          const struct cuda_description *cuda)
{
    const struct gpu_description *gpu = &graphics->gpu;
    char cuda_version[32] = "";
    if (cuda->driver_version > 0)
        snprintf(cuda_version, sizeof cuda_version, "%d.%d", cuda->driver_version / 1000,
                 cuda->driver_version % 1000 / 10);
    write_text(stream, "  \"gpu\": ", gpu->name);
    write_text(stream, ",\n  \"uuid\": ", unless_empty(gpu->uuid));
    write_text(stream, ",\n  \"driver\": ", gpu->driver);
    write_text(stream, ",\n  \"driver_version\": ", gpu->driver_version);
    write_text(stream, ",\n  \"vulkan_version\": ", graphics->queue ? gpu->api_version : NULL);
    write_text(stream, ",\n  \"opengl_version\": ", graphics->gl_queue ? gpu->api_version : NULL);
    write_text(stream, ",\n  \"cuda_version\": ", unless_empty(cuda_version));
    write_text(stream, ",\n  \"cuda_gpu\": ", unless_empty(cuda->gpu));
    fputs(",\n", stream);
}

static void write_environment(FILE *stream)
{
    const char *separator = "";
    fputs("  \"environment\": {", stream);
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals || strncmp(*entry, "CUDA_", strlen("CUDA_")) != 0)
            continue;
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *entry), *entry);
        write_text(stream, separator, name);
        write_text(stream, ": ", equals + 1);
        separator = ", ";
    }
    fputs("}\n", stream);
}

void run_description_write(FILE *stream, const struct options *options, enum path_id path,
                           const struct graphics *graphics, const struct cuda_description *cuda)
{
    fprintf(stream, "{\n  \"format\": %d,\n  \"version\": \"" BATON_VERSION "\",\n",
            FORMAT_VERSION);
    fputs("  \"arguments\": [", stream);
    for (int i = 0; i < options->argument_count; i++)
        write_text(stream, i > 0 ? ", " : "", options->arguments[i]);
    fputs("],\n", stream);
    write_options(stream, options);
    write_text(stream, "  \"path\": ", path_names[path]);
    write_text(stream, ",\n  \"presenter\": ", graphics->presenter);
    fputs(",\n", stream);
    write_machine(stream, graphics, cuda);
    write_environment(stream);
    fputs("}\n", stream);
}
