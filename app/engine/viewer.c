#include "engine/viewer.h"

#include "base/clock.h"
#include "engine/changes.h"
#include "engine/keys.h"
#include "scene/images.h"

#define LONGEST_STEP_SECONDS 0.25 // After a stall the scene goes on, instead of leaping.

static enum status on_frame(void *context, const struct frame_record *record)
{
    struct viewer *viewer = context;
    history_add_frame(&viewer->hud.history, record);
    return viewer->caller.on_frame ? viewer->caller.on_frame(viewer->caller.context, record)
                                   : STATUS_OK;
}

static void on_message(void *context, const char *line)
{
    struct viewer *viewer = context;
    hud_say(&viewer->hud, line);
    if (viewer->caller.on_message)
        viewer->caller.on_message(viewer->caller.context, line);
}

enum status viewer_open(struct viewer *viewer, const struct viewer_params *params,
                        struct engine_params engine, struct engine **out)
{
    viewer->params = *params;
    viewer->caller = engine;
    viewer->camera = params->is_view ? viewer->camera : CAMERA_START; // A view has set its own.
    viewer->display.params = params->window;
    viewer->display.input.camera = &viewer->camera;
    keys_set_first_values(viewer, &engine.settings.effects);
    if (!params->is_view) {
        TRY(program_controls_open(&viewer->program_controls, &engine.settings));
        viewer->params.server.controls = &viewer->program_controls.shared;
        viewer->display.input.controls = &viewer->program_controls.shared;
    }

    if (params->server.address) {
        TRY(server_open(&viewer->params.server, &viewer->remote.server));
        viewer->remote.tab = (struct tab){engine.settings.size, 1};
        viewer->display.refresh_rate = REMOTE_RATE;
        engine.setup.has_paced_screen = !params->is_headless;
    } else {
        engine.settings.size = (struct extent){1, 1}; // Until the window says what it got.
        engine.display = &viewer->display;
    }
    engine.on_frame = on_frame;
    engine.on_message = on_message;
    engine.context = viewer;
    const enum status status = engine_open(&engine, out);
    viewer->engine = *out;
    viewer->stepped_at = clock_us();
    return status;
}

void viewer_close(struct viewer *viewer)
{
    remote_close(&viewer->remote);
    display_close(&viewer->display);
    hud_destroy(&viewer->hud);
    program_controls_close(&viewer->program_controls);
}

// The size that frames should have, and how large text is in them.
static struct tab screen_of(const struct viewer *viewer)
{
    const struct window *window = viewer->display.shown;
    if (window)
        return (struct tab){window->framebuffer_size, window->scale};
    return viewer->params.has_given_size || viewer->params.is_headless
               ? (struct tab){engine_settings(viewer->engine).size, 1}
               : viewer->remote.tab;
}

static int32_t split_column(const struct viewer *viewer)
{
    return (int32_t)lroundf(viewer->split * (float)engine_settings(viewer->engine).size.width);
}

static enum status paint_hud(struct viewer *viewer)
{
    struct hud_contents contents = {
        .settings = engine_settings(viewer->engine),
        .scale = screen_of(viewer).scale,
        .split = split_column(viewer),
        .standing_message =
            viewer->params.kernel ? viewer->params.kernel->error : viewer->notes.advice,
        .is_in_page = viewer->remote.server,
        .notes = &viewer->notes,
        .controls = &viewer->controls,
        .input = &viewer->display.input,
        .is_program = !viewer->params.is_view,
        .shows_panel = viewer->params.shows_panel,
        .is_paused = viewer->is_paused,
        .is_capturing = viewer->is_capturing,
        .is_measuring = viewer->comparison.is_running,
    };
    const struct path_state running = engine_path(viewer->engine, contents.settings.path);
    contents.gpu = running.gpu          ? running.gpu->name
                   : *running.cuda->gpu ? running.cuda->gpu
                                        : "the host";
    contents.cuda_gpu = running.cuda->gpu;
    contents.green_sms = running.cuda->green_sms;
    for (enum path_id id = 0; id < PATH_COUNT; id++)
        contents.refusals[id] = engine_path(viewer->engine, id).refusal;
    if (viewer->shows_help)
        keys_describe(viewer, &contents);
    TRY(hud_paint(&viewer->hud, &contents));
    viewer->display.input.control_rows = viewer->hud.control_rows;
    viewer->display.input.path_rows = viewer->hud.path_rows;
    return STATUS_OK;
}

bool viewer_is_minimised(const struct viewer *viewer)
{
    return viewer->display.shown && window_is_minimised(viewer->display.shown);
}

bool viewer_wants_frame(const struct viewer *viewer)
{
    return !viewer->display.input.wants_to_close && !viewer_is_minimised(viewer);
}

void viewer_poll_remote(struct viewer *viewer)
{
    if (!viewer->remote.server)
        return;
    viewer->display.input.size = engine_settings(viewer->engine).size;
    server_poll(viewer->remote.server, &viewer->display.input, &viewer->remote.tab);
}

