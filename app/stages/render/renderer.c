#include "stages/render/renderer.h"

#include <stdlib.h>

enum status source_load(struct source *source, struct shader_code code, uint32_t constant_bytes)
{
    const struct pipeline_interface interface = {{BINDS_IMAGE}, 1, constant_bytes};
    return shader_create(source->gpu, code, interface, NULL, source->shaders);
}

void source_dispatch(const struct source *source, struct render_target target,
                     const void *constants, struct extent size)
{
    const struct resource input = target_image(target, INPUT);
    record_barrier(target.commands, USE_STORAGE, USE_STORAGE);
    shader_dispatch(source->shaders, target.commands, &input, constants, size);
}

static enum status add(struct renderer *renderer, const struct source_type *type,
                       struct source base)
{
    struct source *source = calloc(1, type->struct_size);
    if (!source)
        return FAIL_NO_MEMORY();
    base.type = type;
    *source = base;
    renderer->sources[renderer->source_count++] = source;
    return type->start ? type->start(source) : STATUS_OK;
}

enum status renderer_create(struct renderer *renderer, const struct gpu *gpu,
                            const struct settings *settings, bool stamps)
{
    const struct source base = {.gpu = gpu, .settings = settings};
    const struct source_type *scene =
        settings->geometry_room > 0 ? &geometry_source : &showcase_source;
    TRY(add(renderer, settings->picture ? &picture_source : scene, base));
    if (settings->picture)
        TRY(add(renderer, &open_sky_source, base));
    if (stamps)
        TRY(add(renderer, &stamp_source, base));
    if (settings->render_load_steps > 0)
        TRY(add(renderer, &synthetic_load_source, base));
    return STATUS_OK;
}

void renderer_destroy(struct renderer *renderer)
{
    while (renderer->source_count > 0) {
        struct source *source = renderer->sources[--renderer->source_count];
        if (source->vertex_array)
            glDeleteVertexArrays(1, &source->vertex_array);
        for (size_t i = 0; i < COUNT_OF(source->shaders); i++)
            shader_destroy(source->gpu, &source->shaders[i]);
        for (size_t i = 0; i < COUNT_OF(source->resources); i++)
            resource_destroy(source->gpu, &source->resources[i]);
        free(source);
    }
}

bool renderer_suits_both(const struct settings *a, const struct settings *b)
{
    return a->picture_number == b->picture_number && a->geometry_room == b->geometry_room &&
           (a->geometry_room == 0 || a->path == b->path) &&
           (a->render_load_steps > 0) == (b->render_load_steps > 0);
}

enum status renderer_resize(struct renderer *renderer, struct extent size)
{
    for (int i = 0; i < renderer->source_count; i++) {
        if (renderer->sources[i]->type->resize)
            TRY(renderer->sources[i]->type->resize(renderer->sources[i], size));
    }
    return STATUS_OK;
}

void renderer_draw(const struct renderer *renderer, const struct frame *frame,
                   struct render_target target)
{
    for (int i = 0; i < renderer->source_count; i++)
        renderer->sources[i]->type->draw(renderer->sources[i], frame, target);
}
