#include "stages/graphics.h"

#include <stdlib.h>

enum status graphics_open(struct graphics base, struct graphics **out)
{
    *out = calloc(1, base.type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = base;
    const enum status status = base.type->start(*out);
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
        graphics->scene.size = (struct extent){0}; // Until the renderer has it.
        if (!has_scene)
            TRY(replace_renderer(graphics));
    }
    TRY(graphics->type->resize(graphics));
    if (draws) {
        TRY(renderer_resize(&graphics->renderer, now->size));
        graphics->scene.size = now->size;
    }
    graphics->is_prepared = true;
    return STATUS_OK;
}
