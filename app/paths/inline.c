// The inline path: the CUDA kernels are commands in Vulkan's command buffer (VK_NVX_binary_import).
//
//     Vulkan   render, barrier, effects, barrier, present
//
// Nothing changes hands, so there is no CUDA context, no semaphore and no switch between the APIs.
#include "paths/path.h"
#include "stages/effects/inline_runner.h"
#include "stages/vulkan_frame.h"

struct slot {
    struct gpu_image vulkan[MAX_SLOT_IMAGES];
    struct plan_handles kernels[MAX_SLOT_IMAGES];
};

struct inline_path {
    struct path base;
    struct inline_runner effects;
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct inline_path *path = (struct inline_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    VkCommandBuffer commands;

    TRY(vulkan_frame_render(base->vulkan, frame, slot->vulkan, &commands));
    record_transition(commands, slot->vulkan[OUTPUT].handle, USE_DISCARD, USE_ANY);
    // Your kernels go here.
    TRY(inline_runner_record(&path->effects, frame, slot->kernels, commands));
    return vulkan_frame_end_effects(base->vulkan, frame);
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct slot *slot = &((struct inline_path *)base)->slots[frame->slot];
    VkCommandBuffer commands;

    TRY(vulkan_frame_begin_present(base->vulkan, frame, &commands));
    return vulkan_frame_submit_present(base->vulkan, frame, &slot->vulkan[OUTPUT], NULL);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status prepare(struct path *base)
{
    struct inline_path *path = (struct inline_path *)base;
    for (struct slot *slot = path->slots; slot < path->slots + base->settings->in_flight; slot++) {
        FOR_EACH_IMAGE (i, base->images) {
            TRY(gpu_frame_image_create(base->gpu, base->settings->size, i, &slot->vulkan[i]));
            TRY(inline_runner_handles(&path->effects, &slot->vulkan[i], &slot->kernels[i]));
        }
    }
    return inline_runner_prepare(&path->effects, &base->plan, base->exposure);
}

static void release(struct path *base)
{
    struct inline_path *path = (struct inline_path *)base;
    gpu_drain(base->gpu);
    inline_runner_release(&path->effects);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < MAX_SLOT_IMAGES; i++)
            gpu_image_destroy(base->gpu, &slot->vulkan[i]);
    }
}

static enum status start(struct path *base)
{
    base->cuda.device = cuda_index_of(base->gpu->adapter.ids.deviceUUID);
    return inline_runner_create(&((struct inline_path *)base)->effects, base->gpu,
                                &base->vulkan->timer);
}

static void stop(struct path *base)
{
    inline_runner_destroy(&((struct inline_path *)base)->effects);
}

const struct path_type inline_path = {
    .struct_size = sizeof(struct inline_path),
    .has_kernels = true,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = path_finish_frame,
};
