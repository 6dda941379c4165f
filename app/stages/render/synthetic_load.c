// The render's share of the benchmark's heavy frame. It also fills the auxiliary images.
#include "gpu/vulkan/commands.h"
#include "stages/render/renderer.h"

#include "synthetic_load.glsl.h"
#include "synthetic_load.spv.h"

static enum status start(struct source *source)
{
    if (!source->gpu)
        return gl_program_create_compute(&source->program, GLSL(synthetic_load_glsl),
                                         sizeof(uint32_t));
    struct pipeline_interface interface = {.constant_bytes = sizeof(uint32_t)};
    while (interface.binding_count < 1 + AUX_IMAGE_COUNT)
        interface.bindings[interface.binding_count++] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return pipeline_create_compute(source->gpu, &interface, SPIRV(synthetic_load_spv),
                                   &source->pipeline);
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    const uint32_t *steps = &source->settings->render_load_steps;
    if (source->gpu) {
        struct binding bindings[1 + AUX_IMAGE_COUNT] = {{.view = target.vulkan->view}};
        record_barrier(target.commands, USE_STORAGE, USE_STORAGE);
        for (int i = 1; i <= AUX_IMAGE_COUNT; i++) {
            record_transition(target.commands, target.vulkan[i].handle, USE_DISCARD, USE_STORAGE);
            bindings[i].view = target.vulkan[i].view;
        }
        pipeline_bind(&source->pipeline, target.commands, bindings, steps);
        pipeline_dispatch_pixels(target.commands, frame->size);
    } else {
        for (GLuint i = 0; i <= AUX_IMAGE_COUNT; i++)
            gl_image_bind(&target.gl[i], i, i == 0 ? GL_READ_ONLY : GL_WRITE_ONLY);
        gl_program_bind(&source->program, steps);
        gl_dispatch_pixels(frame->size);
    }
}

const struct source_type synthetic_load_source = {sizeof(struct source), start, .draw = draw};
