#include "stages/render/renderer.h"

#include <stdlib.h>

#include "gpu/vulkan/commands.h"

enum status source_load(struct source *source, struct spirv spirv, struct glsl glsl,
                        uint32_t constant_bytes, bool has_picture)
{
    const struct pipeline_interface interface = {
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        1 + has_picture,
        constant_bytes};
    return source->gpu ? pipeline_create_compute(source->gpu, &interface, spirv, &source->pipeline)
                       : gl_program_create_compute(&source->program, glsl, constant_bytes);
}

// A source with no picture adds to what another drew, so it waits for that.
void source_dispatch(const struct source *source, struct render_target target,
                     const void *constants, struct extent size, struct binding picture)
{
    if (source->gpu) {
        const struct binding bindings[] = {{.view = target.vulkan[INPUT].view}, picture};
        if (!picture.view)
            record_barrier(target.commands, USE_STORAGE, USE_STORAGE);
        pipeline_bind(&source->pipeline, target.commands, bindings, constants);
        pipeline_dispatch_pixels(target.commands, size);
    } else {
        gl_image_bind(&target.gl[INPUT], 0, GL_READ_WRITE);
        gl_program_bind(&source->program, constants);
        gl_dispatch_pixels(size);
    }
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
    if (settings->picture) {
        TRY(add(renderer, &picture_source, base));
        TRY(add(renderer, &open_sky_source, base));
    } else if (settings->geometry_room > 0) {
        TRY(add(renderer, gpu ? &vulkan_geometry : &gl_geometry, base));
    } else {
        TRY(add(renderer, gpu ? &vulkan_showcase : &gl_showcase, base));
    }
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
        if (source->type->stop)
            source->type->stop(source);
        if (source->gpu)
            pipeline_destroy(source->gpu, &source->pipeline);
        else
            gl_program_destroy(&source->program);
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
