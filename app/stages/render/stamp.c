// --verify: writes the frame's stamp over what the scene drew.
#include "gpu/vulkan/commands.h"
#include "stages/render/renderer.h"

#include "stamp.glsl.h"
#include "stamp.spv.h"

_Static_assert(STAMP_COUNT == 5, "as shaders/stamp.comp has it");

// As that shader takes it.
struct constants {
    struct {
        _Alignas(16) struct stamp_position position;
    } pixels[STAMP_COUNT];
    uint32_t value, keeps_weight;
};

static enum status start(struct source *source)
{
    const struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
        .binding_count = 1,
        .constant_bytes = sizeof(struct constants),
    };
    return source->gpu ? pipeline_create_compute(source->gpu, &interface, SPIRV(stamp_spv),
                                                 &source->pipeline)
                       : gl_program_create_compute(&source->program, GLSL(stamp_glsl),
                                                   sizeof(struct constants));
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    struct constants constants = {.value = stamp_of(frame->number),
                                  .keeps_weight = effects_weigh_alpha(&source->settings->effects)};
    for (int i = 0; i < STAMP_COUNT; i++)
        constants.pixels[i].position = stamp_position(frame->size, i);

    if (source->gpu) {
        const struct binding input = {.view = target.vulkan[INPUT].view};
        record_barrier(target.commands, USE_STORAGE, USE_STORAGE);
        pipeline_bind(&source->pipeline, target.commands, &input, &constants);
        vkCmdDispatch(target.commands, 1, 1, 1);
    } else {
        gl_image_bind(&target.gl[INPUT], 0, GL_READ_WRITE);
        gl_program_bind(&source->program, &constants);
        gl_dispatch_pixels((struct extent){1, 1});
    }
}

const struct source_type stamp_source = {sizeof(struct source), start, .draw = draw};
