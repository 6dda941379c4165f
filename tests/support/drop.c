#include "support/drop.h"

#include <limits.h>
#include <poll.h>

#include <X11/Xlib.h>

#include "support/test.h"

#define XDND_VERSION 5L
#define PATIENCE_MS 30000

struct drag {
    Display *display;
    Window source, target;
};

static Atom atom(const struct drag *drag, const char *name)
{
    return XInternAtom(drag->display, name, False);
}

static void send_message(const struct drag *drag, const char *type, long first, long second,
                         long fourth)
{
    XEvent event = {.xclient = {
                        .type = ClientMessage,
                        .window = drag->target,
                        .message_type = atom(drag, type),
                        .format = 32,
                        .data.l = {(long)drag->source, first, second, 0, fourth},
                    }};
    XSendEvent(drag->display, drag->target, False, NoEventMask, &event);
}

static XEvent await_event(const struct drag *drag, int type)
{
    XEvent event;
    struct pollfd connection = {.fd = ConnectionNumber(drag->display), .events = POLLIN};
    while (!XCheckTypedEvent(drag->display, type, &event))
        require(poll(&connection, 1, PATIENCE_MS) > 0, "the window did not take the drop");
    return event;
}

void window_drop(const char *file)
{
    const char *window = getenv("WINDOW");
    char path[PATH_MAX];
    char list[PATH_MAX + 16];
    require(window && realpath(file, path), "no window, or no %s", file);
    const int length = snprintf(list, sizeof list, "file://%s\r\n", path);

    struct drag drag = {.display = XOpenDisplay(NULL), .target = strtoul(window, NULL, 10)};
    require(drag.display, "no display");
    drag.source =
        XCreateSimpleWindow(drag.display, DefaultRootWindow(drag.display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(drag.display, atom(&drag, "XdndSelection"), drag.source, CurrentTime);
    send_message(&drag, "XdndEnter", XDND_VERSION << 24, (long)atom(&drag, "text/uri-list"), 0);
    send_message(&drag, "XdndPosition", 0, 0, (long)atom(&drag, "XdndActionCopy"));
    await_event(&drag, ClientMessage); // XdndStatus.
    send_message(&drag, "XdndDrop", 0, CurrentTime, 0);

    const XSelectionRequestEvent asked = await_event(&drag, SelectionRequest).xselectionrequest;
    XChangeProperty(drag.display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (unsigned char *)list, length);
    XEvent answer = {.xselection = {
                         .type = SelectionNotify,
                         .requestor = asked.requestor,
                         .selection = asked.selection,
                         .target = asked.target,
                         .property = asked.property,
                         .time = asked.time,
                     }};
    XSendEvent(drag.display, asked.requestor, False, NoEventMask, &answer);
    await_event(&drag, ClientMessage); // XdndFinished.
    XCloseDisplay(drag.display);
}
