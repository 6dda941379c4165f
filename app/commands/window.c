// The window's loop, and what of its input reads or writes a file.
#include "commands/commands.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "files/screenshot.h"

static enum status on_frame(void *context, const struct frame_record *record)
{
    struct run *run = context;
    TRY(run_record(run, record));
    run->viewer.is_capturing = timings_are_open(&run->recorder.timings); // A failed write ends it.
    return STATUS_OK;
}

static enum status save_next_frame(struct run *run)
{
    TRY(viewer_make_frame(&run->viewer, (struct frame_request){0}));
    run_mention_lost_light(run);
    return screenshot_take(&run->viewer);
}

// The window lays a picture over black, but a screenshot keeps its alpha.
static enum status take_screenshot(struct run *run)
{
    struct settings settings = engine_settings(run->engine);
    if (!settings.picture || !settings.picture->has_transparency)
        return save_next_frame(run);

    const char *refusal = NULL;
    settings.effects.is_over_black = false;
    TRY(engine_change(run->engine, settings, &refusal));
    if (refusal) {
        engine_tell(run->engine, "cannot save the frame: %s", refusal);
        return STATUS_OK;
    }
    TRY(save_next_frame(run));
    settings = engine_settings(run->engine); // The frame may have taken a new size.
    settings.effects.is_over_black = true;
    return engine_change(run->engine, settings, NULL);
}

static void end_capture(struct run *run)
{
    const unsigned long long rows = run->recorder.timings.writer.frame_count;
    if (timings_close(&run->recorder.timings) != STATUS_OK)
        engine_tell(run->engine, "%s", failure_take());
    else if (rows == 0)
        engine_tell(run->engine, "the capture had no frames, so nothing was written");
    else
        engine_tell(run->engine, "wrote the times of %llu frame%s to %s", rows,
                    rows == 1 ? "" : "s", run->options.captures.timings);
}

static void begin_capture(struct run *run)
{
    char *name = run->capture_name.text;
    unused_name(name, sizeof run->capture_name.text, (const char *[]){".csv", ".run.json", NULL});
    run->options.captures.timings = name;
    if (timings_open(&run->recorder.timings, name) == STATUS_OK && run_describe(run) == STATUS_OK) {
        engine_tell(run->engine, "capturing timings until C is pressed again");
    } else {
        timings_close(&run->recorder.timings);
        engine_tell(run->engine, "%s", failure_take());
    }
}

static enum status toggle_capture(void *context)
{
    struct run *run = context;
    TRY(engine_finish(run->engine, NULL)); // A capture holds whole frames.
    if (timings_are_open(&run->recorder.timings))
        end_capture(run);
    else
        begin_capture(run);
    run->viewer.is_capturing = timings_are_open(&run->recorder.timings);
    return STATUS_OK;
}

static bool is_done(const struct run *run)
{
    const uint64_t limit = run->options.frames;
    return run->viewer.display.input.wants_to_close || interrupt_has_come() ||
           (limit > 0 && engine_frame_count(run->engine) == limit);
}

enum status command_window(struct run *run)
{
    struct viewer *viewer = &run->viewer;
    char *dropped_file = viewer->display.input.dropped_file;
    run->recorder.outlives_captures = true;
    TRY(run_open(run, (struct engine_params){.on_frame = on_frame, .context = run}));
    viewer->toggle_capture = toggle_capture;
    viewer->is_capturing = timings_are_open(&run->recorder.timings);

    while (!is_done(run)) {
        TRY(viewer_take_input(viewer));
        if (*dropped_file)
            TRY(run_open_picture(run, dropped_file));
        *dropped_file = '\0';
        if (is_done(run) || !viewer_wants_frame(viewer))
            continue;

        TRY(run_cycle_if_due(run));
        TRY(change_kernel_if_saved(run->engine, &run->kernel));
        TRY(viewer->wants_screenshot ? take_screenshot(run)
                                     : viewer_make_frame(viewer, (struct frame_request){0}));
        viewer->wants_screenshot = false;
    }
    return engine_finish(run->engine, NULL);
}
