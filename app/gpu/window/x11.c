#include "gpu/window/x11.h"

#include <pthread.h>
#include <stdio.h>

#include <X11/Xlib.h>

// A driver's thread may be the one that is told.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char refusal[192];

static XErrorHandler former_handler; // NULL until the errors are caught.

static int on_error(Display *display, XErrorEvent *error)
{
    char name[128] = "";
    XGetErrorText(display, error->error_code, name, sizeof name);
    pthread_mutex_lock(&lock);
    snprintf(refusal, sizeof refusal, "request %d.%d with %s", error->request_code,
             error->minor_code, name);
    pthread_mutex_unlock(&lock);
    return 0;
}

void x11_catch_errors(void)
{
    const XErrorHandler former = XSetErrorHandler(on_error);
    if (!former_handler)
        former_handler = former;
}

void x11_release_errors(void)
{
    if (former_handler)
        XSetErrorHandler(former_handler);
    former_handler = NULL;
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
