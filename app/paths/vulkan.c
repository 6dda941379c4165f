// The vulkan path: Vulkan and CUDA work on the same images, and take turns through two timelines.
//
//     Vulkan   render, release --rendered-->                    --processed--> acquire, present
//     CUDA                                   acquire, effects, release
//
// The CPU queues all of it and moves on. In an ordinary frame it waits only to use a slot again, on
// a third timeline that the present signals. In a window, the copy to the screen has a submit of
// its own.
#include "gpu/vulkan/names.h"
#include "paths/path.h"
#include "stages/cuda_stage.h"
#include "stages/vulkan_frame.h"

// The same images, as each party names them.
struct slot {
    baton_resource shared[MAX_SLOT_IMAGES + 1]; // With no gaps, and after them any geometry.
    uint32_t shared_count;
    struct gpu_image vulkan[MAX_SLOT_IMAGES];
    struct plan_handles cuda[MAX_SLOT_IMAGES];
};

struct vulkan_path {
    struct path base;
    struct cuda_stage cuda;
    uint32_t queue_family;
    uint32_t handoff_flags;     // None, as a rule.
    baton_semaphore *rendered;  // Vulkan signals it.
    baton_semaphore *processed; // CUDA signals it.
    uint64_t awaited;           // The latest `processed` that Vulkan was told to wait for.
    struct slot slots[MAX_SLOTS];

    baton_resource geometry;
    baton_semaphore *filled; // CUDA signals it.
    struct shape_versions copied;
};

// The frame ---------------------------------------------------------------------------------------

static baton_handoff handoff(const struct vulkan_path *path, baton_semaphore *semaphore,
                             const struct frame *frame)
{
    return (baton_handoff){
        .resources = path->slots[frame->slot].shared,
        .resource_count = path->slots[frame->slot].shared_count,
        .flags = path->handoff_flags,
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
    CUstream stream = path->cuda.stream;
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo signal;

    // Vulkan renders. The first barrier releases the images, and the first submit signals
    // `rendered`.
    TRY(vulkan_frame_render(base->vulkan, frame, slot->vulkan, &commands));
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(vulkan_frame_submit_render(base->vulkan, frame, NULL, &signal));

    // CUDA waits for `rendered`, works, and signals `processed`. Your kernels go in the middle.
    TRY(BATON(baton_cuda_acquire(&to_cuda, stream)));
    TRY(cuda_stage_run(&path->cuda, frame, slot->cuda));
    return BATON(baton_cuda_release(&to_vulkan, stream));
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_vulkan = handoff(path, path->processed, frame);
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo wait;

    // The second submit waits for `processed`. The second barrier acquires the images to present.
    TRY(cuda_stage_await_users_code(&path->cuda, frame));
    path->awaited = to_vulkan.value;
    TRY(vulkan_frame_begin_present(base->vulkan, frame, &commands));
    TRY(BATON(baton_vulkan_acquire(&to_vulkan, commands, path->queue_family, &wait)));
    return vulkan_frame_submit_present(base->vulkan, frame, &slot->vulkan[OUTPUT], &wait);
}

// The frame with --graph --------------------------------------------------------------------------

// CUDA's three steps are one launch, of which the library sees nothing.
static enum status make_frame_as_graph(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_cuda = handoff(path, path->rendered, frame);
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo signal;

    TRY(vulkan_frame_render(base->vulkan, frame, slot->vulkan, &commands));
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(vulkan_frame_submit_render(base->vulkan, frame, NULL, &signal));
    return cuda_stage_run(&path->cuda, frame, slot->cuda);
}

// The frame with the user's geometry --------------------------------------------------------------

// CUDA has the geometry's buffer between frames. CUDA lends it to Vulkan for the render, and gets
// it back in the hand-off of the images.
static enum status make_frame_with_geometry(struct path *base, const struct frame *frame)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    struct slot *slot = &path->slots[frame->slot];
    const baton_handoff to_render = {&path->geometry, 1, .semaphore = path->filled,
                                     .value = frame_value(frame)};
    baton_handoff to_cuda = handoff(path, path->rendered, frame);
    const baton_handoff to_vulkan = handoff(path, path->processed, frame);
    CUstream stream = path->cuda.stream;
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo wait, signal;
    slot->shared[to_cuda.resource_count++] = path->geometry;

    TRY(cuda_stage_copy_geometry(&path->cuda, &frame->geometry, &path->copied,
                                 path->geometry.buffer));
    TRY(BATON(baton_cuda_release(&to_render, stream)));

    TRY(vulkan_frame_begin_render(base->vulkan, frame, &commands));
    TRY(BATON(baton_vulkan_acquire(&to_render, commands, path->queue_family, &wait)));
    vulkan_frame_draw(base->vulkan, frame, slot->vulkan,
                      baton_buffer_vulkan_buffer(path->geometry.buffer));
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(cuda_poll_stream(stream)); // If a user's kernel faults first, `filled` is never signalled.
    TRY(vulkan_frame_submit_render(base->vulkan, frame, &wait, &signal));

    TRY(BATON(baton_cuda_acquire(&to_cuda, stream)));
    TRY(cuda_stage_run(&path->cuda, frame, slot->cuda));
    return BATON(baton_cuda_release(&to_vulkan, stream));
}

