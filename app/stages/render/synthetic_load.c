// The render's share of the benchmark's heavy frame.
#include "stages/render/renderer.h"

#include "synthetic_load.glsl.h"
#include "synthetic_load.spv.h"

static enum status start(struct source *source)
{
    return source_load(source, SPIRV(synthetic_load_spv), GLSL(synthetic_load_glsl),
                       sizeof(uint32_t), false);
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    source_dispatch(source, target, &source->settings->render_load_steps, frame->size,
                    (struct binding){0});
}

const struct source_type synthetic_load_source = {sizeof(struct source), start, .draw = draw};
