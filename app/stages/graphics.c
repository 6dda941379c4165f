#include "stages/graphics.h"

#include <stdlib.h>

#include "base/clock.h"
#include "stages/present/copier.h"

#include "copy.shader.h"

static enum status start(struct graphics *graphics)
{
    TRY(graphics->type->start(graphics));
    TRY(copier_create(graphics->gpu, SHADER_CODE(copy), &graphics->copier));
    return graphics->window ? overlay_pass_create(&graphics->overlay, graphics->gpu) : STATUS_OK;
}

enum status graphics_open(struct graphics base, struct graphics **out)
{
    *out = calloc(1, base.type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = base;
    const enum status status = start(*out);
    if (status != STATUS_OK)
        graphics_close(out);
    return status;
}

void graphics_close(struct graphics **graphics)
{
    if (!*graphics)
        return;
    (*graphics)->type->stop(*graphics);
    free(*graphics);
    *graphics = NULL;
}

void graphics_release(struct graphics *graphics)
{
    renderer_destroy(&graphics->renderer);
    overlay_pass_destroy(&graphics->overlay, graphics->gpu);
    resource_destroy(graphics->gpu, &graphics->screen);
    shader_destroy(graphics->gpu, &graphics->copier);
}

void graphics_keep(const struct graphics *graphics, VkCommandBuffer commands,
                   const struct frame *frame, struct resource image)
{
    copier_record(&graphics->copier, commands, image, graphics->screen, frame->size);
}

enum status graphics_add_hud(struct graphics *graphics, VkCommandBuffer commands,
                             const struct frame *frame, struct resource image)
{
    if (frame->is_kept) {
        graphics_keep(graphics, commands, frame, image);
        record_barrier(commands, USE_STORAGE, USE_STORAGE);
    }
    const double started_at = clock_us();
    if (frame->overlay)
        TRY(overlay_pass_draw(&graphics->overlay, graphics->gpu, commands, frame, image));
    graphics->overlay_cpu_us[frame->slot] = clock_us() - started_at;
    return STATUS_OK;
}

static enum status replace_renderer(struct graphics *graphics)
{
    renderer_destroy(&graphics->renderer);
    const enum status status = renderer_create(&graphics->renderer, graphics->gpu,
                                               graphics->settings, graphics->setup->verify);
    if (status != STATUS_OK)
        renderer_destroy(&graphics->renderer);
    return status;
}

enum status graphics_prepare(struct graphics *graphics)
{
    const struct settings *now = graphics->settings;
    const bool draws = now->source == SOURCE_SCENE;
    const bool has_scene =
        graphics->renderer.source_count > 0 && renderer_suits_both(&graphics->scene, now);
    if (graphics->is_prepared && extent_equal(graphics->screen_size, now->size) &&
        graphics->screen_has_vsync == now->vsync &&
        (!draws || (has_scene && extent_equal(graphics->scene.size, now->size))))
        return STATUS_OK;

    graphics->is_prepared = false;
    graphics->screen_size = now->size;
    graphics->screen_has_vsync = now->vsync;
    if (draws) {
        graphics->scene = *now;
        graphics->scene.size = (struct extent){0}; // Until renderer_resize has succeeded.
        if (!has_scene)
            TRY(replace_renderer(graphics));
    }
    const struct gpu_image_params screen = {"screen", now->size, FORMAT_DISPLAY,
                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    TRY(resource_create_image(graphics->gpu, screen, &graphics->screen));
    if (graphics->type->resize)
        TRY(graphics->type->resize(graphics));
    if (draws) {
        TRY(renderer_resize(&graphics->renderer, now->size));
        graphics->scene.size = now->size;
    }
    graphics->is_prepared = true;
    return STATUS_OK;
}
