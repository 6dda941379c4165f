#include "engine/changes.h"

enum status change_size(struct engine *engine, struct extent size)
{
    struct settings settings = engine_settings(engine);
    const struct extent old = settings.size;
    const char *refusal = NULL;
    if (extent_equal(size, old))
        return STATUS_OK;
    settings.size = size;
    // Before the first frame, there is no old size worth keeping.
    const enum status status =
        engine_change(engine, settings, engine_frame_count(engine) > 0 ? &refusal : NULL);
    if (refusal)
        engine_tell(engine, "frames cannot be %ux%u, and stay %ux%u: %s", size.width, size.height,
                    old.width, old.height, refusal);
    return status;
}

static enum status change_on_this_path(struct engine *engine, struct settings settings)
{
    const char *refusal = NULL;
    const enum status status = engine_change(engine, settings, &refusal);
    if (refusal)
        engine_tell(engine, "the %s path cannot do that: %s", path_names[settings.path], refusal);
    return status;
}

enum status change_effects(struct engine *engine, struct effects effects)
{
    struct settings settings = engine_settings(engine);
    if (effects_equal(&effects, &settings.effects))
        return STATUS_OK;
    settings.effects = effects;
    return change_on_this_path(engine, settings);
}

enum status change_vsync(struct engine *engine, bool vsync)
{
    struct settings settings = engine_settings(engine);
    settings.vsync = vsync;
    return change_on_this_path(engine, settings);
}

enum status change_path_quietly(struct engine *engine, enum path_id id, const char **refusal)
{
    struct settings settings = engine_settings(engine);
    *refusal = NULL;
    if (id == settings.path)
        return STATUS_OK;
    settings.path = id;
    return engine_change(engine, settings, refusal);
}

enum status change_path(struct engine *engine, enum path_id id)
{
    const char *refusal = NULL;
    const enum status status = change_path_quietly(engine, id, &refusal);
    if (refusal)
        engine_tell(engine, "the %s path is not available: %s", path_names[id], refusal);
    return status;
}

enum status change_to_next_path(struct engine *engine)
{
    const enum path_id from = engine_settings(engine).path;
    for (unsigned step = 1; step < PATH_COUNT && engine_settings(engine).path == from; step++) {
        const enum path_id id = (from + step) % PATH_COUNT;
        if (!*engine_path(engine, id).refusal)
            TRY(change_path(engine, id));
    }
    return STATUS_OK;
}

enum status change_to_next_policy(struct engine *engine)
{
    struct settings settings = engine_settings(engine);
    const enum policy from = settings.sharing.policy;
    for (unsigned step = 1; step < POLICY_COUNT && engine_settings(engine).sharing.policy == from;
         step++) {
        settings.sharing.policy = (from + step) % POLICY_COUNT;
        if (settings_check(&settings) == STATUS_OK)
            TRY(change_on_this_path(engine, settings));
        else
            engine_tell(engine, "%s", failure_take());
    }
    return STATUS_OK;
}

enum status change_kernel_if_saved(struct engine *engine, struct live_kernel *live)
{
    struct user_kernel latest = {0};
    if (!live_kernel_poll(live, &latest))
        return STATUS_OK;
    if (*live->error) {
        engine_tell(engine, "%s", live->error);
        return STATUS_OK;
    }

    // The new kernel is turned on, unless the user has turned the kernel off or is on the cpu path.
    struct settings settings = engine_settings(engine);
    const bool is_off = settings.effects.kernel.version != live->good.version;
    if (!is_off && settings.path != PATH_CPU) {
        settings.effects.kernel = latest;
        TRY(change_on_this_path(engine, settings));
        if (engine_settings(engine).effects.kernel.version != latest.version)
            return STATUS_OK;
    }
    live->good = latest;
    engine_tell(engine, "reloaded %s%s", live->file,
                settings.effects.kernel.version > 0 ? "" : "; K turns it on");
    return STATUS_OK;
}
