#include "paths/path.h"

#include <stdlib.h>

#include "base/watchdog.h"
#include "stages/gl_frame.h"
#include "stages/isolation/numa.h"
#include "stages/vulkan_frame.h"
#if BATON_WITH_CUDA
#include "stages/cuda_stage.h"
#endif

static const struct path_type *const types[PATH_ID_COUNT] = {
#if BATON_WITH_CUDA
    [PATH_VULKAN] = &vulkan_path, [PATH_GL] = &gl_path,
    [PATH_INLINE] = &inline_path, [PATH_COPY] = &copy_path,
#endif
    [PATH_CPU] = &cpu_path,       [PATH_SHADER] = &shader_path,
};

const struct path_type *path_type_for(const struct settings *settings)
{
    if (settings->source == SOURCE_SCENE || !types[settings->path])
        return types[settings->path];
#if BATON_WITH_CUDA
    if (!settings->composes_on_host && settings->path != PATH_CPU)
        return &cuda_images_path;
#endif
    return &host_images_path;
}

enum status path_open(struct path base, struct graphics *graphics, struct path **out)
{
    if (!base.type)
        return FAIL_NO_TOOLKIT();
    *out = calloc(1, base.type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    base.gpu = graphics ? graphics->gpu : NULL;
    base.vulkan = base.gpu ? (struct vulkan_graphics *)graphics : NULL;
    base.gl = base.gpu ? NULL : (struct gl_graphics *)graphics;
    base.make_frame = base.type->make_frame;
    **out = base;
    const enum status status = base.type->start(*out);
    if (status != STATUS_OK)
        path_close(out);
    return status;
}

const char *path_lacks(const struct settings *settings)
{
    const struct path_type *type = types[settings->path];
    const struct sharing *sharing = &settings->sharing;
    const struct pass_needs *pass = &settings->pass;
    const struct {
        const char *option;
        bool is_lacking;
    } needs[] = {
        {"--kernel", settings->effects.kernel.version > 0 && !type->has_kernels},
        {"a pass",
         pass_exists(pass) && !type->has_stream && !(settings->path == PATH_CPU && pass->on_host)},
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

// At a set rate, showing a frame late gains nothing, and costs a whole period. Otherwise a lag lets
// the CPU make the next frame when it would only be waiting for a user's code.
static uint32_t lag_of(const struct path_type *type, const struct settings *settings)
{
    const bool awaits_users_code =
        type->has_stream && settings_run_users_code(settings) && !settings->vsync;
    const uint32_t least = settings->sharing.fps > 0 ? 0 : awaits_users_code ? 1 : type->least_lag;
    return settings->lag < least && least < settings->in_flight ? least : settings->lag;
}

enum status path_prepare(struct path *path)
{
    const struct settings *settings = path->settings;
    if (settings->source != SOURCE_SCENE)
        return path->type->prepare(path);
    const char *lacking = path_lacks(settings);
    if (lacking)
        return FAIL(STATUS_UNAVAILABLE, "it has no CUDA%s to run %s on",
                    path->type->has_kernels ? " stream" : "", lacking);
    if (settings->pass.on_host && !settings->pass.on_cuda && settings->path != PATH_CPU)
        return FAIL(STATUS_UNAVAILABLE, "the pass has no function for CUDA");
    if (path->setup->numa && path->type->has_kernels) // Before any memory is pinned.
        TRY(numa_bind_near(&path->cuda));

    plan_build(&path->plan, &settings->effects, extent_for_kernels(settings->size));
    path->images = settings_images(settings);
    path->lag = lag_of(path->type, settings);
    path->make_frame = path->type->make_frame;
    return path->type->prepare(path);
}

enum status path_finish_frame(struct path *path, const struct frame *frame,
                              struct frame_result *result)
{
    TRY(path->gl ? gl_frame_finish(path->gl, frame, result)
                 : vulkan_frame_finish(path->vulkan, frame, result));
#if BATON_WITH_CUDA
    if (path->cuda_stage)
        return cuda_stage_finish(path->cuda_stage, frame, result);
#endif
    return STATUS_OK;
}

enum status path_resume(struct path *path)
{
#if BATON_WITH_CUDA
    if (path->cuda_stage)
        return cuda_stage_resume(path->cuda_stage);
#endif
    (void)path;
    return STATUS_OK;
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
