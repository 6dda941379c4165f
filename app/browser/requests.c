// Who is let in, and the one page.
#include <strings.h>

#include "browser/state.h"

#include "page.html.h"

#define MOST_TABS 16
#define HEADER_BYTES 512

// The page may run its own script and open a WebSocket, and do nothing else.
static const char *const page_headers[][2] = {
    {"content-security-policy:",
     "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
     "img-src data:; connect-src 'self' ws: wss:"},
    {"referrer-policy:", "no-referrer"},
    {"cache-control:", "no-store"},
    {"connection:", "close"},
};

static bool has_token(struct lws *connection)
{
    char argument[HEADER_BYTES];
    const char *given = lws_get_urlarg_by_name(connection, "token=", argument, sizeof argument);
    return given && strlen(given) == TOKEN_DIGITS &&
           lws_timingsafe_bcmp(given, server_of(connection)->token, TOKEN_DIGITS) == 0;
}

// Only a browser sends an origin, and no page can alter it or add a header. A proxy may have put
// another host in the place of the one that the page came from.
static bool is_from_own_page(struct lws *connection)
{
    static const char forwarded_name[] = "x-forwarded-host:";
    char origin[HEADER_BYTES] = "", host[HEADER_BYTES] = "", forwarded[HEADER_BYTES] = "";
    if (lws_hdr_total_length(connection, WSI_TOKEN_ORIGIN) == 0)
        return true;
    (void)lws_hdr_copy(connection, origin, sizeof origin, WSI_TOKEN_ORIGIN);
    (void)lws_hdr_copy(connection, host, sizeof host, WSI_TOKEN_HOST);
    (void)lws_hdr_custom_copy(connection, forwarded, sizeof forwarded, forwarded_name,
                              sizeof forwarded_name - 1);
    const char *site = strstr(origin, "://");
    return site && site[3] && (!strcasecmp(site + 3, host) || !strcasecmp(site + 3, forwarded));
}

static bool admits_tab(struct lws *connection)
{
    return has_token(connection) && is_from_own_page(connection) &&
           server_of(connection)->tab_count < MOST_TABS;
}

static bool send_headers(struct lws *connection)
{
    unsigned char room[LWS_PRE + 2 * HEADER_BYTES], *start = room + LWS_PRE, *at = start,
                                                    *end = room + sizeof room;
    int error = lws_add_http_common_headers(connection, HTTP_STATUS_OK, "text/html; charset=utf-8",
                                            sizeof page_html, &at, end);
    for (size_t i = 0; i < COUNT_OF(page_headers) && !error; i++)
        error = lws_add_http_header_by_name(connection, (const unsigned char *)page_headers[i][0],
                                            (const unsigned char *)page_headers[i][1],
                                            (int)strlen(page_headers[i][1]), &at, end);
    return !error && lws_finalize_write_http_header(connection, start, &at, end) == 0;
}

// Any path gives the page, so that a proxy may leave its prefix on. libwebsockets finishes sending
// before it closes the connection.
int requests_handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t bytes)
{
    (void)user, (void)bytes;
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return !strcasecmp(in, "websocket") && admits_tab(connection) ? 0 : -1;
    if (reason == LWS_CALLBACK_RAW_ADOPT || reason == LWS_CALLBACK_RAW_RX) // CONNECT leads here.
        return -1;
    if (reason == LWS_CALLBACK_HTTP) {
        if (!has_token(connection))
            (void)lws_return_http_status(connection, HTTP_STATUS_FORBIDDEN,
                                         "Use the whole link that the program printed.");
        else if (send_headers(connection))
            return lws_callback_on_writable(connection) < 0;
        return -1;
    }
    if (reason == LWS_CALLBACK_HTTP_WRITEABLE) {
        unsigned char room[LWS_PRE + sizeof page_html];
        (void)lws_write(connection, memcpy(room + LWS_PRE, page_html, sizeof page_html),
                        sizeof page_html, LWS_WRITE_HTTP_FINAL);
        return -1;
    }
    return 0;
}
