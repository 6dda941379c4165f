// A viewer's screen, when that is a browser.
#pragma once

#include "base/limiter.h"
#include "browser/server.h"

#define REMOTE_RATE 60 // Frames a second.

struct frame_request;
struct viewer;

// Zeroed, there is none.
struct remote {
    struct server *server;
    struct tab tab; // The latest to be resized or focused.
    struct posted_frame frame;
    struct limiter turns, posts;
    bool has_told_of_failure;
};

void remote_close(struct remote *remote);

// Waits in place of vsync. Input brings the turn forward, as a screen with a variable rate would.
void remote_await_turn(struct remote *remote);

// Call after each frame. If anyone is watching and a frame is due, waits for it and sends it.
enum status remote_send(struct viewer *viewer, const struct frame_request *request,
                        const char *title);
