// The window's loop, and the handling of any input that reads or writes a file.
#include "commands/commands.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "files/screenshot.h"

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

// If the C key began the capture, this saves its report and says where.
static void end_report(struct run *run)
{
    struct recorder *recorder = &run->key_report;
    const bool has_frames = !results_are_empty(&recorder->results);
    struct file_name name = {0};
    APPEND(name.text, "%s", recorder->report.name);
    if (recorder_close(recorder) != STATUS_OK)
        hud_say(&run->viewer.hud, recorder->first_loss);
    else if (has_frames)
        engine_tell(run->engine, "wrote the report to %s", name.text);
    *recorder = (struct recorder){0};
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
    end_report(run);
}

static enum status open_capture(struct run *run)
{
    char *csv = run->capture_name.text;
    unused_name(csv, sizeof run->capture_name.text,
                (const char *[]){".csv", ".run.json", ".html", NULL});
    const struct phrase report = phrase("%.*s.html", (int)strcspn(csv, "."), csv);
    run->options.captures.timings = csv;
    TRY(timings_open(&run->recorder.timings, csv));
    TRY(run_describe(run));
    TRY(recorder_open(&run->key_report, (struct capture_names){.report = report.text}, false));
    run->key_report.results.lacks_timeline = true;
    return recorder_describe(&run->key_report, json_incref(run->recorder.timings.run));
}

static void begin_capture(struct run *run)
{
    if (open_capture(run) == STATUS_OK) {
        engine_tell(run->engine, "capturing timings; press C again for the report");
    } else {
        timings_close(&run->recorder.timings);
        engine_tell(run->engine, "%s", failure_take());
        end_report(run);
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

static enum status on_frame(void *context, const struct frame_record *record)
{
    struct run *run = context;
    TRY(run_record(run, record));
    TRY(recorder_add(&run->key_report, record));
    if (run->viewer.is_capturing && !timings_are_open(&run->recorder.timings)) { // A write failed.
        run->viewer.is_capturing = false;
        end_report(run);
    }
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
    TRY(engine_finish(run->engine, NULL));
    if (output_file_is_claimed(&run->key_report.report))
        end_capture(run);
    return STATUS_OK;
}
