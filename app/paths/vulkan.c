// The vulkan path: Vulkan and CUDA work on the same images, and take turns through two timelines.
//
//     Vulkan   render, release --rendered-->                    --processed--> acquire, present
//     CUDA                                   acquire, effects, release
//
// The CPU queues all of it and moves on. It waits only to use a slot again.
#include "cuda/queue.h"
#include "paths/path.h"
#include "vulkan/frame_queue.h"

enum {
    INPUT,
    OUTPUT,
    IMAGES_PER_SLOT
};

// The same two images, as each party names them.
struct slot {
    baton_resource shared[IMAGES_PER_SLOT];
    struct gpu_image vulkan[IMAGES_PER_SLOT];
    struct plan_handles cuda[IMAGES_PER_SLOT];
};

struct vulkan_path {
    struct path base;
    struct cuda_queue cuda;
    uint32_t queue_family;
    baton_semaphore *rendered;  // Vulkan signals it.
    baton_semaphore *processed; // CUDA signals it.
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

static baton_handoff handoff(const struct slot *slot, baton_semaphore *semaphore,
                             const struct frame *frame)
{
    return (baton_handoff){
        .resources = slot->shared,
        .resource_count = IMAGES_PER_SLOT,
        .semaphore = semaphore,
        .value = frame_value(frame),
    };
}

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_cuda = handoff(slot, path->rendered, frame);
    const baton_handoff to_vulkan = handoff(slot, path->processed, frame);
    CUstream stream = path->cuda.stream;
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo signal;

    // Vulkan renders, releases both images, and signals `rendered`.
    TRY(frame_queue_render(base->setup.queue, frame, &slot->vulkan[INPUT], &commands));
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(frame_queue_submit_render(base->setup.queue, frame, &signal));

    // CUDA waits for `rendered`, works, and signals `processed`. Your kernels go in the middle.
    TRY(BATON(baton_cuda_acquire(&to_cuda, stream)));
    TRY(effect_runner_run(&path->cuda.effects, frame, slot->cuda[INPUT], slot->cuda[OUTPUT],
                          stream));
    return BATON(baton_cuda_release(&to_vulkan, stream));
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_vulkan = handoff(slot, path->processed, frame);
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo wait;

    // Vulkan waits for `processed`, acquires both images, and presents.
    TRY(frame_queue_begin_present(base->setup.queue, frame, &commands));
    TRY(BATON(baton_vulkan_acquire(&to_vulkan, commands, path->queue_family, &wait)));
    return frame_queue_submit_present(base->setup.queue, frame, &slot->vulkan[OUTPUT], &wait);
}

static enum status finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    const enum status waited = frame_queue_finish(base->setup.queue, frame, result);
    return cuda_queue_finish(&((struct vulkan_path *)base)->cuda, frame, waited, result);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(const struct vulkan_path *path, struct extent size,
                               struct slot *slot)
{
    static const VkFormat formats[] = {[INPUT] = FORMAT_LINEAR, [OUTPUT] = FORMAT_DISPLAY};
    for (int i = 0; i < IMAGES_PER_SLOT; i++) {
        const baton_image_params params = {
            .width = size.width,
            .height = size.height,
            .format = formats[i],
        };
        baton_image *image = NULL;
        TRY(BATON(baton_image_create(path->cuda.context, &params, &image)));
        // CUDA overwrites all of the output, so what Vulkan left in it does not matter.
        slot->shared[i] =
            (baton_resource){.image = image, .flags = i == OUTPUT ? BATON_RESOURCE_DISCARD : 0};
        slot->cuda[i] = handles_of(image);
        slot->vulkan[i].handle = baton_image_vulkan_image(image);
        TRY(gpu_create_view(path->base.setup.gpu, slot->vulkan[i].handle, formats[i],
                            &slot->vulkan[i].view));
    }
    return STATUS_OK;
}

static enum status prepare(struct path *base, struct extent size)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    for (uint32_t i = 0; i < base->setup.slot_count; i++)
        TRY(create_slot(path, size, &path->slots[i]));
    return cuda_queue_prepare(&path->cuda, base->setup.effects, size, base->setup.exposure);
}

// The timelines stay, so their values keep rising.
static void release(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    cuda_queue_release(&path->cuda);
    gpu_drain(base->setup.gpu);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < IMAGES_PER_SLOT; i++) {
            vkDestroyImageView(base->setup.gpu->device, slot->vulkan[i].view, NULL);
            baton_image_destroy(&slot->shared[i].image);
        }
        *slot = (struct slot){0};
    }
}

static enum status start(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const baton_context_params params = interop_params_for(base->setup.gpu);
    path->queue_family = base->setup.gpu->adapter.queue_family;
    TRY(cuda_queue_create(&path->cuda, &params, base->setup.timed, &base->cuda));
    TRY(BATON(baton_semaphore_create(path->cuda.context, NULL, &path->rendered)));
    return BATON(baton_semaphore_create(path->cuda.context, NULL, &path->processed));
}

static void stop(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    baton_semaphore_destroy(&path->rendered);
    baton_semaphore_destroy(&path->processed);
    cuda_queue_destroy(&path->cuda);
}

const struct path_type vulkan_path = {
    .struct_size = sizeof(struct vulkan_path),
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = finish_frame,
};
