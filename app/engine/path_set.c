#include "engine/path_set.h"

#include <stdio.h>
#include <string.h>

#include "base/driver_advice.h"
#include "base/watchdog.h"
#include "scene/picture.h"
#include "stages/gl_frame.h"

static enum status open_graphics(struct path_set *set, enum graphics_api api)
{
    struct graphics base = {
        .type = api == API_OPENGL ? &gl_graphics : &vulkan_graphics,
        .setup = &set->setup,
        .settings = &set->settings,
        .display = set->display,
        .device = set->setup.device,
    };
#if BATON_WITH_CUDA
    base.cuda_index =
        set->setup.ignores_cuda && cuda_index_in(base.device) < 0 ? NULL : cuda_index_of;
#endif
    // Looking an index up would take another Vulkan instance.
    if (base.device && set->graphics[API_VULKAN])
        base.device = set->graphics[API_VULKAN]->description.uuid;
    return graphics_open(base, &set->graphics[api]);
}

// No path may be prepared.
static enum status enter(struct path_set *set, struct settings settings)
{
    picture_suit_alpha(settings.picture, &settings.effects);
    settings.vsync &= set->display != NULL;
    set->settings = settings;
    const enum path_id id = settings.path;
    const enum graphics_api api = api_of(id);

    if (!set->graphics[api])
        TRY(open_graphics(set, api));
    if (!set->paths[id])
        TRY(path_open(id, set->graphics[api], &set->exposure, &set->paths[id]));
    for (enum graphics_api other = 0; other < API_COUNT; other++) {
        if (other != api && set->graphics[other])
            set->graphics[other]->is_prepared = false;
    }
    TRY(graphics_prepare(set->graphics[api]));
    TRY(path_prepare(set->paths[id]));

    set->refusals[id][0] = '\0';
    if (set->display)
        display_show(set->display, set->graphics[api]->window);
    return STATUS_OK;
}

static enum status leave(struct path_set *set)
{
    path_release(path_set_running(set));
    return failure_is_pending() ? STATUS_FAILED : STATUS_OK;
}

// For a path that could not be entered. It takes the failure, and gives it back as the refusal.
static const char *give_up_on(struct path_set *set, enum path_id id)
{
    set->may_work_again[id] = set->paths[id] != NULL;
    path_close(&set->paths[id]);
    snprintf(set->refusals[id], REFUSAL_BYTES, "%s", failure_take());
    return set->refusals[id];
}

static bool try_to_enter(struct path_set *set, struct settings settings, enum path_id id)
{
    settings.path = id;
    if (enter(set, settings) == STATUS_OK)
        return true;
    give_up_on(set, id);
    return false;
}

static void announce_choice(const struct path_set *set)
{
    const char *vulkan = set->refusals[PATH_VULKAN];
    const char *copy = set->refusals[PATH_COPY];
    const bool differ = *copy && strcmp(vulkan, copy) != 0;
    const struct gpu_description *gpu = &set->graphics[API_VULKAN]->description;
    const bool lacks_graphics = set->settings.path == PATH_COPY && gpu->is_software;
    notice("using the %s path on %s%s%s%s%s%s%s", path_names[set->settings.path], gpu->name,
           *vulkan ? "; the vulkan path is not available: " : "", vulkan,
           differ ? "; nor is the copy path: " : "", differ ? copy : "", lacks_graphics ? ". " : "",
           lacks_graphics ? graphics_driver_advice() : "");
}

static enum status enter_best(struct path_set *set, struct settings settings)
{
    set->settings = settings;
    TRY(open_graphics(set, API_VULKAN));
    if (!try_to_enter(set, settings, PATH_VULKAN) && !try_to_enter(set, settings, PATH_COPY)) {
        settings.path = PATH_CPU;
        const char *lacking = path_lacks(&settings);
        if (lacking)
            return FAIL(STATUS_UNAVAILABLE, "no path can run %s: %s", lacking,
                        set->refusals[PATH_COPY]);
        TRY(enter(set, settings));
    }
    announce_choice(set);
    return STATUS_OK;
}

static enum status check_cuda_has(const char *name)
{
    if (cuda_index_in(name) < 0)
        return STATUS_OK;
    int count = 0;
    TRY(cuda_count_devices(&count));
    return cuda_index_in(name) < count
               ? STATUS_OK
               : FAIL(STATUS_UNAVAILABLE, "no device %s: CUDA sees %d", name, count);
}

enum status path_set_open(struct path_set *set, struct settings settings)
{
    TRY(check_cuda_has(set->setup.device));
    if (!set->setup.may_switch_to_inline &&
        settings.path != PATH_INLINE) // So that Tab passes it by.
        snprintf(set->refusals[PATH_INLINE], REFUSAL_BYTES, "it must be named at the start");
    if (settings.path == PATH_AUTO)
        return enter_best(set, settings);
    if (try_to_enter(set, settings, settings.path))
        return STATUS_OK;
    return FAIL(STATUS_UNAVAILABLE, "the %s path is not available: %s", path_names[settings.path],
                set->refusals[settings.path]);
}

// Drops what held only for the old settings.
static void drop_stale_state(struct path_set *set, const struct settings *new)
{
    const bool is_new_scene = new->picture_number != set->settings.picture_number;
    if (is_new_scene || set->forgets_exposure || !new->effects.auto_exposure)
        set->exposure = (struct exposure){0};
    set->forgets_exposure = false;
    for (int id = 0; id < PATH_ID_COUNT; id++) {
        if (set->may_work_again[id] && !settings_are_comparable(new, &set->settings))
            set->refusals[id][0] = '\0';
    }
}

enum status path_set_change(struct path_set *set, struct settings settings, const char **refusal)
{
    const struct settings old = set->settings;
    settings.picture_number =
        settings.picture != old.picture ? ++set->picture_count : old.picture_number;
    TRY(leave(set));
    const struct exposure exposure = set->exposure;
    drop_stale_state(set, &settings);

    const enum status status = enter(set, settings);
    if (refusal)
        *refusal = NULL;
    if (status == STATUS_OK || !refusal)
        return status;

    if (settings.path != old.path) {
        *refusal = give_up_on(set, settings.path);
    } else {
        snprintf(set->settings_refusal, sizeof set->settings_refusal, "%s", failure_take());
        *refusal = set->settings_refusal;
        TRY(leave(set));
    }
    set->exposure = exposure;
    return enter(set, old);
}

enum status path_set_make_current(struct path_set *set, bool is_current)
{
    if (set->display)
        window_make_current(&set->display->windows[WINDOW_OPENGL], is_current);
    else if (set->graphics[API_OPENGL])
        TRY(egl_make_current(&((struct gl_graphics *)set->graphics[API_OPENGL])->egl, is_current));
    watchdog_set_probe(NULL, NULL);
    return is_current && path_set_running(set) ? path_resume(path_set_running(set)) : STATUS_OK;
}

void path_set_close(struct path_set *set)
{
    path_close(&set->paths[set->settings.path]); // First, as it may have work on the GPU.
    for (int id = 0; id < PATH_ID_COUNT; id++)
        path_close(&set->paths[id]);
    graphics_close(&set->graphics[API_OPENGL]);
    graphics_close(&set->graphics[API_VULKAN]);
}
