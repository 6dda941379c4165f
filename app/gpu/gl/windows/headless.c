#include "gpu/gl/headless.h"

#include "gpu/platform.h"
#include "os/windows/win32.h"

// From WGL_ARB_create_context and WGL_ARB_create_context_profile.
enum {
    MAJOR_VERSION = 0x2091,
    MINOR_VERSION = 0x2092,
    FLAGS = 0x2094,
    PROFILE = 0x9126,
    DEBUG_FLAG = 1,
    CORE_PROFILE = 1,
};
typedef HGLRC(WINAPI *create_function)(HDC display, HGLRC shared, const int *attributes);

static enum status wgl_check(const char *call, bool has_succeeded)
{
    if (has_succeeded)
        return STATUS_OK;
    return FAIL(STATUS_UNAVAILABLE, "%s failed: Windows error 0x%lx", call, GetLastError());
}

enum status headless_gl_make_current(const struct headless_gl *headless, bool is_current)
{
    return wgl_check("wglMakeCurrent", is_current
                                           ? wglMakeCurrent(headless->display, headless->context)
                                           : wglMakeCurrent(headless->display, NULL));
}

struct window_order {
    HANDLE is_done;
    HWND window;
};

// A window that took no messages would hold up every program that broadcasts one. So it has a
// thread of its own, which ends when the window is closed.
static DWORD WINAPI keep_window(void *argument)
{
    struct window_order *order = argument;
    HWND window = order->window = CreateWindowExW(0, L"STATIC", L"", WS_POPUP | WS_CLIPSIBLINGS, 0,
                                                  0, 1, 1, NULL, NULL, NULL, NULL);
    SetEvent(order->is_done);
    for (MSG message; IsWindow(window) && GetMessageW(&message, NULL, 0, 0) > 0;)
        DispatchMessageW(&message);
    return 0;
}

static void start_window(struct headless_gl *headless)
{
    struct window_order order = {.is_done = CreateEventW(NULL, FALSE, FALSE, NULL)};
    if (!order.is_done)
        return;
    headless->thread = CreateThread(NULL, 0, keep_window, &order, 0, NULL);
    if (headless->thread)
        WaitForSingleObject(order.is_done, INFINITE);
    CloseHandle(order.is_done);
    headless->window = order.window;
}

static enum status open_window(struct headless_gl *headless)
{
    const PIXELFORMATDESCRIPTOR wanted = {
        .nSize = sizeof wanted,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
        .cColorBits = 24,
    };
    start_window(headless);
    headless->display = headless->window ? GetDC(headless->window) : NULL;
    TRY(wgl_check("opening a hidden window", headless->display));
    const int format = ChoosePixelFormat(headless->display, &wanted);
    return wgl_check("SetPixelFormat",
                     format && SetPixelFormat(headless->display, format, &wanted));
}

// The function that makes a modern context can be found only while an old one is current.
enum status headless_gl_open(struct headless_gl *headless, const struct headless_gl_params *params)
{
    TRY(open_window(headless));
    HGLRC old = headless->context = wglCreateContext(headless->display);
    TRY(wgl_check("wglCreateContext", old));
    TRY(headless_gl_make_current(headless, true));

    const int version[][2] = {
        {MAJOR_VERSION, 4},
        {MINOR_VERSION, 5},
        {PROFILE, CORE_PROFILE},
        {FLAGS, params->debug ? DEBUG_FLAG : 0},
        {0},
    };
    create_function create =
        (create_function)(void (*)(void))wglGetProcAddress("wglCreateContextAttribsARB");
    HGLRC modern = create ? create(headless->display, NULL, *version) : NULL;
    if (!modern)
        return FAIL(STATUS_UNAVAILABLE, "Windows gives no OpenGL 4.5. %s",
                    graphics_driver_advice());
    headless->context = modern;
    const enum status status = headless_gl_make_current(headless, true);
    return first_failure(status, wgl_check("wglDeleteContext", wglDeleteContext(old)));
}

enum status headless_gl_visit_devices(void (*visit)(void *argument), void *argument)
{
    struct headless_gl headless = {0};
    const enum status status = headless_gl_open(&headless, &(struct headless_gl_params){0});
    if (status == STATUS_OK)
        visit(argument);
    headless_gl_close(&headless);
    return status;
}

void headless_gl_close(struct headless_gl *headless)
{
    if (headless->context)
        wgl_check("wglDeleteContext", wglDeleteContext(headless->context));
    if (headless->display)
        ReleaseDC(headless->window, headless->display);
    if (headless->window &&
        wgl_check("PostMessageW", PostMessageW(headless->window, WM_CLOSE, 0, 0)) == STATUS_OK)
        WaitForSingleObject(headless->thread, INFINITE);
    if (headless->thread)
        CloseHandle(headless->thread);
    *headless = (struct headless_gl){0};
}