enum status viewer_take_input(struct viewer *viewer)
{
    if (viewer_wants_frame(viewer)) { // Paint the HUD before waiting, so that it adds no input lag.
        if (hud_is_due(&viewer->hud) && !hud_is_hurried(&viewer->hud))
            TRY(paint_hud(viewer));
        TRY(engine_await_turn(viewer->engine));
    }
    // A view's caller waits for its turn on its own thread.
    if (viewer->remote.server && !viewer->params.is_view && engine_settings(viewer->engine).vsync)
        remote_await_turn(&viewer->remote);
    viewer_poll_remote(viewer);
    if (viewer->display.shown)
        TRY(window_poll(viewer->display.shown));
    TRY(keys_apply(viewer));
    if (!viewer->params.is_view) {
        TRY(program_controls_apply(viewer));
        TRY(comparison_step(&viewer->comparison, viewer->engine, &viewer->hud.history));
    }
    return viewer_wants_frame(viewer) ? STATUS_OK : engine_finish(viewer->engine, NULL);
}

// If a new size fails, for want of memory say, the user is told once, and frames of the old size
// are stretched to fit.
static enum status follow_screen(struct viewer *viewer)
{
    const struct settings settings = engine_settings(viewer->engine);
    const struct extent size = screen_of(viewer).size;
    if (extent_equal(size, viewer->refused_size) || extent_pixels(size) == 0)
        return STATUS_OK;
    if (!extent_equal(size, settings.size))
        hud_hurry(&viewer->hud);
    TRY(change_size(viewer->engine, size));
    const bool is_refused = !extent_equal(size, engine_settings(viewer->engine).size);
    viewer->refused_size = is_refused ? size : (struct extent){0};
    return STATUS_OK;
}

struct mouse viewer_mouse(const struct viewer *viewer)
{
    const struct input *input = &viewer->display.input;
    const struct extent size = screen_of(viewer).size;
    return (struct mouse){(float)(input->pointer_x - size.width / 2.0),
                          (float)(input->pointer_y - size.height / 2.0), input->buttons_down[0]};
}

bool viewer_can_zoom(const struct viewer *viewer)
{
    return !viewer->holds_image &&
           (engine_settings(viewer->engine).picture || viewer->notes.are_of_images);
}

// A picture's zoom is drawn into the frame, so a frame that is to be saved gets no zoom.
static struct look take_look(struct viewer *viewer)
{
    struct input *input = &viewer->display.input;
    const struct settings settings = engine_settings(viewer->engine);
    input->moves_image = viewer_can_zoom(viewer);
    input->grid = images_grid(viewer->notes.set, settings.size);
    if (viewer->holds_image)
        look_fit(&input->look);
    const bool is_used = settings.picture ? !viewer->wants_screenshot : viewer->notes.are_of_images;
    return is_used ? input->look : (struct look){0};
}

enum status viewer_make_frame(struct viewer *viewer, struct frame_request request)
{
    struct input *input = &viewer->display.input;
    if (input->controls && controls_copy_if_changed(input->controls, &viewer->controls))
        hud_hurry(&viewer->hud);
    // The program's controls are hidden whenever the HUD is, and also while the help is open.
    if (!viewer->params.is_view)
        viewer->controls.count =
            viewer->params.shows_panel && !viewer->shows_help ? PROGRAM_CONTROL_COUNT : 0;
    TRY(follow_screen(viewer));
    const double now = clock_us();
    const double step = fmin((now - viewer->stepped_at) / 1e6, LONGEST_STEP_SECONDS);
    input->needs_frame = input->has_moved_camera = input->has_moved_pointer = false;
    request.look = take_look(viewer);
    if (!viewer->params.is_headless) {
        request.step_seconds = viewer->is_paused ? 0 : (float)step;
        request.seconds = viewer->seconds += request.step_seconds;
    }
    request.camera = &viewer->camera;
    request.split = split_column(viewer);
    request.mouse = viewer_mouse(viewer);
    viewer->stepped_at = now;

    history_set_conditions(&viewer->hud.history, engine_settings(viewer->engine));
    if (hud_is_hurried(&viewer->hud))
        TRY(paint_hud(viewer));
    request.is_kept |= viewer->wants_screenshot;
    const struct phrase title =
        *viewer->controls.title
            ? phrase("%s", viewer->controls.title)
            : phrase("Baton: %s path", path_names[engine_settings(viewer->engine).path]);
    // The server lays the HUD over the frame, so that no frame that is read back has the HUD in it.
    if (viewer->remote.server) {
        TRY(engine_make_frame(viewer->engine, request));
        return remote_send(viewer, &request, title.text);
    }
    window_set_title(viewer->display.shown, title.text);
    request.overlay = hud_overlay(&viewer->hud);
    return engine_make_frame(viewer->engine, request);
}
