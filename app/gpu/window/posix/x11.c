#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT.
#include "gpu/window/x11.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include <X11/Xlibint.h>

#include "gpu/window/posix/symbols.h"

static struct {
    int (*XGetErrorText)(Display *, int, char *, int);
    XErrorHandler (*XSetErrorHandler)(XErrorHandler);
    XIOErrorHandler (*XSetIOErrorHandler)(XIOErrorHandler);
    void (*XSetIOErrorExitHandler)(Display *, void (*)(Display *, void *), void *);
    Display *(*glfwGetX11Display)(void);
} x;

static _Atomic(Display *) own_display;
static _Thread_local bool is_own_thread;
static atomic_bool is_lost;

// The lock guards `refusal`, since Xlib may report an error on a driver's thread.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char refusal[192];

// Xlib has one handler of each kind for the whole process. Baton's are never taken out again, since
// a toolkit may have put its own on top. That toolkit passes errors on to Baton's handlers, so once
// Baton's are back on top, each passes to the other in a circle. An error that comes round again
// therefore goes to the handler that was there before Baton's were first set.
static struct handlers {
    _Atomic(XErrorHandler) error;
    _Atomic(XIOErrorHandler) loss;
} first, latest;
static _Thread_local bool is_passing_on;

static int on_error(Display *display, XErrorEvent *error)
{
    // On Baton's thread, another display is one that a driver has opened.
    if (display == own_display || is_own_thread) {
        char name[128] = "";
        x.XGetErrorText(display, error->error_code, name, sizeof name);
        pthread_mutex_lock(&lock);
        snprintf(refusal, sizeof refusal, "request %d.%d with %s", error->request_code,
                 error->minor_code, name);
        pthread_mutex_unlock(&lock);
        return 0;
    }
    const XErrorHandler next = is_passing_on ? first.error : latest.error;
    is_passing_on = true;
    const int result = next ? next(display, error) : 0;
    is_passing_on = false;
    return result;
}

static int on_loss(Display *display)
{
    if (display == own_display && x.XSetIOErrorExitHandler)
        return 0;
    const XIOErrorHandler next = is_passing_on ? first.loss : latest.loss;
    is_passing_on = true;
    const int result = next ? next(display) : 0;
    is_passing_on = false;
    return result;
}

// Xlib calls this in place of exit. If XCB had the socket at the time, as it does after a present,
// Xlib is left with no room for requests, and would write the next one through a null pointer. So
// the buffer is given back its smallest possible size, which is plenty for closing the windows.
static void note_loss(Display *display, void *unused)
{
    (void)unused;
    is_lost = true;
    if (display->bufmax == display->buffer)
        display->bufmax += BUFSIZE;
}

void x11_start(void)
{
    void *library = dlopen("libX11.so.6", RTLD_NOW); // Never closed, since the handlers stay.
    if (!library || !LOOK_UP(library, x, XGetErrorText) || !LOOK_UP(library, x, XSetErrorHandler) ||
        !LOOK_UP(library, x, XSetIOErrorHandler) || !LOOK_UP(RTLD_DEFAULT, x, glfwGetX11Display))
        return;
    own_display = x.glfwGetX11Display();
    is_own_thread = true;
    if (LOOK_UP(library, x, XSetIOErrorExitHandler))
        x.XSetIOErrorExitHandler(own_display, note_loss, NULL);
    x11_take_handlers();
}

void x11_stop(void)
{
    own_display = NULL;
    is_own_thread = is_lost = false;
}

void x11_take_handlers(void)
{
    if (!own_display)
        return;
    const XErrorHandler error = x.XSetErrorHandler(on_error);
    if (error != on_error)
        latest.error = error;
    const XIOErrorHandler loss = x.XSetIOErrorHandler(on_loss);
    if (loss != on_loss)
        latest.loss = loss;
    if (!first.error) {
        first.error = error;
        first.loss = loss;
    }
}

void x11_restore_handler(void)
{
    if (own_display)
        x.XSetErrorHandler(on_error);
}

enum status x11_take_error(void)
{
    pthread_mutex_lock(&lock);
    const enum status status =
        *refusal ? FAIL(STATUS_UNAVAILABLE, "the X server refused %s", refusal) : STATUS_OK;
    *refusal = '\0';
    pthread_mutex_unlock(&lock);
    return status;
}

bool x11_is_lost(void)
{
    return is_lost;
}
