// The inline path: the CUDA kernels are commands in Vulkan's command buffer (VK_NVX_binary_import).
//
//     Vulkan   render, barrier, effects, barrier, present
//
// Nothing changes hands, so there is no CUDA context, no semaphore and no switch between the APIs.
#include "cuda/inline_runner.h"
#include "paths/path.h"
#include "vulkan/frame_queue.h"

struct slot {
    struct inline_resource input, output;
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

    TRY(frame_queue_render(base->setup.queue, frame, &slot->input.image, &commands));
    record_transition(commands, slot->output.image.handle, USE_DISCARD, USE_ANY);
    // Your kernels go here.
    TRY(inline_runner_record(&path->effects, frame, slot->input.handles, slot->output.handles,
                             commands));
    return frame_queue_end_effects(base->setup.queue, frame);
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct slot *slot = &((struct inline_path *)base)->slots[frame->slot];
    VkCommandBuffer commands;

    TRY(frame_queue_begin_present(base->setup.queue, frame, &commands));
    return frame_queue_submit_present(base->setup.queue, frame, &slot->output.image, NULL);
}

static enum status finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    return frame_queue_finish(base->setup.queue, frame, result);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status prepare(struct path *base, struct extent size)
{
    struct inline_path *path = (struct inline_path *)base;
    for (uint32_t i = 0; i < base->setup.slot_count; i++) {
        TRY(inline_runner_create_image(&path->effects, size, FORMAT_LINEAR, &path->slots[i].input));
        TRY(inline_runner_create_image(&path->effects, size, FORMAT_DISPLAY,
                                       &path->slots[i].output));
    }
    return inline_runner_prepare(&path->effects, base->setup.effects, size, base->setup.exposure);
}

static void release(struct path *base)
{
    struct inline_path *path = (struct inline_path *)base;
    gpu_drain(base->setup.gpu);
    inline_runner_release(&path->effects);
    for (int i = 0; i < MAX_SLOTS; i++) {
        gpu_image_destroy(base->setup.gpu, &path->slots[i].input.image);
        gpu_image_destroy(base->setup.gpu, &path->slots[i].output.image);
    }
}

static enum status start(struct path *base)
{
    return inline_runner_create(&((struct inline_path *)base)->effects, base->setup.gpu);
}

static void stop(struct path *base)
{
    inline_runner_destroy(&((struct inline_path *)base)->effects);
}

const struct path_type inline_path = {
    .struct_size = sizeof(struct inline_path),
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = finish_frame,
};
