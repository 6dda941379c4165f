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
    baton_resource shared[MAX_SLOT_IMAGES];
    struct gl_image gl[MAX_SLOT_IMAGES];
};

struct gl_path {
    struct path base;
    struct cuda_stage cuda;
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct gl_path *path = (struct gl_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const uint32_t count = base->image_count;
    CUstream stream = path->cuda.stream;
    struct plan_handles mapped[MAX_SLOT_IMAGES] = {0};

    TRY(gl_frame_render(base->gl, frame, &slot->gl[INPUT]));

    // Any map may move an image, so the handles are asked for anew. Your kernels go in the middle.
    TRY(BATON(baton_gl_map(slot->shared, count, stream)));
    for (uint32_t i = 0; i < count; i++)
        mapped[i] = handles_of(slot->shared[i].image);
    TRY(cuda_stage_run(&path->cuda, frame, mapped));
    return BATON(baton_gl_unmap(slot->shared, count, stream));
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct slot *slot = &((struct gl_path *)base)->slots[frame->slot];
    return gl_frame_present(base->gl, frame, &slot->gl[OUTPUT]);
}

static enum status finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    TRY(gl_frame_finish(base->gl, frame, result));
    return cuda_stage_finish(&((struct gl_path *)base)->cuda, frame, result);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(baton_context *context, const struct path *base, struct slot *slot)
{
    for (uint32_t i = 0; i < base->image_count; i++) {
        TRY(gl_image_create(&slot->gl[i], base->settings->size,
                            i == OUTPUT ? GL_RGBA8 : GL_RGBA16F));
        glObjectLabel(GL_TEXTURE, slot->gl[i].texture, -1, slot_image_name(i));
        const baton_gl_image_params params = {.texture = slot->gl[i].texture};
        TRY(BATON(baton_gl_image_register(context, &params, &slot->shared[i].image)));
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
    return STATUS_OK;
}

static void release(struct path *base)
{
    struct gl_path *path = (struct gl_path *)base;
    cuda_stage_release(&path->cuda);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < MAX_SLOT_IMAGES; i++) {
            baton_image_destroy(&slot->shared[i].image);
            gl_image_destroy(&slot->gl[i]);
        }
    }
}

static enum status start(struct path *base)
{
    struct gl_path *path = (struct gl_path *)base;
    CUdevice device = 0;
    if (baton_gl_find_device(&device) != BATON_OK)
        return FAIL(STATUS_UNAVAILABLE,
                    "OpenGL runs on %s, which CUDA cannot share with: %s. With hybrid graphics, "
                    "turn on PRIME offload or plug the monitor into the NVIDIA card; under WSL, "
                    "which has no OpenGL interop, use the copy path",
                    gl_string(GL_RENDERER), baton_error_message());
    path->cuda.timer = (struct cuda_timer_params){base->setup->timing, &base->gl->timer.clock.link};
    path->cuda.is_awaited_on_gpu = true;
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
    .finish_frame = finish_frame,
};
