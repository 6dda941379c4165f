// One tab's WebSocket.
#include "base/clock.h"
#include "browser/state.h"
#include "browser/watcher.h"

#define PATIENCE_SECONDS 60 // For an answer. The tab's place is then given up.
#define LARGEST_WRITE (1 << 20)

_Static_assert(ROOM_BEFORE_MESSAGE >= LWS_PRE, "the library writes its header there");

struct session {
    struct watcher watcher;
    uint64_t state_version, download_version;
    bool is_admitted, wants_download, has_sent_state;
    bool keys_down[KEY_COUNT], buttons_down[3];
    char message[LONGEST_MESSAGE];
    size_t message_bytes;
};

// Input -------------------------------------------------------------------------------------------

// If the program is too busy to take the events, the oldest are dropped.
static void add_event(struct server *server, struct session *session, struct event event)
{
    if (event.kind == EVENT_KEY || event.kind == EVENT_BUTTON)
        (event.kind == EVENT_KEY ? session->keys_down : session->buttons_down)[event.which] =
            event.is_down;
    pthread_mutex_lock(&server->lock);
    if (event.kind == EVENT_KEY && event.which == 'p' && event.is_down) {
        session->wants_download = true;
        session->download_version = server->download_version;
    }
    if (server->event_count > 0 && event.kind == EVENT_POINTER &&
        server->events[server->event_count - 1].kind == EVENT_POINTER &&
        server->event_count > MOST_WAITING_EVENTS / 8)
        server->event_count--;
    if (server->event_count == MOST_WAITING_EVENTS)
        memmove(server->events, server->events + 1, (size_t)--server->event_count * sizeof event);
    server->events[server->event_count++] = event;
    pthread_mutex_unlock(&server->lock);
}

static void wake_owner(const struct server *server)
{
    if (server->params.wake)
        server->params.wake();
}

static bool act_on(struct server *server, struct session *session, const struct message *message)
{
    if (message->kind == MESSAGE_ANSWER)
        return watcher_note_answer(&session->watcher);
    if (message->kind == MESSAGE_EVENT) {
        add_event(server, session, message->event);
    } else if (message->kind == MESSAGE_TAB) {
        pthread_mutex_lock(&server->lock);
        server->tab = message->tab;
        server->has_new_tab = true;
        pthread_mutex_unlock(&server->lock);
    } else if (server->params.controls) {
        controls_set(server->params.controls, message->control, message->value);
    }
    session->watcher.input_at = clock_us();
    wake_owner(server);
    return true;
}

static bool receive(struct lws *connection, struct session *session, const char *text, size_t bytes)
{
    struct message message;
    if (session->message_bytes + bytes + lws_remaining_packet_payload(connection) >
        LONGEST_MESSAGE) {
        lws_close_reason(connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, NULL, 0);
        return false;
    }
    if (bytes > 0)
        memcpy(session->message + session->message_bytes, text, bytes);
    session->message_bytes += bytes;
    if (!lws_is_final_fragment(connection))
        return true;
    const bool is_sound = message_parse(session->message, session->message_bytes, &message) &&
                          act_on(server_of(connection), session, &message);
    session->message_bytes = 0;
    if (!is_sound)
        lws_close_reason(connection, LWS_CLOSE_STATUS_INVALID_PAYLOAD, NULL, 0);
    else if (message.kind == MESSAGE_ANSWER && session->watcher.unanswered_count == 0)
        lws_set_timeout(connection, NO_PENDING_TIMEOUT, 0);
    return is_sound && lws_callback_on_writable(connection) >= 0;
}

// When a tab closes, the keys and buttons that it held down are released.
static void release_all(struct server *server, struct session *session)
{
    for (int which = 0; which < KEY_COUNT; which++) {
        if (session->keys_down[which])
            add_event(server, session, (struct event){EVENT_KEY, .which = which});
        if (which < (int)COUNT_OF(session->buttons_down) && session->buttons_down[which])
            add_event(server, session, (struct event){EVENT_BUTTON, .which = which});
    }
    wake_owner(server);
}

