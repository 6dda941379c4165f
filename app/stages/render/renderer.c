#include "stages/render/renderer.h"

#include <stdlib.h>

#include "gpu/vulkan/commands.h"

#include "stamp.spv.h"
#include "synthetic_load.spv.h"

enum status renderer_create(struct renderer *renderer, const struct gpu *gpu,
                            const struct picture *picture, struct renderer_extras extras)
{
    renderer->gpu = gpu;
    if (extras.stamp) {
        const struct pipeline_interface interface = {
            .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
            .binding_count = 1,
            .constant_bytes = sizeof(struct stamp_constants),
        };
        TRY(pipeline_create_compute(gpu, &interface, SPIRV(stamp_spv), &renderer->stamp));
    }
    if (extras.synthetic_load) {
        struct pipeline_interface interface = {.constant_bytes = sizeof(uint32_t)};
        while (interface.binding_count < 1 + AUX_IMAGE_COUNT)
            interface.bindings[interface.binding_count++] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        TRY(pipeline_create_compute(gpu, &interface, SPIRV(synthetic_load_spv),
                                    &renderer->synthetic_load));
    }
    if (picture) {
        renderer->picture = calloc(1, sizeof *renderer->picture);
        return renderer->picture ? picture_pass_create(renderer->picture, gpu, picture)
                                 : FAIL_NO_MEMORY();
    }
    renderer->showcase = calloc(1, sizeof *renderer->showcase);
    return renderer->showcase ? showcase_pass_create(renderer->showcase, gpu) : FAIL_NO_MEMORY();
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer->gpu)
        return;
    if (renderer->picture)
        picture_pass_destroy(renderer->picture, renderer->gpu);
    if (renderer->showcase)
        showcase_pass_destroy(renderer->showcase, renderer->gpu);
    free(renderer->picture);
    free(renderer->showcase);
    pipeline_destroy(renderer->gpu, &renderer->stamp);
    pipeline_destroy(renderer->gpu, &renderer->synthetic_load);
    *renderer = (struct renderer){0};
}

enum status renderer_resize(struct renderer *renderer, struct extent size)
{
    return renderer->showcase ? showcase_pass_resize(renderer->showcase, renderer->gpu, size)
                              : STATUS_OK;
}

static void draw_stamp(const struct renderer *renderer, VkCommandBuffer commands,
                       const struct frame *frame, VkImageView target)
{
    const struct stamp_constants constants =
        stamp_constants(frame->number, frame->size, frame->weighs_alpha);
    record_barrier(commands, USE_STORAGE, USE_STORAGE);
    pipeline_bind(&renderer->stamp, commands, &(struct binding){.view = target}, &constants);
    vkCmdDispatch(commands, 1, 1, 1);
}

static void draw_synthetic_load(const struct renderer *renderer, VkCommandBuffer commands,
                                const struct frame *frame, const struct gpu_image *targets)
{
    struct binding bindings[1 + AUX_IMAGE_COUNT] = {{.view = targets[0].view}};
    record_barrier(commands, USE_STORAGE, USE_STORAGE);
    for (int i = 1; i <= AUX_IMAGE_COUNT; i++) {
        record_transition(commands, targets[i].handle, USE_DISCARD, USE_STORAGE);
        bindings[i].view = targets[i].view;
    }
    pipeline_bind(&renderer->synthetic_load, commands, bindings, &frame->load_steps);
    pipeline_dispatch_pixels(commands, frame->size);
}

void renderer_draw(struct renderer *renderer, VkCommandBuffer commands, const struct frame *frame,
                   const struct gpu_image *target)
{
    record_transition(commands, target->handle, USE_DISCARD, USE_STORAGE);
    if (renderer->picture)
        picture_pass_draw(renderer->picture, commands, frame, target->view);
    else
        showcase_pass_draw(renderer->showcase, commands, frame, target->view);
    if (renderer->stamp.handle)
        draw_stamp(renderer, commands, frame, target->view);
    if (frame->load_steps > 0)
        draw_synthetic_load(renderer, commands, frame, target);
}
