#include "paths/path.h"

#include <stdlib.h>

#include "base/watchdog.h"
#include "stages/sharing/numa.h"

static const struct path_type *const types[PATH_ID_COUNT] = {
#if BATON_WITH_CUDA
    [PATH_VULKAN] = &vulkan_path, [PATH_GL] = &gl_path,
    [PATH_INLINE] = &inline_path, [PATH_COPY] = &copy_path,
#endif
    [PATH_CPU] = &cpu_path,       [PATH_SHADER] = &shader_path,
};

enum status path_open(enum path_id id, const struct path_setup *setup, struct path **out)
{
    const struct path_type *type = types[id];
    if (!type)
        return FAIL_NO_TOOLKIT();
    *out = calloc(1, type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (struct path){.type = type, .setup = *setup};
    const enum status status = type->start(*out);
    if (status != STATUS_OK)
        path_close(out);
    return status;
}

const char *path_lacks(const struct path_type *type, const struct effects *effects,
                       const struct sharing *sharing)
{
    const struct {
        const char *option;
        bool is_lacking;
    } needs[] = {
        {"--kernel", effects->kernel.version > 0 && !type->has_kernels},
        {"--background", sharing->background_us > 0 && !type->has_kernels},
        {"--sync-domains", sharing->sync_domains && !type->has_kernels},
        {"--isolate priority", sharing->policy == POLICY_PRIORITY && !type->has_stream},
        {"--isolate green", sharing->policy == POLICY_GREEN && !type->has_stream},
        {"--graph", sharing->graph && !type->has_stream},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].is_lacking)
            return needs[i].option;
    }
    return NULL;
}

enum status path_prepare(struct path *path, struct extent size, const struct options *options)
{
    const char *lacking = path_lacks(path->type, &options->effects, &options->sharing);
    if (lacking)
        return FAIL(STATUS_UNAVAILABLE, "it has no CUDA%s to run %s on",
                    path->type->has_kernels ? " stream" : "", lacking);
    if (options->numa && path->type->has_kernels) // Before any memory is pinned.
        TRY(numa_bind_near(&path->cuda));

    path->shape = (struct path_shape){
        .size = size,
        .effects = options->effects,
        .sharing = options->sharing,
        .slot_count = options->in_flight,
        .image_count = plan_image_count(&options->effects),
    };
    plan_build(&path->shape.plan, &options->effects, extent_for_kernels(size));
    return path->type->prepare(path);
}

void path_release(struct path *path)
{
    watchdog_enter(path->type->has_kernels);
    path->type->release(path);
    watchdog_leave(STATUS_OK);
}

void path_close(struct path **path)
{
    if (!*path)
        return;
    path_release(*path);
    (*path)->type->stop(*path);
    free(*path);
    *path = NULL;
}
