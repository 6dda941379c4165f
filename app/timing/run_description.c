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
    if (options->frames > 0)
        fprintf(stream, ",\n    \"frames\": %" PRIu64, options->frames);
    else
        fputs(",\n    \"frames\": null", stream);
    fprintf(stream, ",\n    \"in_flight\": %u,\n    \"lag\": %u", options->in_flight, options->lag);
    if (effects->auto_exposure)
        fputs(",\n    \"exposure\": \"auto\"", stream);
    else
        fprintf(stream, ",\n    \"exposure\": %g", effects->exposure_stops);
    fprintf(stream, ",\n    \"bloom\": %g", effects->bloom);
    write_text(stream, ",\n    \"tonemap\": ", tonemap_names[effects->tonemap]);
    fprintf(stream, ",\n    \"vsync\": %s,\n    \"verify\": %s,\n    \"validate\": %s\n  },\n",
            truth(options->vsync), truth(options->verify), truth(options->validate));
}

static void write_machine(FILE *stream, const struct path *path)
{
    const struct adapter *adapter = &path->setup.gpu->adapter;
    const uint32_t vulkan = adapter->properties.apiVersion;
    write_text(stream, "  \"gpu\": ", adapter->properties.deviceName);
    write_text(stream, ",\n  \"uuid\": ", adapter->uuid);
    write_text(stream, ",\n  \"driver\": ", adapter->driver.driverName);
    write_text(stream, ",\n  \"driver_version\": ", adapter->driver.driverInfo);
    fprintf(stream, ",\n  \"vulkan_version\": \"%u.%u.%u\",\n", VK_API_VERSION_MAJOR(vulkan),
            VK_API_VERSION_MINOR(vulkan), VK_API_VERSION_PATCH(vulkan));
    if (path->cuda_driver_version > 0)
        fprintf(stream, "  \"cuda_version\": \"%d.%d\",\n", path->cuda_driver_version / 1000,
                path->cuda_driver_version % 1000 / 10);
    else
        fputs("  \"cuda_version\": null,\n", stream);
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

void run_description_write(FILE *stream, const struct options *options, const struct path *path)
{
    fprintf(stream, "{\n  \"format\": %d,\n  \"version\": \"" BATON_VERSION "\",\n",
            FORMAT_VERSION);
    fputs("  \"arguments\": [", stream);
    for (int i = 0; i < options->argument_count; i++)
        write_text(stream, i > 0 ? ", " : "", options->arguments[i]);
    fputs("],\n", stream);
    write_options(stream, options);
    write_text(stream, "  \"path\": ", path->type->name);
    write_text(stream, ",\n  \"presenter\": ", path->setup.queue->params.presenter->type->name);
    fputs(",\n", stream);
    write_machine(stream, path);
    write_environment(stream);
    fputs("}\n", stream);
}
