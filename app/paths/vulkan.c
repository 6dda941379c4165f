// The vulkan path: Vulkan and CUDA work on the same images, and take turns through two timelines.
//
//     Vulkan   render, release --rendered-->                    --processed--> acquire, present
//     CUDA                                   acquire, effects, release
//
// The CPU queues all of it and moves on. It waits only to use a slot again.
#include "cuda/effect_runner.h"
#include "paths/path.h"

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
    baton_context *context;
    uint32_t queue_family;
    baton_semaphore *rendered;  // Vulkan signals it.
    baton_semaphore *processed; // CUDA signals it.
    CUstream stream;
    struct effect_runner effects;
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
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo signal;

    // Vulkan renders, releases both images, and signals `rendered`.
    TRY(frame_queue_begin_render(base->setup.queue, frame, &commands));
    renderer_draw(base->setup.renderer, commands, frame, &slot->vulkan[INPUT]);
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, path->queue_family, &signal)));
    TRY(frame_queue_submit_render(base->setup.queue, frame, &signal));

    // CUDA waits for `rendered`, works, and signals `processed`. Your kernels go in the middle.
    TRY(BATON(baton_cuda_acquire(&to_cuda, path->stream)));
    TRY(effect_runner_run(&path->effects, frame, slot->cuda[INPUT], slot->cuda[OUTPUT],
                          path->stream));
    return BATON(baton_cuda_release(&to_vulkan, path->stream));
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
    const struct vulkan_path *path = (struct vulkan_path *)base;
    const enum status status = frame_queue_finish(base->setup.queue, frame, result);
    if (status == STATUS_OK)
        return effect_runner_time(&path->effects, frame, &result->times.post);

    // To Vulkan, a kernel that faulted is only a signal that never came.
    const CUresult stream_state = cuda.cuStreamQuery(path->stream);
    if (stream_state == CUDA_SUCCESS || stream_state == CUDA_ERROR_NOT_READY)
        return status;
    failure_forget(); // The timeout was only the symptom.
    return cuda_check("a kernel", stream_state);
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
        TRY(BATON(baton_image_create(path->context, &params, &image)));
        // CUDA overwrites all of the output, so what Vulkan left in it does not matter.
        slot->shared[i] =
            (baton_resource){.image = image, .flags = i == OUTPUT ? BATON_RESOURCE_DISCARD : 0};
        slot->cuda[i].texture = baton_image_cuda_texture(image);
        slot->cuda[i].surface = baton_image_cuda_surface(image);
        slot->vulkan[i].handle = baton_image_vulkan_image(image);
        TRY(gpu_create_view(path->base.setup.gpu, slot->vulkan[i].handle, formats[i],
                            &slot->vulkan[i].view));
    }
    return STATUS_OK;
}

static void destroy_slots(struct vulkan_path *path)
{
    for (struct slot *slot = path->slots; slot < path->slots + MAX_SLOTS; slot++) {
        for (int i = 0; i < IMAGES_PER_SLOT; i++) {
            vkDestroyImageView(path->base.setup.gpu->device, slot->vulkan[i].view, NULL);
            baton_image_destroy(&slot->shared[i].image);
        }
        *slot = (struct slot){0};
    }
}

// The timelines stay, so their values keep rising.
static enum status resize(struct path *base, struct extent size)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    destroy_slots(path);
    for (uint32_t i = 0; i < base->setup.slot_count; i++)
        TRY(create_slot(path, size, &path->slots[i]));
    return effect_runner_plan(&path->effects, base->setup.effects, size, path->stream);
}

static enum status start(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    const struct gpu *gpu = base->setup.gpu;
    const baton_context_params params = {
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = gpu->instance.handle,
        .physical_device = gpu->adapter.handle,
        .device = gpu->device,
    };
    path->queue_family = gpu->adapter.queue_family;
    TRY(BATON(baton_context_create(&params, &path->context)));
    TRY(BATON(baton_semaphore_create(path->context, NULL, &path->rendered)));
    TRY(BATON(baton_semaphore_create(path->context, NULL, &path->processed)));

    TRY(cuda_load());
    TRY(CU(cuDriverGetVersion, &base->cuda_driver_version));
    TRY(CU(cuCtxSetCurrent, baton_context_cuda_context(path->context)));
    TRY(CU(cuStreamCreate, &path->stream, CU_STREAM_NON_BLOCKING));
    return effect_runner_create(&path->effects, base->setup.timed, path->stream);
}

static void stop(struct path *base)
{
    struct vulkan_path *path = (struct vulkan_path *)base;
    if (path->stream)
        CU(cuStreamSynchronize, path->stream);
    gpu_drain(base->setup.gpu);

    effect_runner_destroy(&path->effects);
    if (path->stream) {
        CU(cuStreamDestroy, path->stream);
        CU(cuCtxSetCurrent, NULL);
    }
    destroy_slots(path);
    baton_semaphore_destroy(&path->rendered);
    baton_semaphore_destroy(&path->processed);
    baton_context_destroy(&path->context);
}

bool vulkan_path_suits(const uint8_t uuid[VK_UUID_SIZE])
{
    CUdevice device;
    return baton_cuda_find_device(uuid, &device) == BATON_OK;
}

const struct path_type vulkan_path = {
    .name = "vulkan",
    .struct_size = sizeof(struct vulkan_path),
    .start = start,
    .stop = stop,
    .resize = resize,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = finish_frame,
};
