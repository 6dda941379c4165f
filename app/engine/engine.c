#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/watchdog.h"
#include "engine/state.h"

enum status engine_open(const struct engine_params *params, struct engine **out)
{
    TRY(settings_check(&params->settings));
    struct engine *engine = *out = calloc(1, sizeof *engine);
    if (!engine)
        return FAIL_NO_MEMORY();
    engine->params = *params;
    engine->paths.setup = params->setup;
    engine->paths.display = params->display;

    // Open at 1x1 first, so that a failure is the path's own, and not a want of memory.
    struct settings settings = params->settings;
    settings.size = (struct extent){1, 1};
    TRY(path_set_open(&engine->paths, settings));
    if (extent_equal(settings.size, params->settings.size))
        return STATUS_OK;
    settings = engine->paths.settings;
    settings.size = params->settings.size;
    return path_set_change(&engine->paths, settings, NULL);
}

void engine_close(struct engine **engine)
{
    if (!*engine)
        return;
    schedule_close(&(*engine)->schedule);
    path_set_close(&(*engine)->paths);
    free(*engine);
    *engine = NULL;
}

enum status engine_change(struct engine *engine, struct settings settings, const char **refusal)
{
    TRY(settings_check(&settings));
    TRY(engine_finish(engine, NULL));
    engine->ring.has_changed = true;
    return path_set_change(&engine->paths, settings, refusal);
}

enum status engine_start_afresh(struct engine *engine)
{
    engine->paths.forgets_exposure = true;
    return engine_change(engine, engine->paths.settings, NULL);
}

enum status engine_move(struct engine *engine, const char *device, struct settings settings)
{
    struct path_set *set = &engine->paths;
    TRY(engine_finish(engine, NULL));
    engine->ring.has_changed = true;
    path_set_close(set);
    *set = (struct path_set){set->setup, .display = set->display};
    set->setup.device = device;
    return path_set_open(set, settings);
}

bool engine_has_frame(const struct engine *engine)
{
    return engine->ring.made > 0 && !engine->ring.has_changed;
}

enum status engine_read_as_shown(struct engine *engine, struct snapshot *out)
{
    const struct settings *settings = &engine->paths.settings;
    struct path *path = path_set_running(&engine->paths);
    struct graphics *graphics = engine->paths.graphics[api_of(settings->path)];
    const size_t bytes = extent_pixels(settings->size) *
                         (settings->effects.keeps_light ? LINEAR_PIXEL_BYTES : DISPLAY_PIXEL_BYTES);
    out->settings = (struct settings){0};
    TRY(engine_flush(engine));
    if (path->type->read_last) {
        TRY(path->type->read_last(path, &out->pixels, bytes));
    } else {
        TRY(block_fit(&out->pixels, ON_HOST, bytes));
        TRY(WATCHED_IF(path->type->has_kernels,
                       graphics->type->read_last(graphics, out->pixels->address, bytes)));
    }
    out->settings = *settings;
    return STATUS_OK;
}

enum status engine_read_last(struct engine *engine, struct snapshot *out)
{
    struct path *path = path_set_running(&engine->paths);
    struct frame *last = &engine->ring.latest;
    TRY(engine_flush(engine));
    if (last->shown && !look_is_plain(&last->look)) {
        last->look = (struct look){0};
        TRY(WATCHED_IF(path->type->has_kernels, path->make_frame(path, last)));
    }
    return engine_read_as_shown(engine, out);
}

enum status engine_make_current(struct engine *engine, bool is_current)
{
    return path_set_make_current(&engine->paths, is_current);
}

struct settings engine_settings(const struct engine *engine)
{
    return engine->paths.settings;
}

uint64_t engine_frame_count(const struct engine *engine)
{
    return engine->ring.made;
}

struct path_state engine_path(const struct engine *engine, enum path_id id)
{
    const struct path_set *set = &engine->paths;
    const struct graphics *graphics = set->graphics[api_of(id)];
    const struct path *path =
        id == set->settings.path && path_set_running(set) ? path_set_running(set) : set->paths[id];
    return (struct path_state){set->refusals[id], graphics ? &graphics->description : NULL,
                               path ? &path->cuda : NULL};
}

void engine_tell(struct engine *engine, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    notice("%s", line);
    if (engine->params.on_message)
        engine->params.on_message(engine->params.context, line);
}