static enum status prepare_for_geometry(struct vulkan_path *path)
{
    const baton_buffer_params params = {path->base.settings->geometry_room,
                                        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    TRY(BATON(baton_semaphore_create(path->cuda.context, NULL, &path->filled)));
    TRY(BATON(baton_buffer_create(path->cuda.context, &params, &path->geometry.buffer)));
    baton_buffer_set_owner(path->geometry.buffer, BATON_OWNER_CUDA);
    path->base.make_frame = make_frame_with_geometry;
    path->copied = (struct shape_versions){0};
    return STATUS_OK;
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(const struct vulkan_path *path, struct slot *slot)
{
    const struct path *base = &path->base;
    const struct gpu *gpu = base->gpu;
    FOR_EACH_IMAGE (i, base->images) {
        const baton_image_params params = {
            .width = base->settings->size.width,
            .height = base->settings->size.height,
            .format = slot_image_format(i),
        };
        baton_image *image = NULL;
        TRY(BATON(baton_image_create(path->cuda.context, &params, &image)));
        // CUDA overwrites all of the output, so what Vulkan left in it does not matter.
        slot->shared[slot->shared_count++] =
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
    for (uint32_t i = 0; i < base->settings->in_flight; i++)
        TRY(create_slot(path, &path->slots[i]));
    TRY(cuda_stage_prepare(&path->cuda, base->settings, &base->plan, base->exposure));
    if (path->cuda.graphs.has_semaphores)
        base->make_frame = make_frame_as_graph;
    path->handoff_flags = path->cuda.graphs.has_semaphores ? BATON_HANDOFF_UNCHECKED : 0;
    return base->settings->geometry_room > 0 ? prepare_for_geometry(path) : STATUS_OK;
}

// After a fault CUDA never signals again, and a queue that is left waiting holds up the exit.
static enum status signal_in_cudas_place(const struct vulkan_path *path)
{
    VkDevice device = path->base.gpu->device;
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
    cuda_stage_release(&path->cuda);
    if (path->cuda.is_dead && path->awaited > 0)
        signal_in_cudas_place(path);
    gpu_drain(base->gpu);
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < MAX_SLOT_IMAGES; i++)
            vkDestroyImageView(base->gpu->device, slot->vulkan[i].view, NULL);
        for (uint32_t i = 0; i < slot->shared_count; i++)
            baton_image_destroy(&slot->shared[i].image);
        *slot = (struct slot){0};
    }
    baton_buffer_destroy(&path->geometry.buffer);
    baton_semaphore_destroy(&path->filled);
}

static enum status create_timeline(const struct vulkan_path *path, const char *name,
                                   baton_semaphore **out)
{
    TRY(BATON(baton_semaphore_create(path->cuda.context, NULL, out)));
    return GPU_NAME(path->base.gpu, SEMAPHORE, baton_semaphore_vulkan_handle(*out), name);
}

static enum status start(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const baton_context_params params = interop_params_for(base->gpu);
    path->cuda.timer =
        (struct cuda_timer_params){base->setup->timing, &base->vulkan->timer.clock.link};
    path->queue_family = base->gpu->adapter.queue_family;
    base->cuda_stage = &path->cuda;
    TRY(cuda_stage_create(&path->cuda, &params, &base->cuda));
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
    cuda_stage_destroy(&path->cuda);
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
    .finish_frame = path_finish_frame,
};
