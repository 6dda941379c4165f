// Follows the opening of a run (ld --wrap), to do without a window what a window's user does.
// $SCRIPT has a letter for each step, and a frame comes before each:
//
//     r  resize     p  next path     e  other effects     i  next policy     o  open $PICTURE
//     k  save --kernel's file again, and wait for it to compile
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "commands/run.h"
#include "engine/changes.h"

static enum status save_kernel(struct run *run)
{
    FILE *file = fopen(run->kernel.file, "a");
    if (!file || fputc('\n', file) == EOF || fclose(file) != 0)
        return FAIL(STATUS_BAD_INPUT, "cannot change %s", run->kernel.file);
    for (bool has_begun = false; !has_begun || run->kernel.is_compiling;) {
        TRY(change_kernel_if_saved(run->engine, &run->kernel));
        has_begun |= run->kernel.is_compiling;
        clock_wait_until(clock_us() + 10e3);
    }
    return STATUS_OK;
}

static enum status take_step(struct run *run, char step)
{
    const struct extent size = engine_settings(run->engine).size;
    struct effects effects = engine_settings(run->engine).effects;
    effects.sharpens = !effects.sharpens;
    switch (step) {
    case 'r':
        return change_size(run->engine, (struct extent){size.width + 3, size.height + 1});
    case 'p':
        return change_to_next_path(run->engine);
    case 'e':
        return change_effects(run->engine, effects);
    case 'i':
        return change_to_next_policy(run->engine);
    case 'k':
        return save_kernel(run);
    default:
        return run_open_picture(run, getenv("PICTURE"));
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
enum status __real_run_open(struct run *run, struct engine_params params);
enum status __wrap_run_open(struct run *run, struct engine_params params);

enum status __wrap_run_open(struct run *run, struct engine_params params)
{
    TRY(__real_run_open(run, params));
    for (const char *step = getenv("SCRIPT"); step && *step; step++) {
        TRY(engine_make_frame(run->engine, (struct frame_request){0}));
        TRY(take_step(run, *step));
    }
    run->options.frames += engine_frame_count(run->engine);
    return STATUS_OK;
}
// NOLINTEND(bugprone-reserved-identifier)
