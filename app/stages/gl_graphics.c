#include <stdio.h>
#include <strings.h>

#include "stages/gl_frame.h"

#include "readback.glsl.h"

// A --device index is Vulkan's on every path, so that it always means one GPU. EGL's order differs.
static enum status find_uuid(const struct graphics *base, char out[UUID_TEXT_BYTES])
{
    const char *device = base->device;
    if (uuid_in(device)) {
        snprintf(out, UUID_TEXT_BYTES, "%s", uuid_in(device));
        return STATUS_OK;
    }
    struct instance instance = {0};
    struct adapter adapter = {0};
    enum status status = instance_create(&instance, &(struct instance_params){0});
    if (status == STATUS_OK)
        status = adapter_choose(instance.handle,
                                &(struct adapter_choice){device, .cuda_index = base->cuda_index},
                                &adapter);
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
    out->is_opengl = true;
    out->is_software = gl_is_software();
    snprintf(out->name, sizeof out->name, "%s", gl_string(GL_RENDERER));
    snprintf(out->driver, sizeof out->driver, "%s", gl_string(GL_VENDOR));
    snprintf(out->driver_version, sizeof out->driver_version, "%s", gl_string(GL_VERSION));
    snprintf(out->api_version, sizeof out->api_version, "%d.%d", major, minor);
    if (gl_device_uuid(uuid))
        uuid_format(uuid, out->uuid);
}

static enum status create_readback(struct gl_graphics *gl)
{
    const GLsizeiptr each = (GLsizeiptr)STAMP_COUNT * DISPLAY_PIXEL_BYTES;
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glCreateBuffers(1, &gl->stamp_buffer);
    glNamedBufferStorage(gl->stamp_buffer, MAX_SLOTS * each, NULL, access | GL_CLIENT_STORAGE_BIT);
    const uint8_t *mapped = glMapNamedBufferRange(gl->stamp_buffer, 0, MAX_SLOTS * each, access);
    TRY(gl_check("creating a read-back buffer"));
    for (int slot = 0; slot < MAX_SLOTS; slot++)
        gl->stamps[slot] = mapped + slot * each;
    // The interface lists no bindings, since copy_stamps binds them once for all the stamps.
    const struct pipeline_interface interface = {.constant_bytes = sizeof(struct readback_part)};
    return shader_create(NULL, (struct shader_code){.glsl = EMBEDDED_CODE(readback_glsl)},
                         interface, NULL, &gl->readback);
}

static enum status start(struct graphics *base)
{
    struct gl_graphics *gl = (struct gl_graphics *)base;
    const struct setup *setup = base->setup;

    char uuid[UUID_TEXT_BYTES] = "";
    if (base->device)
        TRY(find_uuid(base, uuid));
    const struct headless_gl_params headless = {base->device ? uuid : NULL, base->cuda_index,
                                                setup->validate};
    if (base->display)
        base->display->params.offloads = true;
    TRY(base->display ? display_open_window(base->display, WINDOW_OPENGL, &base->window)
                      : headless_gl_open(&gl->headless, &headless));
    gl->has_context = true;
    if (setup->validate)
        gl_validate();

    describe(&base->description);
    base->description.presenter = base->window ? "opengl" : "offscreen";
    if (base->device && strcasecmp(uuid, base->description.uuid) != 0)
        return FAIL(STATUS_UNAVAILABLE,
                    "the window system puts OpenGL on %s, and --device %s is another GPU",
                    base->description.name, setup->device);

    if (setup->timing != TIMING_OFF)
        gl_timer_create(&gl->timer);
    return setup->verify ? create_readback(gl) : STATUS_OK;
}

static void stop(struct graphics *base)
{
    struct gl_graphics *gl = (struct gl_graphics *)base;
    if (gl->has_context) {
        for (int i = 0; i < MAX_SLOTS; i++)
            glDeleteSync(gl->finished[i]);
        glDeleteBuffers(1, &gl->stamp_buffer);
        shader_destroy(NULL, &gl->readback);
        gl_timer_destroy(&gl->timer);
        graphics_release(base);
        gl_check("cleaning up");
    }
    headless_gl_close(&gl->headless);
}

static enum status read_last(struct graphics *base, void *pixels, size_t bytes)
{
    const struct gl_graphics *gl = (struct gl_graphics *)base;
    const bool is_light = base->settings->effects.keeps_light;
    if (bytes > INT32_MAX)
        return FAIL(STATUS_UNAVAILABLE, "OpenGL cannot read back 2 GB at once");
    glGetTextureImage((is_light ? gl->last_input : &base->screen.gl_image)->texture, 0, GL_RGBA,
                      is_light ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, (GLsizei)bytes, pixels);
    return gl_check("reading the last frame");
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
    .read_last = read_last,
    .wake = wake,
};
