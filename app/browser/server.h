// A browser as a screen. One thread of the server's own does all of the networking and encoding,
// and the frame loop never waits for it.
#pragma once

#include "browser/messages.h"
#include "browser/picture.h"

struct server;

struct server_params {
    const char *address; // PORT or HOST:PORT.
    bool takes_next_port;
    struct controls *controls; // `controls` and `wake` may be NULL.
    void (*wake)(void);        // The server's thread calls it when there is input.
};

// Gives BATON_SERVE, or NULL. Several processes may share that address, so set takes_next_port.
const char *server_address_from_environment(void);

// Call server_close even if server_open fails. server_open prints the link itself, and puts it in
// no notice, since notices may be logged.
enum status server_open(const struct server_params *params, struct server **out);
void server_close(struct server **out);

const char *server_url(const struct server *server);
bool server_is_watched(const struct server *server);

bool server_has_input(struct server *server);

// Adds the tabs' new events to `input`. Sets *tab if a tab has told its size since the last call.
void server_poll(struct server *server, struct input *input, struct tab *tab);

// The server takes over what is posted. server_post_frame gives back an older frame to fill again.
void server_post_frame(struct server *server, struct posted_frame *frame);
void server_post_download(struct server *server, struct block *pixels, struct extent size);
void server_post_state(struct server *server, char *json);
