// The vulkan path: Vulkan and CUDA work on the same images, and take turns through two timelines.
//
//     Vulkan   render, release --rendered-->                    --processed--> acquire, present
//     CUDA                                   acquire, effects, release
//
// The CPU queues all of it and moves on. It waits only to use a slot again, under the green policy
// for the render, and with --kernel for the effects.
#include "gpu/vulkan/names.h"
#include "paths/path.h"
#include "stages/cuda_stage.h"
#include "stages/vulkan_frame.h"

// The same images, as each party names them.
struct slot {
    baton_resource shared[MAX_SLOT_IMAGES];
    struct gpu_image vulkan[MAX_SLOT_IMAGES];
    struct plan_handles cuda[MAX_SLOT_IMAGES];
};

struct vulkan_path {
    struct path base;
    struct cuda_queue cuda;
    uint32_t queue_family;
    baton_semaphore *rendered;  // Vulkan signals it.
    baton_semaphore *processed; // CUDA signals it.
    uint64_t awaited;           // The latest value of it that Vulkan was told to wait for.
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

static baton_handoff handoff(const struct vulkan_path *path, baton_semaphore *semaphore,
                             const struct frame *frame)
{
    return (baton_handoff){
        .resources = path->slots[frame->slot].shared,
        .resource_count = path->base.shape.image_count,
        .flags = path->base.shape.sharing.graph ? BATON_HANDOFF_UNCHECKED : 0,
        .semaphore = semaphore,
        .value = frame_value(frame),
    };
}

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_cuda = handoff(path, path->rendered, frame);
    const baton_handoff to_vulkan = handoff(path, path->processed, frame);
    CUstream stream = path->cuda.lanes.stream;
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo signal;

    // Vulkan renders, releases the images, and signals `rendered`.
    TRY(frame_queue_render(base->setup.queue, frame, &slot->vulkan[INPUT], &commands));
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(frame_queue_submit_render(base->setup.queue, frame, &signal));

    if (path->cuda.graphs.has_semaphores) // With --graph, the three steps below are one launch.
        return cuda_queue_run(&path->cuda, frame, slot->cuda);

    // CUDA waits for `rendered`, works, and signals `processed`. Your kernels go in the middle.
    TRY(BATON(baton_cuda_acquire(&to_cuda, stream)));
    TRY(cuda_queue_run(&path->cuda, frame, slot->cuda));
    return BATON(baton_cuda_release(&to_vulkan, stream));
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_vulkan = handoff(path, path->processed, frame);
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo wait;

    // Vulkan waits for `processed`, acquires the images, and presents.
    path->awaited = to_vulkan.value;
    TRY(frame_queue_begin_present(base->setup.queue, frame, &commands));
    TRY(BATON(baton_vulkan_acquire(&to_vulkan, commands, path->queue_family, &wait)));
    return frame_queue_submit_present(base->setup.queue, frame, &slot->vulkan[OUTPUT], &wait);
}

static enum status finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    TRY(frame_queue_finish(base->setup.queue, frame, result));
    return cuda_queue_finish(&((struct vulkan_path *)base)->cuda, frame, result);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(const struct vulkan_path *path, struct slot *slot)
{
    const struct gpu *gpu = path->base.setup.gpu;
    const struct path_shape *shape = &path->base.shape;
    for (uint32_t i = 0; i < shape->image_count; i++) {
        const baton_image_params params = {
            .width = shape->size.width,
            .height = shape->size.height,
            .format = slot_image_format(i),
        };
        baton_image *image = NULL;
        TRY(BATON(baton_image_create(path->cuda.context, &params, &image)));
        // CUDA overwrites all of the output, so what Vulkan left in it does not matter.
        slot->shared[i] =
            (baton_resource){.image = image, .flags = i == OUTPUT ? BATON_RESOURCE_DISCARD : 0};
        slot->cuda[i] = handles_of(image);
        slot->vulkan[i].handle = baton_image_vulkan_image(image);
        TRY(GPU_NAME(gpu, IMAGE, slot->vulkan[i].handle, slot_image_name(i)));
        TRY(gpu_create_view(gpu, slot->vulkan[i].handle, params.format, &slot->vulkan[i].view));
    }
    return STATUS_OK;
}

static enum status prepare(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    for (uint32_t i = 0; i < base->shape.slot_count; i++)
        TRY(create_slot(path, &path->slots[i]));
    return cuda_queue_prepare(&path->cuda, &base->shape, base->setup.exposure);
}

// After a fault CUDA never signals again, and a queue that is left waiting holds up the exit.
static enum status signal_in_cudas_place(const struct vulkan_path *path)
{
    VkDevice device = path->base.setup.gpu->device;
    const VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = baton_semaphore_vulkan_handle(path->processed),
        .value = path->awaited,
    };
    uint64_t reached = 0;
    TRY(VK(vkGetSemaphoreCounterValue, device, signal.semaphore, &reached));
    return reached < signal.value ? VK(vkSignalSemaphore, device, &signal) : STATUS_OK;
}

// The timelines stay, so their values keep rising.
static void release(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    cuda_queue_release(&path->cuda);
    if (path->cuda.is_dead && path->awaited > 0)
        signal_in_cudas_place(path);
    gpu_drain(base->setup.gpu);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < MAX_SLOT_IMAGES; i++) {
            vkDestroyImageView(base->setup.gpu->device, slot->vulkan[i].view, NULL);
            baton_image_destroy(&slot->shared[i].image);
        }
        *slot = (struct slot){0};
    }
}

static enum status create_timeline(const struct vulkan_path *path, const char *name,
                                   baton_semaphore **out)
{
    TRY(BATON(baton_semaphore_create(path->cuda.context, NULL, out)));
    return GPU_NAME(path->base.setup.gpu, SEMAPHORE, baton_semaphore_vulkan_handle(*out), name);
}

static enum status start(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const baton_context_params params = interop_params_for(base->setup.gpu);
    const struct cuda_timer_params timer = {base->setup.timing,
                                            &base->setup.queue->timer.clock.link};
    path->queue_family = base->setup.gpu->adapter.queue_family;
    TRY(cuda_queue_create(&path->cuda, &params, timer, &base->cuda));
    TRY(create_timeline(path, "rendered", &path->rendered));
    TRY(create_timeline(path, "processed", &path->processed));
    path->cuda.is_awaited_on_gpu = true;
    path->cuda.timelines = (struct graph_timelines){baton_semaphore_cuda_handle(path->rendered),
                                                    baton_semaphore_cuda_handle(path->processed)};
    return STATUS_OK;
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
