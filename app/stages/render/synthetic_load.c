// The render's share of the benchmark's heavy frame.
#include "stages/render/renderer.h"

#include "synthetic_load.shader.h"

static enum status start(struct source *source)
{
    return source_load(source, SHADER_CODE(synthetic_load), sizeof(uint32_t));
}

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    source_dispatch(source, target, &source->settings->render_load_steps, frame->size);
}

const struct source_type synthetic_load_source = {sizeof(struct source), start, .draw = draw};
