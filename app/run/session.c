#include "run/session.h"

#include "core/validation.h"
#include "paths/choice.h"
#include "run/frames.h"
#include "run/interrupt.h"
#include "timing/run_description.h"

#define TEARDOWN_SECONDS 3

static struct extent first_size(const struct options *options, const struct picture *picture)
{
    if (options->size.width > 0)
        return options->size;
    return picture ? picture->size : (struct extent){1280, 720};
}

static enum status open_gpu(struct session *session, bool has_window)
{
    struct instance_params instance = {.validate = session->options->validate};
    if (has_window)
        instance.window_extensions = window_system_extensions(&instance.window_extension_count);
    const struct adapter_choice choice = path_adapter_choice(session->options);
    return gpu_create(&session->gpu, &instance, &choice);
}

static enum status open_window(struct session *session, const struct picture *picture)
{
    const bool has_given_size = session->options->size.width > 0;
    const struct window_params params = {
        .size = first_size(session->options, picture),
        .follows_dpi = !has_given_size && !picture,
        .fits_screen = !has_given_size,
        .camera = &session->camera,
    };
    return presenter_open_window(&session->gpu, session->options, params, &session->window,
                                 &session->presenter);
}

static enum status open_path(struct session *session, const struct picture *picture)
{
    const struct options *options = session->options;
    const struct frame_queue_params queue = {
        .gpu = &session->gpu,
        .presenter = session->presenter,
        .timed = options->timings != NULL,
        .verify = options->verify,
    };
    const struct path_setup setup = {
        .gpu = &session->gpu,
        .renderer = &session->renderer,
        .queue = &session->queue,
        .effects = &options->effects,
        .slot_count = options->in_flight,
        .timed = queue.timed,
    };
    TRY(renderer_create(&session->renderer, &session->gpu, picture, options->verify));
    TRY(frame_queue_create(&session->queue, &queue));
    return path_open(options->path, &setup, &session->path);
}

enum status session_open(struct session *session, const struct options *options,
                         const struct picture *picture)
{
    const bool has_window = options->command == COMMAND_WINDOW;
    session->options = options;
    session->camera = CAMERA_START;
    if (options->timings)
        TRY(timings_open(&session->timings, options->timings));

    TRY(open_gpu(session, has_window));
    TRY(has_window ? open_window(session, picture)
                   : presenter_open_offscreen(&session->gpu, &session->presenter));
    TRY(open_path(session, picture));
    if (session->timings.description.stream)
        run_description_write(session->timings.description.stream, options, session->path);

    // A window's size is known only once it is on screen.
    return has_window ? STATUS_OK : frames_resize(session, first_size(options, picture));
}

static void tear_down(struct session *session)
{
    path_close(&session->path); // Leaves the GPU idle.
    frame_queue_destroy(&session->queue);
    renderer_destroy(&session->renderer);
    presenter_close(&session->presenter);
    window_close(&session->window);
    gpu_destroy(&session->gpu);
}

enum status session_close(struct session *session)
{
    const enum status status = timings_close(&session->timings);
    tear_down(session);
    return first_failure(status, validation_verdict());
}

void session_abandon(struct session *session, enum status status)
{
    timings_close(&session->timings);
    // After a kernel's fault, neither API may ever become idle.
    interrupt_set_deadline(TEARDOWN_SECONDS, status);
    tear_down(session);
    failure_forget();
}
