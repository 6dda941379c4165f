// The cpu path: Vulkan renders, the frame is read back, the effects' C reference runs on it, and
// the result is uploaded again. It needs no CUDA.
#include <string.h>

#include "base/clock.h"
#include "gpu/memory/block.h"
#include "paths/path.h"
#include "reference/reference.h"
#include "stages/vulkan_frame.h"

struct slot {
    struct gpu_buffer processed, light;
    struct gpu_image output;
    struct interval post;
    double pass_us;
};

struct cpu_path {
    struct path base;
    VkSemaphore rendered;
    struct reference *reference;
    // make_frame has finished with `inputs` and `downloaded` when it returns, so slots share them.
    struct gpu_image inputs[MAX_SLOT_IMAGES];
    struct gpu_buffer downloaded[MAX_SLOT_IMAGES];
    struct pass_call pass; // Its rows are copies, since they may have to outlast the path.
    struct slot slots[MAX_SLOTS];
};

// The frame ---------------------------------------------------------------------------------------

static enum status run_pass(struct cpu_path *path, const struct frame *frame)
{
    const double started_at = clock_us();
    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images))
        memcpy(path->pass.rows[i]->address, path->downloaded[i].mapped, path->pass.rows[i]->bytes);
    path->pass.frame = frame;
    TRY(frame->pass.run(frame->pass.context, &path->pass));
    path->slots[frame->slot].pass_us = clock_us() - started_at;
    return STATUS_OK;
}

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct cpu_path *path = (struct cpu_path *)base;
    struct slot *slot = &path->slots[frame->slot];
    const VkSemaphoreSubmitInfo signal = semaphore_at(path->rendered, frame_value(frame));
    VkCommandBuffer commands;

    TRY(vulkan_frame_render(base->vulkan, frame, path->inputs, &commands));
    FOR_EACH_IMAGE (i, INPUTS_OF(frame->images)) {
        record_transition(commands, path->inputs[i].handle, USE_STORAGE, USE_COPY_SOURCE);
        record_download(commands, path->inputs[i].handle, path->downloaded[i].handle, frame->size);
    }
    TRY(vulkan_frame_submit_render(base->vulkan, frame, NULL, &signal));
    TRY(gpu_wait(base->gpu, signal.semaphore, signal.value));
    if (frame->pass.run)
        TRY(run_pass(path, frame));

    const struct reference_frame work = {
        .input = frame->pass.run ? path->pass.rows[INPUT]->address : path->downloaded[INPUT].mapped,
        .output = slot->processed.mapped,
        .exposure = base->exposure,
        .values = frame->values,
        .light = slot->light.mapped,
    };
    slot->post.start = clock_us();
    reference_run(path->reference, &work);
    slot->post.end = clock_us();
    return STATUS_OK;
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct cpu_path *path = (struct cpu_path *)base;
    const struct slot *slot = &path->slots[frame->slot];
    VkCommandBuffer commands;

    TRY(vulkan_frame_begin_present(base->vulkan, frame, &commands));
    record_upload(commands, slot->processed.handle, slot->output.handle, frame->size, USE_STORAGE);
    if (frame->is_kept && slot->light.handle)
        record_upload(commands, slot->light.handle, path->inputs[INPUT].handle, frame->size,
                      USE_STORAGE);
    return vulkan_frame_submit_present(base->vulkan, frame, &slot->output, NULL);
}

static enum status finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    TRY(vulkan_frame_finish(base->vulkan, frame, result));
    const struct slot *slot = &((struct cpu_path *)base)->slots[frame->slot];
    result->times.pass = frame->pass.run ? slot->pass_us : NAN;
    result->timeline.post = slot->post;
    result->times.post = result->timeline.post.end - result->timeline.post.start;
    return STATUS_OK;
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status prepare(struct path *base)
{
    struct cpu_path *path = (struct cpu_path *)base;
    const struct gpu *gpu = base->gpu;
    const struct extent size = base->settings->size;
    path->pass.device = ON_HOST;
    FOR_EACH_IMAGE (i, INPUTS_OF(base->images)) {
        const size_t bytes = extent_pixels(size) * plan_texel_bytes((int)i);
        TRY(gpu_frame_image_create(gpu, size, i, &path->inputs[i]));
        TRY(gpu_host_buffer_create(gpu, bytes, &path->downloaded[i]));
        if (pass_exists(&base->settings->pass))
            TRY(block_create(ON_HOST, bytes, &path->pass.rows[i]));
    }
    for (uint32_t i = 0; i < base->settings->in_flight; i++) {
        struct slot *slot = &path->slots[i];
        TRY(gpu_host_buffer_create(gpu, extent_pixels(size) * DISPLAY_PIXEL_BYTES,
                                   &slot->processed));
        TRY(gpu_frame_image_create(gpu, size, OUTPUT, &slot->output));
        if (base->settings->effects.keeps_light)
            TRY(gpu_host_buffer_create(gpu, extent_pixels(size) * LINEAR_PIXEL_BYTES,
                                       &slot->light));
    }
    path->reference = reference_create(&base->settings->effects, (int)size.width, (int)size.height);
    return path->reference ? STATUS_OK : FAIL_NO_MEMORY();
}

static void release(struct path *base)
{
    struct cpu_path *path = (struct cpu_path *)base;
    const struct gpu *gpu = base->gpu;
    gpu_drain(gpu);
    for (int i = 0; i < MAX_SLOTS; i++) {
        gpu_buffer_destroy(gpu, &path->slots[i].processed);
        gpu_buffer_destroy(gpu, &path->slots[i].light);
        gpu_image_destroy(gpu, &path->slots[i].output);
    }
    for (int i = 0; i < MAX_SLOT_IMAGES; i++) {
        block_drop(&path->pass.rows[i]);
        gpu_buffer_destroy(gpu, &path->downloaded[i]);
        gpu_image_destroy(gpu, &path->inputs[i]);
    }
    reference_destroy(&path->reference);
}

static enum status start(struct path *base)
{
    struct cpu_path *path = (struct cpu_path *)base;
    return gpu_create_semaphore(base->gpu, VK_SEMAPHORE_TYPE_TIMELINE, &path->rendered);
}

static void stop(struct path *base)
{
    struct cpu_path *path = (struct cpu_path *)base;
    vkDestroySemaphore(base->gpu->device, path->rendered, NULL);
}

const struct path_type cpu_path = {
    .struct_size = sizeof(struct cpu_path),
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = finish_frame,
};
