// Takes the place of the headless loop (ld --wrap), to do without a window what a window's user
// does. $SCRIPT has a letter for each step, and a frame comes before each:
//
//     r  resize     p  next path     e  other effects     i  next policy     o  open $PICTURE
//     k  save --kernel's file again, and wait for it to compile
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "commands/commands.h"
#include "engine/changes.h"
#include "engine/frames.h"

static enum status save_kernel(struct session *session)
{
    FILE *file = fopen(session->kernel.file, "a");
    if (!file || fputc('\n', file) == EOF || fclose(file) != 0)
        return FAIL(STATUS_BAD_INPUT, "cannot change %s", session->kernel.file);
    for (bool has_begun = false; !has_begun || session->kernel.is_compiling;) {
        TRY(change_kernel_if_saved(session));
        has_begun |= session->kernel.is_compiling;
        clock_wait_until(clock_us() + 10e3);
    }
    return STATUS_OK;
}

static enum status take_step(struct session *session, char step)
{
    const struct extent size = session->board.size;
    struct effects effects = session->options.effects;
    effects.sharpens = !effects.sharpens;
    switch (step) {
    case 'r':
        return change_size_if_possible(session, (struct extent){size.width + 3, size.height + 1});
    case 'p':
        return change_to_next_path(session);
    case 'e':
        return change_effects(session, effects);
    case 'i':
        return change_to_next_policy(session);
    case 'k':
        return save_kernel(session);
    default:
        return change_picture(session, getenv("PICTURE"));
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
enum status __real_run_headless(struct session *session);
enum status __wrap_run_headless(struct session *session);

enum status __wrap_run_headless(struct session *session)
{
    for (const char *step = getenv("SCRIPT"); step && *step; step++) {
        TRY(frames_submit(session, (struct frame_request){0}));
        TRY(take_step(session, *step));
    }
    session->options.frames += session->made;
    return __real_run_headless(session);
}
// NOLINTEND(bugprone-reserved-identifier)
