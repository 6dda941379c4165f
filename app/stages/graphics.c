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
    const struct settings then = graphics->prepared_for;
    const struct settings *now = graphics->settings;
    const bool has_scene = graphics->renderer.source_count > 0 && renderer_suits_both(&then, now);
    if (graphics->is_prepared && has_scene && extent_equal(then.size, now->size) &&
        then.vsync == now->vsync)
        return STATUS_OK;

    graphics->is_prepared = false;
    graphics->prepared_for = *now;
    if (!has_scene)
        TRY(replace_renderer(graphics));
    TRY(graphics->type->resize(graphics));
    TRY(renderer_resize(&graphics->renderer, now->size));
    graphics->is_prepared = true;
    return STATUS_OK;
}
