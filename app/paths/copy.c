// The copy path: frames go through pinned host memory, so Vulkan and CUDA may be on any two
// devices.
//
//     Vulkan   render, download                               upload, present
//     CUDA                       copy in, effects, copy out
//
// The APIs share no semaphore, so the CPU waits at each change. To keep both busy, a frame is shown
// one submission late: Vulkan renders the next while CUDA has this one. CUDA's three steps have a
// stream each, so one frame's copies also overlap another's.
#include "gpu/cuda/pinned_buffer.h"
#include "paths/path.h"
#include "stages/cuda_stage.h"
#include "stages/vulkan_frame.h"

// Each image is in three places.
struct slot {
    struct gpu_image vulkan[MAX_SLOT_IMAGES];
    struct pinned_buffer host[MAX_SLOT_IMAGES];
    struct scratch cuda[MAX_SLOT_IMAGES];
    struct plan_handles handles[MAX_SLOT_IMAGES];
    CUevent progress; // Recorded again after each of CUDA's steps.
};

struct copy_path {
    struct path base;
    VkSemaphore rendered;
    struct cuda_stage cuda;
    CUstream inbound, outbound;
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

// The output comes back from CUDA, and with it the input if that is to be saved.
static uint32_t last_to_return(const struct path *base, const struct frame *frame)
{
    return frame->is_kept && base->settings->effects.keeps_light ? INPUT : OUTPUT;
}

// A wait refers to the event as it was when the wait was queued, so one event serves every step.
static enum status hand_on(const struct slot *slot, CUstream from, CUstream to)
{
    TRY(CU(cuEventRecord, slot->progress, from));
    return CU(cuStreamWaitEvent, to, slot->progress, 0);
}

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct copy_path *path = (struct copy_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    const VkSemaphoreSubmitInfo signal = semaphore_at(path->rendered, frame_value(frame));
    VkCommandBuffer commands;

    // Vulkan renders and downloads, and the CPU waits for that.
    TRY(vulkan_frame_render(base->vulkan, frame, slot->vulkan, &commands));
    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        record_transition(commands, slot->vulkan[i].handle, USE_STORAGE, USE_COPY_SOURCE);
        record_download(commands, slot->vulkan[i].handle, slot->host[i].vulkan.handle, frame->size);
    }
    TRY(vulkan_frame_submit_render(base->vulkan, frame, NULL, &signal));
    TRY(gpu_wait(base->gpu, signal.semaphore, signal.value));

    // CUDA copies in, works, and copies out. Your kernels go in the middle.
    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        pinned_buffer_pass_to_cuda(&slot->host[i]);
        TRY(scratch_upload(&slot->cuda[i], slot->host[i].cuda, path->inbound));
    }
    TRY(hand_on(slot, path->inbound, path->cuda.stream));
    TRY(cuda_stage_run(&path->cuda, frame, slot->handles));
    TRY(hand_on(slot, path->cuda.stream, path->outbound));
    for (uint32_t i = OUTPUT; i <= last_to_return(base, frame); i++)
        TRY(scratch_download(&slot->cuda[i], slot->host[i].cuda, path->outbound));
    return CU(cuEventRecord, slot->progress, path->outbound);
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct slot *slot = &((struct copy_path *)base)->slots[frame->slot];
    VkCommandBuffer commands;

    // The CPU waits for CUDA, and Vulkan uploads and presents.
    TRY(CU(cuEventSynchronize, slot->progress));
    TRY(vulkan_frame_begin_present(base->vulkan, frame, &commands));
    for (uint32_t i = OUTPUT; i <= last_to_return(base, frame); i++) {
        pinned_buffer_pass_to_vulkan(&slot->host[i]);
        record_upload(commands, slot->host[i].vulkan.handle, slot->vulkan[i].handle, frame->size,
                      USE_STORAGE);
    }
    return vulkan_frame_submit_present(base->vulkan, frame, &slot->vulkan[OUTPUT], NULL);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status create_slot(const struct path *base, struct slot *slot)
{
    const struct gpu *gpu = base->gpu;
    FOR_EACH_IMAGE (i, base->images) {
        TRY(gpu_frame_image_create(gpu, base->settings->size, i, &slot->vulkan[i]));
        TRY(scratch_create_image(&slot->cuda[i], base->settings->size, i));
        TRY(pinned_buffer_create(&slot->host[i], gpu,
                                 slot->cuda[i].row_bytes * slot->cuda[i].rows));
        slot->handles[i] = slot->cuda[i].handles;
    }
    return STATUS_OK;
}

static void destroy_slot(const struct gpu *gpu, struct slot *slot)
{
    for (int i = 0; i < MAX_SLOT_IMAGES; i++) {
        pinned_buffer_destroy(&slot->host[i], gpu);
        scratch_destroy(&slot->cuda[i]);
        gpu_image_destroy(gpu, &slot->vulkan[i]);
    }
}

static enum status prepare(struct path *base)
{
    struct copy_path *path = (struct copy_path *)base;
    TRY(cuda_stage_prepare(&path->cuda, base->settings, &base->plan, base->exposure));
    for (uint32_t i = 0; i < base->settings->in_flight; i++)
        TRY(create_slot(base, &path->slots[i]));
    return STATUS_OK;
}

static void release(struct path *base)
{
    struct copy_path *path = (struct copy_path *)base;
    cuda_stage_release(&path->cuda);
    if (path->outbound) {
        CU(cuStreamSynchronize, path->inbound);
        CU(cuStreamSynchronize, path->outbound);
    }
    gpu_drain(base->gpu);
    for (int i = 0; i < MAX_SLOTS; i++)
        destroy_slot(base->gpu, &path->slots[i]);
}

static enum status start(struct path *base)
{
    struct copy_path *path = (struct copy_path *)base;
    const uint8_t *uuid = base->gpu->adapter.ids.deviceUUID;
    const baton_context_params params = {.cuda_device =
                                             cuda_index_nearest(uuid, base->setup->device)};
    path->cuda.timer = (struct cuda_timer_params){
        .timing = base->setup->timing,
        .graphics_link = cuda_index_of(uuid) >= 0 ? &base->vulkan->timer.clock.link : NULL,
    };
    base->cuda_stage = &path->cuda;
    TRY(cuda_stage_create(&path->cuda, &params, &base->cuda));

    TRY(CU(cuStreamCreate, &path->inbound, CU_STREAM_NON_BLOCKING));
    TRY(CU(cuStreamCreate, &path->outbound, CU_STREAM_NON_BLOCKING));
    for (int i = 0; i < MAX_SLOTS; i++)
        TRY(CU(cuEventCreate, &path->slots[i].progress, CU_EVENT_DISABLE_TIMING));
    return gpu_create_semaphore(base->gpu, VK_SEMAPHORE_TYPE_TIMELINE, &path->rendered);
}

static void stop(struct path *base)
{
    struct copy_path *path = (struct copy_path *)base;
    vkDestroySemaphore(base->gpu->device, path->rendered, NULL);
    for (int i = 0; i < MAX_SLOTS; i++)
        cuda_destroy_event(path->slots[i].progress);
    cuda_destroy_stream(path->inbound);
    cuda_destroy_stream(path->outbound);
    cuda_stage_destroy(&path->cuda);
}

const struct path_type copy_path = {
    .struct_size = sizeof(struct copy_path),
    .has_kernels = true,
    .has_stream = true,
    .least_lag = 1,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = path_finish_frame,
};
