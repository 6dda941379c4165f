#include "engine/changes.h"

#include "base/names.h"
#include "engine/frames.h"
#include "files/picture_load.h"

enum status change_size(struct session *session, struct extent size)
{
    TRY(frames_drain(session));
    TRY(switchboard_refresh(&session->board, size));
    history_set_conditions(&session->hud.history, session_conditions(session));
    return STATUS_OK;
}

enum status change_size_if_possible(struct session *session, struct extent size)
{
    const struct extent old = session->board.size;
    if (extent_equal(size, session->refused_size))
        return STATUS_OK;
    session->refused_size = (struct extent){0};
    if (extent_equal(size, old))
        return STATUS_OK;

    TRY(frames_drain(session));
    hud_hurry(&session->hud);
    const enum status status = change_size(session, size);
    if (status == STATUS_OK || session->made == 0) // There is no old size worth keeping.
        return status;
    session_tell(session, "frames cannot be %ux%u, and stay %ux%u: %s", size.width, size.height,
                 old.width, old.height, failure_take());
    session->refused_size = size;
    return change_size(session, old);
}

// If the path cannot take them, the old ones come back.
static enum status try_options(struct session *session, struct options options)
{
    TRY(frames_drain(session));
    const struct options old = session->options;
    session->options = options;
    if (change_size(session, session->board.size) == STATUS_OK)
        return STATUS_OK;
    session_tell(session, "the %s path cannot do that: %s", path_names[session->board.current],
                 failure_take());
    session->options = old;
    return change_size(session, session->board.size);
}

enum status change_effects(struct session *session, struct effects effects)
{
    struct options options = session->options;
    options.effects = effects;
    return effects_equal(&effects, &session->options.effects) ? STATUS_OK
                                                              : try_options(session, options);
}

enum status change_sharing(struct session *session, struct sharing sharing)
{
    struct options options = session->options;
    options.sharing = sharing;
    if (options_check_policy(&options) == STATUS_OK)
        return try_options(session, options);
    session_tell(session, "%s", failure_take());
    return STATUS_OK;
}

enum status change_to_next_policy(struct session *session)
{
    const enum policy from = session->options.sharing.policy;
    for (unsigned step = 1; step < POLICY_COUNT && session->options.sharing.policy == from;
         step++) {
        struct sharing sharing = session->options.sharing;
        sharing.policy = (from + step) % POLICY_COUNT;
        TRY(change_sharing(session, sharing));
    }
    return STATUS_OK;
}

enum status change_kernel_if_saved(struct session *session)
{
    struct live_kernel *live = &session->kernel;
    struct user_kernel latest = {0};
    if (!live_kernel_poll(live, &latest))
        return STATUS_OK;
    if (*live->error) {
        session_tell(session, "%s", live->error);
        return STATUS_OK;
    }

    // It goes on unless the user has turned it off, or is on a path that cannot run it.
    struct effects effects = session->options.effects;
    const bool is_off = effects.kernel.version != live->good.version;
    if (!is_off && switchboard_path(&session->board)->type->has_kernels) {
        effects.kernel = latest;
        TRY(change_effects(session, effects));
        if (!effects_equal(&session->options.effects, &effects))
            return STATUS_OK;
    }
    live->good = latest;
    session_tell(session, "reloaded %s%s", live->file,
                 effects.kernel.version > 0 ? "" : "; K turns it on");
    return STATUS_OK;
}

enum status change_path(struct session *session, enum path_id id)
{
    struct switchboard *board = &session->board;
    if (id == board->current)
        return STATUS_OK;
    TRY(frames_drain(session));
    history_restart(&session->hud.history);
    TRY(switchboard_switch(board, id));
    if (board->current != id)
        session_tell(session, "the %s path is not available: %s", path_names[id],
                     board->refusals[id]);
    return STATUS_OK;
}

enum status change_to_next_path(struct session *session)
{
    const struct switchboard *board = &session->board;
    const enum path_id from = board->current;
    for (unsigned step = 1; step < PATH_COUNT && board->current == from; step++) {
        const enum path_id id = (from + step) % PATH_COUNT;
        if (!*board->refusals[id])
            TRY(change_path(session, id));
    }
    return STATUS_OK;
}

enum status change_path_if_due(struct session *session)
{
    const uint64_t cycle = session->options.cycle;
    const bool is_due = cycle > 0 && session->made > 0 && session->made % cycle == 0;
    return is_due ? change_to_next_path(session) : STATUS_OK;
}

enum status change_picture(struct session *session, const char *file)
{
    TRY(frames_drain(session));
    history_restart(&session->hud.history);
    struct picture picture = {0};
    const enum status loaded = is_stream(file)
                                   ? FAIL(STATUS_BAD_INPUT, "%s is not an ordinary file", file)
                                   : picture_load(file, &picture);
    if (loaded != STATUS_OK) {
        session_tell(session, "%s", failure_take());
        return STATUS_OK;
    }
    if (switchboard_set_picture(&session->board, &picture) != STATUS_OK) {
        session_tell(session, "cannot show %s: %s", file, failure_take());
        picture_free(&picture);
        return STATUS_OK;
    }
    snprintf(session->dropped_file, sizeof session->dropped_file, "%s", file);
    session->options.image = session->dropped_file;
    options_suit_scene(&session->options, &session->board.picture);
    session->drop_count++;
    return change_size(session, session->board.size);
}
