// The server's sockets: the one that listens, and those that it has accepted.
#pragma once

#include <stdint.h>

#include "base/text.h"

#define MOST_CONNECTIONS 64

struct listener {
    struct phrase host; // As a link has it.
    int port;
    bool is_loopback;

    // The first socket listens. libwebsockets closes sockets, and their numbers may then be reused,
    // so each is known by its identity too.
    struct known_socket {
        intptr_t fd;
        uint64_t identity;
    } sockets[1 + MOST_CONNECTIONS];
    struct listener *next;
};

// `address` is PORT or HOST:PORT. Once this has succeeded, the child of a fork closes the sockets,
// until listener_forget.
enum status listener_open(struct listener *listener, const char *address, bool takes_next_port);
void listener_forget(struct listener *listener);

// Gives -1 if no connection is waiting. With too many open, it closes the new one and gives -1.
intptr_t listener_accept(struct listener *listener);
