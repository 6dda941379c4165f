// --verify: writes the frame's stamp over what the scene drew.
#include "stages/render/renderer.h"

#include "stamp.shader.h"

_Static_assert(STAMP_COUNT == 5, "as shaders/stamp.comp has it");

// As shaders/stamp.comp takes it.
struct constants {
    struct {
        _Alignas(16) struct stamp_position position;
    } pixels[STAMP_COUNT];
    uint32_t value, keeps_weight;
};

static enum status start(struct source *source)
{
    return source_load(source, SHADER_CODE(stamp), sizeof(struct constants));
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    struct constants constants = {.value = stamp_of(frame->number),
                                  .keeps_weight = effects_weigh_alpha(&source->settings->effects)};
    for (int i = 0; i < STAMP_COUNT; i++)
        constants.pixels[i].position = stamp_position(frame->size, i);
    source_dispatch(source, target, &constants, (struct extent){1, 1});
}

const struct source_type stamp_source = {sizeof(struct source), start, .draw = draw};
