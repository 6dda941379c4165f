#include "engine/path_set.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/watchdog.h"
#include "gpu/platform.h"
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
    // Name the GPU by its UUID, since looking an index up would take another Vulkan instance.
    if (base.device && set->graphics[API_VULKAN])
        base.device = set->graphics[API_VULKAN]->description.uuid;
    return graphics_open(base, &set->graphics[api]);
}

// An image needs no graphics unless it has a window, or its path cannot exist without graphics. A
// GPU that is not named as cuda:N also needs graphics, to look it up.
static bool needs_graphics(const struct path_set *set, const struct settings *settings)
{
    const char *device = set->setup.device;
    return settings->source == SOURCE_SCENE || set->display || settings->path < PATH_COPY ||
           (device && cuda_index_in(device) < 0);
}

static enum status enter_scene(struct path_set *set, struct path base, struct graphics *graphics)
{
    struct path **path = &set->paths[set->settings.path];
    if (!*path)
        TRY(path_open(base, graphics, path));
    TRY(graphics_prepare(graphics));
    if (set->scene)
        return path_resume(set->scene);
    set->scene = *path;
    set->scene_settings = set->settings;
    return path_prepare(*path);
}

static enum status enter_images(struct path_set *set, struct path base, struct graphics *graphics)
{
    base.exposure = &set->image_exposure;
    set->images_id = set->settings.path;
    if (!set->images)
        TRY(path_open(base, graphics, &set->images));
    if (set->display)
        TRY(graphics_prepare(graphics));
    return path_prepare(set->images);
}

// Opens and prepares the path for the settings. Call `leave` first.
static enum status enter(struct path_set *set, struct settings settings)
{
    if (settings.source == SOURCE_SCENE)
        picture_suit_alpha(settings.picture, &settings.effects);
    settings.vsync &= set->display || set->setup.has_paced_screen;
    set->settings = settings;
    const enum graphics_api api = api_of(settings.path);

    if (!set->graphics[api] && needs_graphics(set, &settings))
        TRY(open_graphics(set, api));
    for (enum graphics_api other = 0; other < API_COUNT; other++) {
        if (other != api && set->graphics[other])
            set->graphics[other]->is_prepared = false;
    }
    const struct path base = {path_type_for(&settings), &set->setup, &set->settings,
                              .exposure = &set->exposure};
    TRY((settings.source == SOURCE_SCENE ? enter_scene : enter_images)(set, base,
                                                                       set->graphics[api]));

    set->refusals[settings.path][0] = '\0';
    if (set->display)
        display_show(set->display, set->graphics[api]->window);
    return STATUS_OK;
}

// Lets go of what `next` cannot use, or with NULL, of everything. A change from one scene's
// settings to another's always starts afresh.
static enum status leave(struct path_set *set, const struct settings *next)
{
    const bool is_back = next && set->settings.source != SOURCE_SCENE &&
                         settings_are_comparable(next, &set->scene_settings);
    if (set->scene && !(next && next->path == set->scene_settings.path &&
                        (next->source != SOURCE_SCENE || is_back))) {
        path_release(set->scene);
        set->scene = NULL;
    }
    if (set->images &&
        !(next && next->path == set->images_id &&
          (next->source == SOURCE_SCENE || path_type_for(next) == set->images->type)))
        path_close(&set->images);
    return failure_is_pending() ? STATUS_FAILED : STATUS_OK;
}

// For a path that could not be entered. Turns the recorded failure into a refusal, and returns it.
static const char *give_up_on(struct path_set *set, enum path_id id)
{
    set->may_work_again[id] = set->paths[id] || set->images;
    (void)leave(set, NULL);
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
    const enum path_id id = set->settings.path;
    const char *vulkan = set->refusals[PATH_VULKAN];
    const char *copy = id == PATH_CPU && strcmp(vulkan, set->refusals[PATH_COPY]) != 0
                           ? set->refusals[PATH_COPY]
                           : "";
    const struct graphics *graphics = set->graphics[API_VULKAN];
    char line[LINE_BYTES] = "";
    APPEND(line, "using the %s path %s%s", path_names[id], graphics ? "on " : "with no graphics",
           graphics ? graphics->description.name : "");
    if (*vulkan)
        APPEND(line, "; the vulkan path is not available: %s", vulkan);
    if (*copy)
        APPEND(line, "; %s: %s",
               *vulkan ? "nor is the copy path" : "the copy path is not available", copy);
    if (id == PATH_COPY && graphics && graphics->description.is_software)
        APPEND(line, ". %s", graphics_driver_advice());
    notice("%s", line);
}

// PATH_AUTO's search is the only place where one path falls back to another.
static enum status enter_best(struct path_set *set, struct settings settings)
{
    set->settings = settings;
    if (!set->graphics[API_VULKAN] && needs_graphics(set, &settings))
        TRY(open_graphics(set, API_VULKAN));
    if (!(set->graphics[API_VULKAN] && try_to_enter(set, settings, PATH_VULKAN)) &&
        !try_to_enter(set, settings, PATH_COPY)) {
        settings.path = PATH_CPU;
        const char *lacking = settings.source == SOURCE_SCENE ? path_lacks(&settings) : NULL;
        if (lacking)
            return FAIL(STATUS_UNAVAILABLE, "no path can run %s: %s", lacking,
                        set->refusals[PATH_COPY]);
        TRY(enter(set, settings));
    }
    announce_choice(set);
    return STATUS_OK;
}

enum status path_set_open(struct path_set *set, struct settings settings)
{
    int named = cuda_index_in(set->setup.device);
    if (named >= 0)
        TRY(cuda_find(NULL, &named));
    // Give the inline path a refusal if it cannot be switched to, so that the Tab key skips it.
    if (!set->setup.may_switch_to_inline && settings.path != PATH_INLINE)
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
    if (!set->scene && (is_new_scene || set->forgets_exposure || !new->effects.auto_exposure))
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
    TRY(leave(set, &settings));
    const struct exposure exposure = set->exposure;
    drop_stale_state(set, &settings);

    const enum status status = (settings.path == PATH_AUTO ? enter_best : enter)(set, settings);
    if (refusal)
        *refusal = NULL;
    if (status == STATUS_OK || !refusal)
        return status;

    if (set->settings.path != old.path) {
        *refusal = give_up_on(set, set->settings.path);
    } else {
        snprintf(set->settings_refusal, sizeof set->settings_refusal, "%s", failure_take());
        *refusal = set->settings_refusal;
        TRY(leave(set, NULL));
    }
    set->exposure = exposure;
    return enter(set, old);
}

enum status path_set_make_current(struct path_set *set, bool is_current)
{
    if (set->display)
        window_make_current(&set->display->windows[WINDOW_OPENGL], is_current);
    else if (set->graphics[API_OPENGL])
        TRY(headless_gl_make_current(&((struct gl_graphics *)set->graphics[API_OPENGL])->headless,
                                     is_current));
    watchdog_set_probe(NULL, NULL);
    return is_current && path_set_running(set) ? path_resume(path_set_running(set)) : STATUS_OK;
}

void path_set_close(struct path_set *set)
{
    (void)leave(set, NULL); // Release the prepared paths first, as they may have GPU work.
    for (int id = 0; id < PATH_ID_COUNT; id++)
        path_close(&set->paths[id]);
    graphics_close(&set->graphics[API_OPENGL]);
    graphics_close(&set->graphics[API_VULKAN]);
}
