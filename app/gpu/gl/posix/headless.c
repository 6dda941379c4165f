#include "gpu/gl/headless.h"

#include <dlfcn.h>
#include <limits.h>
#include <strings.h>

#include <epoxy/egl.h>

#include "gpu/platform.h"

#define MAX_DEVICES 32
#define BEST INT_MAX

// Mesa does not count references to a display, so there only the last close may call eglTerminate.
static int uncounted_displays;

static enum status egl_check(const char *call, bool has_succeeded)
{
    if (has_succeeded)
        return STATUS_OK;
    return FAIL(STATUS_UNAVAILABLE, "%s failed: EGL error 0x%04x", call, (unsigned)eglGetError());
}

// libepoxy aborts if a library is missing, so look for the libraries first.
static enum status list_devices(EGLDeviceEXT devices[MAX_DEVICES], EGLint *count)
{
    if (!epoxy_has_egl() ||
        (!dlopen("libOpenGL.so.0", RTLD_LAZY) && !dlopen("libGL.so.1", RTLD_LAZY)))
        return FAIL(STATUS_UNAVAILABLE, "no EGL or OpenGL library: install libegl1 and libopengl0");
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        TRY(egl_check("eglQueryDevicesEXT", eglQueryDevicesEXT(MAX_DEVICES, devices, count)));
    if (*count == 0)
        return FAIL(STATUS_UNAVAILABLE, "EGL finds no device. %s", graphics_driver_advice());
    return STATUS_OK;
}

enum status headless_gl_make_current(const struct headless_gl *headless, bool is_current)
{
    return egl_check("eglMakeCurrent",
                     eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                    is_current ? headless->context : EGL_NO_CONTEXT));
}

static enum status open_device(struct headless_gl *headless, EGLDeviceEXT device, bool debug)
{
    // A display is the whole process's, and NVIDIA's Vulkan driver uses EGL too. With references
    // counted, neither's eglTerminate ends it for the other.
    const EGLint counted[] = {EGL_TRACK_REFERENCES_KHR, EGL_TRUE, EGL_NONE};
    const bool can_count = epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_KHR_display_reference");
    EGLDisplay display =
        eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, can_count ? counted : NULL);
    TRY(egl_check("eglInitialize", display && eglInitialize(display, NULL, NULL)));
    headless->display = display;
    headless->is_counted = can_count;
    uncounted_displays += !can_count;
    TRY(egl_check("eglBindAPI", eglBindAPI(EGL_OPENGL_API)));

    const EGLint wanted[][2] = {
        {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
        {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT},
        {EGL_NONE},
    };
    EGLConfig config = NULL;
    EGLint count = 0;
    TRY(egl_check("eglChooseConfig",
                  eglChooseConfig(display, *wanted, &config, 1, &count) && count > 0));

    const EGLint version[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4},
        {EGL_CONTEXT_MINOR_VERSION, 5},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_CONTEXT_OPENGL_DEBUG, debug},
        {EGL_NONE},
    };
    headless->context = eglCreateContext(display, config, EGL_NO_CONTEXT, *version);
    TRY(egl_check("eglCreateContext for OpenGL 4.5", headless->context != EGL_NO_CONTEXT));
    return headless_gl_make_current(headless, true);
}

// Rates the current context's GPU. Higher is better, and 0 means that it will not do.
static int merit(const struct headless_gl_params *params)
{
    uint8_t uuid[UUID_BYTES];
    if (!gl_device_uuid(uuid))
        return params->uuid ? 0 : 1;
    if (params->uuid) {
        char text[UUID_TEXT_BYTES];
        uuid_format(uuid, text);
        return strcasecmp(text, params->uuid) ? 0 : BEST;
    }
    const int cuda_index = params->cuda_index ? params->cuda_index(uuid) : -1;
    return cuda_index >= 0 ? BEST - cuda_index : 1;
}

// Not every EGL can name a device's UUID, but OpenGL can, so each is opened and asked.
enum status headless_gl_open(struct headless_gl *headless, const struct headless_gl_params *params)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    TRY(list_devices(devices, &count));

    EGLint best = 0;
    int best_merit = 0;
    for (EGLint i = 0; i < count; i++) {
        const int own =
            open_device(headless, devices[i], params->debug) == STATUS_OK ? merit(params) : 0;
        if (own == BEST)
            return STATUS_OK;
        if (own > best_merit) {
            best = i;
            best_merit = own;
        }
        headless_gl_close(headless);
        failure_forget(); // If none opens, the first is tried again below, and says why.
    }
    if (params->uuid)
        return FAIL(STATUS_UNAVAILABLE, "EGL has no OpenGL 4.5 on the GPU %s", params->uuid);
    return open_device(headless, devices[best], params->debug);
}

enum status headless_gl_visit_devices(void (*visit)(void *argument), void *argument)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    TRY(list_devices(devices, &count));

    bool has_opened_any = false;
    for (EGLint i = 0; i < count; i++) {
        struct headless_gl headless = {0};
        if (open_device(&headless, devices[i], false) == STATUS_OK) {
            has_opened_any = true;
            visit(argument);
        }
        headless_gl_close(&headless);
    }
    if (!has_opened_any)
        return STATUS_UNAVAILABLE; // The first device's failure has recorded why.
    failure_forget();
    return STATUS_OK;
}

void headless_gl_close(struct headless_gl *headless)
{
    if (headless->context) {
        headless_gl_make_current(headless, false);
        egl_check("eglDestroyContext", eglDestroyContext(headless->display, headless->context));
    }
    if (headless->display && (headless->is_counted || --uncounted_displays == 0))
        egl_check("eglTerminate", eglTerminate(headless->display));
    *headless = (struct headless_gl){0};
}
