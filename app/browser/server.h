// A browser as a screen. One thread of the server's own does all of the networking and encoding,
// and the frame loop never waits for it.
#pragma once

#include "browser/messages.h"
#include "browser/picture.h"

struct server;

struct server_params {
    const char *address; // PORT or HOST:PORT.
    bool takes_next_port;
    struct controls *controls; // These two may be NULL.
    void (*wake)(void);        // The server's thread calls it when there is input.
};

// BATON_SERVE's, or NULL. Several processes may share it, so it is to take the next port.
const char *server_address_from_environment(void);

// Closing is due even if it fails. It prints the link, which no notice has, since those may be
// logged.
enum status server_open(const struct server_params *params, struct server **out);
void server_close(struct server **out);

const char *server_url(const struct server *server);
bool server_is_watched(const struct server *server);

bool server_has_input(struct server *server);

// Adds what has come to the input. If a tab has told its size since the last call, it sets *tab.
void server_poll(struct server *server, struct input *input, struct tab *tab);

// These take what they are given. The first gives back an older frame, to be filled again.
void server_post_frame(struct server *server, struct posted_frame *frame);
void server_post_download(struct server *server, struct block *pixels, struct extent size);
void server_post_state(struct server *server, char *json);
