// The server's life, and what the frame loop calls.
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "browser/state.h"
#include "os/sockets.h"

#define REQUEST_SECONDS 5 // For a connection to say what it wants.
#define SPARE_FDS 8
#define LINGER_US 400e3 // For the last frame to reach the tabs, before the server closes.

static int handle_listener(struct lws *listening, enum lws_callback_reasons reason, void *user,
                           void *in, size_t bytes)
{
    (void)user, (void)in, (void)bytes;
    if (reason == LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION) // A WebSocket named this protocol.
        return -1;
    if (reason == LWS_CALLBACK_RAW_RX_FILE) {
        struct server *server = server_of(listening);
        errno = 0;
        const intptr_t fd = listener_accept(&server->listener);
        if (fd >= 0)
            (void)lws_adopt_socket_vhost(server->vhost,
                                         (lws_sockfd_type)fd); // On failure it closes fd.
        else if (errno == EMFILE ||
                 errno == ENFILE) // The connection is still waiting, so this would spin.
            clock_wait_until(clock_us() + 10e3);
    } else if (reason == LWS_CALLBACK_EVENT_WAIT_CANCELLED) {
        const struct server *server = server_of(listening);
        lws_callback_on_writable_all_protocol_vhost(
            server->vhost, lws_vhost_name_to_protocol(server->vhost, tab_protocol.name));
    }
    return 0;
}

static void *serve(void *argument)
{
    struct server *server = argument;
    while (!server->is_stopping && lws_service(server->context, 0) >= 0) {
    }
    return NULL;
}

static void create_context(void *argument)
{
    struct server *server = argument;
    server->protocols[0] = tab_protocol;
    server->protocols[1] = (struct lws_protocols){"listener", .callback = handle_listener};
    const struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = server->protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .user = server,
        .timeout_secs = REQUEST_SECONDS,
        .timeout_secs_ah_idle = REQUEST_SECONDS,
        .max_http_header_data = 32768, // Other programs on localhost leave long cookies.
        .fd_limit_per_thread = MOST_CONNECTIONS + SPARE_FDS,
    };
    lws_set_log_level(0, NULL);
    server->context = lws_create_context(&info);
    server->vhost = server->context ? lws_create_vhost(server->context, &info) : NULL;
}

// libwebsockets makes the process ignore SIGPIPE, which is for the host program to decide. Undoing
// that is safe, because libwebsockets sends with MSG_NOSIGNAL.
static enum status start_library(struct server *server)
{
    os_call_keeping_sigpipe(create_context, server);
    const lws_sock_file_fd_type fd = {.sockfd = (lws_sockfd_type)server->listener.sockets[0].fd};
    return server->vhost && lws_adopt_descriptor_vhost(server->vhost, LWS_ADOPT_RAW_FILE_DESC, fd,
                                                       "listener", NULL)
               ? STATUS_OK
               : FAIL(STATUS_FAILED, "cannot start the server");
}

static enum status start_thread(struct server *server)
{
    server->has_thread = os_start_guest_thread(&server->thread, serve, server);
    return server->has_thread ? STATUS_OK : FAIL(STATUS_FAILED, "cannot start the server's thread");
}

// SSH_CONNECTION has the client's address and port, and then this machine's.
static void print_link(const struct server *server)
{
    const struct listener *listener = &server->listener;
    const char *ssh = getenv("SSH_CONNECTION"), *user = getenv("USER");
    char host[64], port[8];
    fprintf(stderr, "baton: open %s\n", server->url);
    if (listener->is_loopback && ssh && sscanf(ssh, "%*s %*s %63s %7s", host, port) == 2)
        fprintf(stderr, "baton: first, on your own machine: ssh -N -L %d:%s:%d -p %s %s%s%s\n",
                listener->port, listener->host.text, listener->port, port, user ? user : "",
                user ? "@" : "", host);
}

const char *server_address_from_environment(void)
{
    const char *address = getenv("BATON_SERVE");
    return address && *address ? address : NULL;
}

enum status server_open(const struct server_params *params, struct server **out)
{
    uint8_t secret[TOKEN_DIGITS / 2];
    struct server *server = *out = calloc(1, sizeof *server);
    if (!server)
        return FAIL_NO_MEMORY();
    server->params = *params;
    pthread_mutex_init(&server->lock, NULL);
    if (!os_random_bytes(secret, sizeof secret))
        return FAIL(STATUS_FAILED, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof secret; i++)
        APPEND(server->token, "%02x", secret[i]);
    TRY(listener_open(&server->listener, params->address, params->takes_next_port));
    APPEND(server->url, "http://%s:%d/?token=%s", server->listener.host.text, server->listener.port,
           server->token);
    TRY(start_library(server));
    TRY(start_thread(server));
    print_link(server);
    return STATUS_OK;
}

void server_close(struct server **out)
{
    struct server *server = *out;
    if (!server)
        return;
    if (server_is_watched(server))
        clock_wait_until(server->posted_at + LINGER_US);
    if (server->has_thread) {
        server->is_stopping = true;
        lws_cancel_service(server->context);
        pthread_join(server->thread, NULL);
    }
    if (server->context)
        lws_context_destroy(server->context);
    listener_forget(&server->listener);
    posted_frame_destroy(&server->waiting);
    posted_frame_destroy(&server->taken);
    encoder_destroy(&server->encoder);
    block_drop(&server->picture.pixels);
    block_drop(&server->download);
    free(server->state);
    free(server);
    *out = NULL;
}

const char *server_url(const struct server *server)
{
    return server->url;
}

bool server_is_watched(const struct server *server)
{
    return server->tab_count > 0;
}

bool server_has_input(struct server *server)
{
    pthread_mutex_lock(&server->lock);
    const bool has_input = server->event_count > 0;
    pthread_mutex_unlock(&server->lock);
    return has_input;
}

void server_poll(struct server *server, struct input *input, struct tab *tab)
{
    struct event events[MOST_WAITING_EVENTS];
    pthread_mutex_lock(&server->lock);
    const int count = server->event_count;
    memcpy(events, server->events, (size_t)count * sizeof *events);
    if (server->has_new_tab)
        *tab = server->tab;
    input->needs_frame |= server->has_new_tab;
    server->event_count = 0;
    server->has_new_tab = false;
    pthread_mutex_unlock(&server->lock);
    for (int i = 0; i < count; i++)
        input_add(input, events[i]);
}

void server_post_frame(struct server *server, struct posted_frame *frame)
{
    pthread_mutex_lock(&server->lock);
    const struct posted_frame older = server->waiting;
    server->waiting = *frame;
    server->has_new_frame = true;
    pthread_mutex_unlock(&server->lock);
    *frame = older;
    server->posted_at = clock_us();
    lws_cancel_service(server->context);
}

void server_post_download(struct server *server, struct block *pixels, struct extent size)
{
    pthread_mutex_lock(&server->lock);
    struct block *older = server->download;
    server->download = pixels;
    server->download_size = size;
    server->download_version++;
    pthread_mutex_unlock(&server->lock);
    block_drop(&older);
    lws_cancel_service(server->context);
}

void server_post_state(struct server *server, char *json)
{
    pthread_mutex_lock(&server->lock);
    char *older = json;
    if (json && !(server->state && !strcmp(json, server->state))) {
        older = server->state;
        server->state = json;
        server->state_version++;
        lws_cancel_service(server->context);
    }
    pthread_mutex_unlock(&server->lock);
    free(older);
}
