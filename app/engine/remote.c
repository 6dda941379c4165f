#include "engine/viewer.h"

#include "scene/images.h"

#define EARLIEST_US (0.3e6 / REMOTE_RATE) // Ahead of its turn. Paced frames come with some jitter.

void remote_close(struct remote *remote)
{
    server_close(&remote->server);
    posted_frame_destroy(&remote->frame);
    *remote = (struct remote){0};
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
        viewer->display.input.needs_frame = true; // In case this one was the last.
        return STATUS_OK;
    }
    remote->posts.next_due_at = fmin(remote->posts.next_due_at, clock_us());
    (void)limiter_take_turn(&remote->posts, 1e6 / REMOTE_RATE, NULL);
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
