// The gl path: CUDA registers OpenGL's textures once, and maps them for every frame.
//
//     OpenGL   render                         present
//     CUDA            map, effects, unmap
//
// There are no semaphores to manage: the driver orders the two APIs' work at the map and the unmap.
#include "stages/cuda_stage.h"

#include <baton/gl.h>

#include "paths/path.h"
#include "stages/gl_frame.h"

struct slot {
    baton_resource shared[MAX_SLOT_IMAGES]; // With no gaps for images that the slot lacks.
    uint32_t shared_count;
    struct gl_image gl[MAX_SLOT_IMAGES];
};

struct gl_path {
    struct path base;
    struct cuda_stage cuda;
    CUstream idle; // An unmap on this empty stream does not wait for later frames.
    struct slot slots[MAX_SLOTS];
    baton_resource geometry;
    struct shape_versions copied;
};

// The frame ---------------------------------------------------------------------------------------

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct gl_path *path = (struct gl_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_resource *next = slot->shared;
    CUstream stream = path->cuda.stream;
    struct plan_handles mapped[MAX_SLOT_IMAGES] = {0};

    TRY(gl_frame_render(base->gl, frame, slot->gl));

    // Any map may move an image, so the handles are asked for anew. Your kernels go in the middle.
    TRY(BATON(baton_gl_map(slot->shared, slot->shared_count, stream)));
    FOR_EACH_IMAGE (i, frame->images)
        mapped[i] = handles_of(next++->image);
    TRY(cuda_stage_run(&path->cuda, frame, mapped));
    return path->idle ? STATUS_OK : BATON(baton_gl_unmap(slot->shared, slot->shared_count, stream));
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct gl_path *path = (struct gl_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    if (path->idle) { // The unmap was put off, as a user's code is in the frame.
        TRY(cuda_stage_await_users_code(&path->cuda, frame));
        TRY(BATON(baton_gl_unmap(slot->shared, slot->shared_count, path->idle)));
    }
    return gl_frame_present(base->gl, frame, &slot->gl[OUTPUT]);
}

// The frame with the user's geometry --------------------------------------------------------------

static enum status make_frame_with_geometry(struct path *base, const struct frame *frame)
{
    struct gl_path *path = (struct gl_path *)base;
    struct shape_versions trial = path->copied;
    if (next_changed_shape(&frame->geometry, &trial)) {
        TRY(BATON(baton_gl_map(&path->geometry, 1, path->cuda.stream)));
        TRY(cuda_stage_copy_geometry(&path->cuda, &frame->geometry, &path->copied,
                                     path->geometry.buffer));
        TRY(cuda_poll_stream(path->cuda.stream));
        TRY(BATON(baton_gl_unmap(&path->geometry, 1, path->cuda.stream)));
    }
    return make_frame(base, frame);
}

static enum status prepare_for_geometry(struct gl_path *path)
{
    GLuint *buffer = &path->base.gl->geometry;
    glCreateBuffers(1, buffer);
    glNamedBufferStorage(*buffer, (GLsizeiptr)path->base.settings->geometry_room, NULL,
                         GL_DYNAMIC_STORAGE_BIT);
    TRY(gl_check("creating the geometry's buffer"));
    path->base.make_frame = make_frame_with_geometry;
    path->copied = (struct shape_versions){0};
    return BATON(baton_gl_buffer_register(
        path->cuda.context, &(baton_gl_buffer_params){.buffer = *buffer}, &path->geometry.buffer));
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(baton_context *context, const struct path *base, struct slot *slot)
{
    static const GLenum formats[] = {GL_RGBA8, GL_RGBA16F, GL_R32F, GL_RGBA16F, GL_RG16F};
    FOR_EACH_IMAGE (i, base->images) {
        TRY(gl_image_create(&slot->gl[i], base->settings->size, formats[i]));
        glObjectLabel(GL_TEXTURE, slot->gl[i].texture, -1, slot_image_name(i));
        const baton_gl_image_params params = {.texture = slot->gl[i].texture};
        TRY(BATON(
            baton_gl_image_register(context, &params, &slot->shared[slot->shared_count++].image)));
    }
    slot->shared[OUTPUT].flags = BATON_RESOURCE_DISCARD;
    return STATUS_OK;
}

static enum status prepare(struct path *base)
{
    struct gl_path *path = (struct gl_path *)base;
    TRY(cuda_stage_prepare(&path->cuda, base->settings, &base->plan, base->exposure));
    for (uint32_t i = 0; i < base->settings->in_flight; i++)
        TRY(create_slot(path->cuda.context, base, &path->slots[i]));
    if (base->settings->geometry_room > 0)
        TRY(prepare_for_geometry(path));
    return settings_run_users_code(base->settings)
               ? CU(cuStreamCreate, &path->idle, CU_STREAM_NON_BLOCKING)
               : STATUS_OK;
}

static void release(struct path *base)
{
    struct gl_path *path = (struct gl_path *)base;
    cuda_stage_release(&path->cuda);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < MAX_SLOT_IMAGES; i++)
            baton_image_destroy(&slot->shared[i].image);
        for (int i = 0; i < MAX_SLOT_IMAGES; i++)
            gl_image_destroy(&slot->gl[i]);
        slot->shared_count = 0;
    }
    baton_buffer_destroy(&path->geometry.buffer);
    glDeleteBuffers(1, &base->gl->geometry);
    base->gl->geometry = 0;
    cuda_destroy_stream(path->idle);
    path->idle = NULL;
}

enum status gl_path_find_device(int *out)
{
    if (baton_gl_find_device(out) == BATON_OK)
        return STATUS_OK;
    return FAIL(STATUS_UNAVAILABLE,
                "OpenGL runs on %s, which CUDA cannot share with: %s. With hybrid graphics, "
                "turn on PRIME offload or plug the monitor into the NVIDIA card; under WSL, "
                "which has no OpenGL interop, use the copy path",
                gl_string(GL_RENDERER), baton_error_message());
}

static enum status start(struct path *base)
{
    struct gl_path *path = (struct gl_path *)base;
    CUdevice device = 0;
    TRY(gl_path_find_device(&device));
    path->cuda.timer = (struct cuda_timer_params){base->setup->timing, &base->gl->timer.clock.link};
    path->cuda.is_awaited_on_gpu = true;
    base->cuda_stage = &path->cuda;
    return cuda_stage_create(&path->cuda, &(baton_context_params){.cuda_device = device},
                             &base->cuda);
}

static void stop(struct path *base)
{
    cuda_stage_destroy(&((struct gl_path *)base)->cuda);
}

const struct path_type gl_path = {
    .struct_size = sizeof(struct gl_path),
    .has_kernels = true,
    .has_stream = true,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = path_finish_frame,
};
