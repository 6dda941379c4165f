// What the files of the server share.
#pragma once

#include <libwebsockets.h>

#include "browser/listener.h"
#include "browser/pieces.h"
#include "browser/server.h"

#define TOKEN_DIGITS 32
#define MOST_WAITING_EVENTS 256

struct server {
    // Fixed once the server has opened.
    struct server_params params;
    struct listener listener;
    char token[TOKEN_DIGITS + 1], url[384];
    struct lws_protocols protocols[3];
    struct lws_context *context;
    struct lws_vhost *vhost;
    pthread_t thread;
    bool has_thread;

    double posted_at; // The frame loop's, on clock_us().

    // Both threads use these.
    atomic_bool is_stopping;
    atomic_int tab_count;
    pthread_mutex_t lock; // Guards the fields from `events` to `download_size`.
    struct event events[MOST_WAITING_EVENTS];
    int event_count;
    struct tab tab;
    bool has_new_tab, has_new_frame;
    struct posted_frame waiting;
    char *state;
    uint64_t state_version, download_version;
    struct block *download;
    struct extent download_size;

    // Only the server's thread uses these.
    struct posted_frame taken;
    struct served_picture picture;
    struct encoder encoder;
};

static inline struct server *server_of(struct lws *connection)
{
    return lws_context_user(lws_get_context(connection));
}

// requests.c: serves the page, and decides who may open a WebSocket.
int requests_handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t bytes);

// tabs.c
extern const struct lws_protocols tab_protocol;
