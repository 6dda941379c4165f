// The benchmark's floor for a whole frame: no CUDA at all, and a Vulkan compute shader in the place
// of the effects. It can only do what --plain does.
#include "paths/path.h"
#include "stages/present/copier.h"
#include "stages/vulkan_frame.h"

#include "plain.shader.h"

struct shader_path {
    struct path base;
    struct shader plain;
    struct gpu_image slots[MAX_SLOTS][INPUT + 1];
};

static enum status make_frame(struct path *base, const struct frame *frame)
{
    const struct shader_path *path = (struct shader_path *)base;
    const struct gpu_image *images = path->slots[frame->slot];
    VkCommandBuffer commands;

    TRY(vulkan_frame_render(base->vulkan, frame, images, &commands));
    record_barrier(commands, USE_STORAGE, USE_STORAGE);
    copier_record(&path->plain, commands, (struct resource){.image = images[INPUT]},
                  (struct resource){.image = images[OUTPUT]}, frame->size);
    record_barrier(commands, USE_STORAGE, USE_STORAGE);
    return vulkan_frame_end_effects(base->vulkan, frame);
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    const struct gpu_image *output = &((struct shader_path *)base)->slots[frame->slot][OUTPUT];
    VkCommandBuffer commands;

    TRY(vulkan_frame_begin_present(base->vulkan, frame, &commands));
    return vulkan_frame_submit_present(base->vulkan, frame, output, NULL);
}

static enum status prepare(struct path *base)
{
    struct shader_path *path = (struct shader_path *)base;
    for (uint32_t slot = 0; slot < base->settings->in_flight; slot++) {
        for (uint32_t i = OUTPUT; i <= INPUT; i++)
            TRY(gpu_frame_image_create(base->gpu, base->settings->size, i, &path->slots[slot][i]));
    }
    return STATUS_OK;
}

static void release(struct path *base)
{
    struct shader_path *path = (struct shader_path *)base;
    gpu_drain(base->gpu);
    for (int slot = 0; slot < MAX_SLOTS; slot++) {
        for (int i = OUTPUT; i <= INPUT; i++)
            gpu_image_destroy(base->gpu, &path->slots[slot][i]);
    }
}

static enum status start(struct path *base)
{
    return copier_create(base->gpu, SHADER_CODE(plain), &((struct shader_path *)base)->plain);
}

static void stop(struct path *base)
{
    shader_destroy(base->gpu, &((struct shader_path *)base)->plain);
}

const struct path_type shader_path = {
    .struct_size = sizeof(struct shader_path),
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = path_finish_frame,
};
