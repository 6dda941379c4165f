#include <strings.h>

#include "gpu/gl/egl.h"
#include "gpu/vulkan/adapter.h"
#include "gpu/vulkan/instance.h"
#include "stages/gl_frame.h"
#include "stages/graphics.h"

struct gl_graphics {
    struct graphics base;
    struct egl egl; // When headless.
    bool has_context;
    struct gl_renderer renderer;
    struct gl_queue queue;
};

// An index is Vulkan's on every path, so that one --device means one GPU. EGL has another order.
static enum status find_uuid(const char *device, char out[UUID_TEXT_BYTES])
{
    if (uuid_in(device)) {
        snprintf(out, UUID_TEXT_BYTES, "%s", uuid_in(device));
        return STATUS_OK;
    }
    struct instance instance = {0};
    struct adapter adapter = {0};
    enum status status = instance_create(&instance, &(struct instance_params){0});
    if (status == STATUS_OK)
        status =
            adapter_choose(instance.handle, &(struct adapter_choice){.name = device}, &adapter);
    instance_destroy(&instance);
    snprintf(out, UUID_TEXT_BYTES, "%s", adapter.uuid);
    return status;
}

static void describe(struct gpu_description *out)
{
    GLint major = 0;
    GLint minor = 0;
    uint8_t uuid[UUID_BYTES];
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    snprintf(out->name, sizeof out->name, "%s", gl_string(GL_RENDERER));
    snprintf(out->driver, sizeof out->driver, "%s", gl_string(GL_VENDOR));
    snprintf(out->driver_version, sizeof out->driver_version, "%s", gl_string(GL_VERSION));
    snprintf(out->api_version, sizeof out->api_version, "%d.%d", major, minor);
    if (gl_device_uuid(uuid))
        uuid_format(uuid, out->uuid);
}

static enum status start(struct graphics *base)
{
    struct gl_graphics *graphics = (struct gl_graphics *)base;
    const struct graphics_setup *setup = &base->setup;
    const struct options *options = setup->options;

    char uuid[UUID_TEXT_BYTES] = "";
    if (setup->device)
        TRY(find_uuid(setup->device, uuid));
    const struct egl_params egl = {setup->device ? uuid : NULL, setup->cuda_index,
                                   options->validate};
    TRY(setup->display ? display_open_window(setup->display, WINDOW_OPENGL, &base->window)
                       : egl_open(&graphics->egl, &egl));
    graphics->has_context = true;
    if (options->validate)
        gl_validate();

    describe(&base->gpu);
    if (setup->device && strcasecmp(uuid, base->gpu.uuid) != 0)
        return FAIL(STATUS_UNAVAILABLE,
                    "the window system puts OpenGL on %s, and --device %s is another GPU",
                    base->gpu.name, options->device);

    base->presenter = base->window ? "opengl" : "offscreen";
    base->gl_queue = &graphics->queue;
    const struct gl_queue_params queue = {
        .renderer = &graphics->renderer,
        .window = base->window,
        .timed = setup->timing != TIMING_OFF,
        .verify = options->verify,
    };
    return gl_queue_create(&graphics->queue, &queue);
}

static void stop(struct graphics *base)
{
    struct gl_graphics *graphics = (struct gl_graphics *)base;
    if (graphics->has_context) {
        gl_queue_destroy(&graphics->queue);
        gl_renderer_destroy(&graphics->renderer);
        gl_check("cleaning up");
    }
    egl_close(&graphics->egl);
}

static enum status set_scene(struct graphics *base, const struct picture *picture)
{
    struct gl_graphics *graphics = (struct gl_graphics *)base;
    struct gl_renderer fresh = {0};
    const enum status status =
        gl_renderer_create(&fresh, picture, renderer_extras_for(base->setup.options));
    gl_renderer_destroy(status == STATUS_OK ? &graphics->renderer : &fresh);
    if (status == STATUS_OK)
        graphics->renderer = fresh;
    return status;
}

static enum status prepare(struct graphics *base, struct extent size, bool vsync)
{
    struct gl_graphics *graphics = (struct gl_graphics *)base;
    TRY(gl_queue_prepare(&graphics->queue, size, vsync));
    return gl_renderer_resize(&graphics->renderer, size);
}

static enum status wake(struct graphics *base)
{
    (void)base;
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFlush();
    return gl_check("waking the GPU");
}

const struct graphics_type gl_graphics = {
    .struct_size = sizeof(struct gl_graphics),
    .start = start,
    .stop = stop,
    .set_scene = set_scene,
    .prepare = prepare,
    .wake = wake,
};
