// The render's share of the benchmark's heavy frame.
#include "gpu/vulkan/commands.h"
#include "stages/render/renderer.h"

#include "synthetic_load.glsl.h"
#include "synthetic_load.spv.h"

static enum status start(struct source *source)
{
    const struct pipeline_interface interface = {
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}, 1, sizeof(uint32_t)};
    return source->gpu ? pipeline_create_compute(source->gpu, &interface, SPIRV(synthetic_load_spv),
                                                 &source->pipeline)
                       : gl_program_create_compute(&source->program, GLSL(synthetic_load_glsl),
                                                   sizeof(uint32_t));
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    const uint32_t *steps = &source->settings->render_load_steps;
    if (source->gpu) {
        const struct binding input = {.view = target.vulkan[INPUT].view};
        record_barrier(target.commands, USE_STORAGE, USE_STORAGE);
        pipeline_bind(&source->pipeline, target.commands, &input, steps);
        pipeline_dispatch_pixels(target.commands, frame->size);
    } else {
        gl_image_bind(&target.gl[INPUT], 0, GL_WRITE_ONLY);
        gl_program_bind(&source->program, steps);
        gl_dispatch_pixels(frame->size);
    }
}

const struct source_type synthetic_load_source = {sizeof(struct source), start, .draw = draw};