// Output ------------------------------------------------------------------------------------------

static enum status write_message(struct lws *connection, enum lws_write_protocol kind)
{
    const struct encoder *encoder = &server_of(connection)->encoder;
    return lws_write(connection, encoder_message(encoder), encoder->bytes, kind) < 0 ||
                   lws_callback_on_writable(connection) < 0
               ? STATUS_FAILED
               : STATUS_OK;
}

static enum status send_piece(struct lws *connection, struct session *session,
                              struct piece_header header, const struct block *pixels)
{
    struct server *server = server_of(connection);
    TRY(encode_piece(&server->encoder, header, pixels ? pixels->address : NULL,
                     watcher_coarseness(&session->watcher)));
    watcher_note_sent(&session->watcher, &server->picture, header);
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, PATIENCE_SECONDS);
    return write_message(connection, LWS_WRITE_BINARY);
}

static enum status send_pixels(struct lws *connection, struct session *session)
{
    struct server *server = server_of(connection);
    struct block *download = NULL;
    pthread_mutex_lock(&server->lock);
    struct piece_header header = {PIECE_DOWNLOAD, server->download_size,
                                  .rows = server->download_size.height};
    if (session->wants_download && session->download_version != server->download_version)
        download = block_hold(server->download);
    const bool has_new_frame = server->has_new_frame;
    if (has_new_frame) {
        const struct posted_frame older = server->taken;
        server->taken = server->waiting;
        server->waiting = older;
        server->has_new_frame = false;
    }
    pthread_mutex_unlock(&server->lock);

    if (has_new_frame)
        served_picture_update(&server->picture, &server->taken);
    enum status status = STATUS_OK;
    double wait_us = INFINITY;
    session->wants_download &= !download;
    if (download || watcher_choose(&session->watcher, &server->picture, &header, &wait_us))
        status =
            send_piece(connection, session, header, download ? download : server->picture.pixels);
    else if (isfinite(wait_us))
        lws_set_timer_usecs(connection, (lws_usec_t)wait_us + 1);
    block_drop(&download);
    return status;
}

// The state goes first, as it is small. Pixels get a turn after each state, so neither starves.
static enum status send_next(struct lws *connection, struct session *session)
{
    struct server *server = server_of(connection);
    if (!watcher_is_ready(&session->watcher))
        return STATUS_OK;
    pthread_mutex_lock(&server->lock);
    const bool is_due = session->state_version != server->state_version && !session->has_sent_state;
    const enum status status = is_due ? encode_text(&server->encoder, server->state) : STATUS_OK;
    const bool is_behind = session->state_version != server->state_version;
    if (is_due)
        session->state_version = server->state_version;
    pthread_mutex_unlock(&server->lock);
    TRY(status);
    session->has_sent_state = is_due;
    if (is_due)
        return write_message(connection, LWS_WRITE_TEXT);
    if (is_behind && lws_callback_on_writable(connection) < 0)
        return STATUS_FAILED;
    return send_pixels(connection, session);
}

static int handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                  size_t bytes)
{
    struct session *session = user;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        server_of(connection)->tab_count++;
        session->is_admitted = true;
        return lws_callback_on_writable(connection) < 0;
    case LWS_CALLBACK_CLOSED:
        if (!session || !session->is_admitted) // A tab that was refused is closed too.
            return 0;
        server_of(connection)->tab_count--;
        release_all(server_of(connection), session);
        return 0;
    case LWS_CALLBACK_RECEIVE:
        return !receive(connection, session, in, bytes);
    case LWS_CALLBACK_TIMER:
        return lws_callback_on_writable(connection) < 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        if (send_next(connection, session) == STATUS_OK)
            return 0;
        if (failure_is_pending())
            notice("a tab was dropped: %s", failure_take());
        return -1;
    default:
        return requests_handle(connection, reason, user, in, bytes);
    }
}

const struct lws_protocols tab_protocol = {"tab", handle, sizeof(struct session),
                                           .tx_packet_size = LARGEST_WRITE};
