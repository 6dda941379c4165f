#include "browser/listener.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

#include "os/sockets.h"
#include "os/system.h"

#define PORTS_TO_TRY 256

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // No fork comes while it is held.
static struct listener *listeners;

static bool is_open(const struct known_socket *known)
{
    return known->identity != 0 && os_socket_identity(known->fd) == known->identity;
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

// A data loader's worker would otherwise keep the port, and the tabs, after its parent had gone.
static void close_in_child(void)
{
    for (; listeners; listeners = listeners->next) {
        for (size_t i = 0; i < COUNT_OF(listeners->sockets); i++) {
            if (is_open(&listeners->sockets[i]))
                os_socket_close(listeners->sockets[i].fd);
        }
    }
    drop_lock();
}

static void prepare_once(void)
{
    os_sockets_start();
    os_at_fork(take_lock, drop_lock, close_in_child);
}

static enum status parse(const char *address, struct listener *out)
{
    const char *colon = strrchr(address, ':'), *digits = colon ? colon + 1 : address;
    const size_t count = strspn(digits, "0123456789");
    const long port = strtol(digits, NULL, 10);
    out->host = colon ? phrase("%.*s", (int)(colon - address), address) : phrase("127.0.0.1");
    out->port = (int)port;
    return count > 0 && !digits[count] && port <= UINT16_MAX && *out->host.text
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT,
                      "cannot serve on \"%s\": give PORT or HOST:PORT, with a port up to 65535",
                      address);
}

// Gives an errno. Sets the listener's port, in case 0 was asked for, and replaces a wildcard host
// with the machine's name.
static int listen_on(struct listener *listener, const struct addrinfo *place)
{
    struct sockaddr_storage own;
    socklen_t bytes = sizeof own;
    char host[128] = "", port[8] = "";
    const intptr_t fd = os_socket_listen(place);
    if (fd < 0)
        return errno;
    if (getsockname((int)fd, (struct sockaddr *)&own, &bytes) != 0 ||
        getnameinfo((struct sockaddr *)&own, bytes, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        os_socket_close(fd);
        return EIO;
    }
    listener->port = (int)strtol(port, NULL, 10);
    listener->is_loopback = starts_with(host, "127.") || !strcmp(host, "::1");
    if (!host[strspn(host, "0.:")])
        (void)gethostname(listener->host.text, sizeof listener->host.text - 1);
    listener->sockets[0] = (struct known_socket){fd, os_socket_identity(fd)};
    listener->next = listeners;
    listeners = listener;
    return 0;
}

enum status listener_open(struct listener *listener, const char *address, bool takes_next_port)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
    TRY(parse(address, listener));
    const char *bare = listener->host.text + (*listener->host.text == '['); // As in [::1].
    const struct phrase host = phrase("%.*s", (int)strcspn(bare, "]"), bare);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    for (int tries = 1;; tries++, listener->port++) {
        struct addrinfo *places = NULL;
        const int unknown =
            getaddrinfo(host.text, phrase("%d", listener->port).text, &hints, &places);
        if (unknown)
            return FAIL(STATUS_BAD_INPUT, "cannot serve on %s: %s", address, gai_strerror(unknown));
        take_lock();
        const int error = listen_on(listener, places);
        drop_lock();
        freeaddrinfo(places);
        if (error == 0)
            return STATUS_OK;
        if (error != EADDRINUSE)
            return FAIL(STATUS_UNAVAILABLE, "cannot serve on %s: %s", address, strerror(error));
        if (!takes_next_port || tries == PORTS_TO_TRY || listener->port == UINT16_MAX)
            return FAIL(STATUS_UNAVAILABLE,
                        "port %d is in use: give another, or 0 for any that is free",
                        listener->port);
    }
}

void listener_forget(struct listener *listener)
{
    take_lock();
    struct listener **link = &listeners;
    while (*link && *link != listener)
        link = &(*link)->next;
    if (*link)
        *link = listener->next;
    if (is_open(&listener->sockets[0]))
        os_socket_close(listener->sockets[0].fd);
    drop_lock();
}

intptr_t listener_accept(struct listener *listener)
{
    struct known_socket *place = listener->sockets + 1, *end = place + MOST_CONNECTIONS;
    while (place < end && is_open(place))
        place++;
    take_lock();
    intptr_t fd = os_socket_accept(listener->sockets[0].fd);
    if (fd >= 0 && place < end) {
        *place = (struct known_socket){fd, os_socket_identity(fd)};
    } else if (fd >= 0) {
        os_socket_close(fd);
        fd = -1;
    }
    drop_lock();
    return fd;
}
