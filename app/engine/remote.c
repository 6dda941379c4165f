#include "engine/viewer.h"

#include "scene/images.h"

#define PERIOD_US (1e6 / REMOTE_RATE)
// A frame may be sent this far ahead of its turn, since paced frames come with some jitter.
#define EARLIEST_US (0.3 * PERIOD_US)
#define INPUT_INTERVAL_US 250

void remote_close(struct remote *remote)
{
    server_close(&remote->server);
    posted_frame_destroy(&remote->frame);
    *remote = (struct remote){0};
}

void remote_await_turn(struct remote *remote)
{
    const double due_at = limiter_take_turn(&remote->turns, PERIOD_US, NULL);
    while (server_is_watched(remote->server) && clock_us() < due_at - CLOCK_SPIN_US) {
        if (clock_us() > due_at - PERIOD_US / 2 && server_has_input(remote->server)) {
            remote->turns.next_due_at = clock_us() + PERIOD_US;
            remote->posts = (struct limiter){0};
            return;
        }
        os_sleep(INPUT_INTERVAL_US);
    }
    clock_wait_until(due_at);
}

static enum status read_frame(struct viewer *viewer, const struct frame_request *request)
{
    struct posted_frame *frame = &viewer->remote.frame;
    struct snapshot snapshot = {.pixels = frame->pixels};
    const enum status status = engine_read_as_shown(viewer->engine, &snapshot);
    frame->pixels = snapshot.pixels;
    frame->size = snapshot.settings.size;
    frame->has_transparency = snapshot.settings.effects.has_transparency;
    for (int i = 0; request->shown && i < request->shown->count; i++)
        frame->has_transparency |= image_has_transparency(&request->shown->images[i]);
    TRY(status);
    return posted_frame_set_overlay(frame, hud_overlay(&viewer->hud));
}

enum status remote_send(struct viewer *viewer, const struct frame_request *request,
                        const char *title)
{
    struct remote *remote = &viewer->remote;
    if (!server_is_watched(remote->server))
        return STATUS_OK;
    if (clock_us() < remote->posts.next_due_at - EARLIEST_US) {
        viewer->display.input.needs_frame = true; // This unsent frame may have been the last.
        return STATUS_OK;
    }
    (void)limiter_take_turn(&remote->posts, PERIOD_US, NULL);
    server_post_state(remote->server,
                      message_of_state(&viewer->controls, title, viewer->notes.under_pointer));
    TRY(engine_flush(viewer->engine));

    // Being watched must not end a run, though it may have no memory to spare for the frame.
    if (read_frame(viewer, request) == STATUS_OK)
        server_post_frame(remote->server, &remote->frame);
    else if (!remote->has_told_of_failure)
        notice("a frame cannot be sent to the browser: %s", failure_take()),
            remote->has_told_of_failure = true;
    failure_forget();
    return STATUS_OK;
}
