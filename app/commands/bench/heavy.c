// The heavy frame: the 3D scene and the effects, each with a synthetic load that brings it to a
// given length.
#include "commands/bench/bench.h"

#define MOST_TRIES 10
#define FRAMES_A_TRY 6
#define CLOSE_ENOUGH 0.005

// These limits stop any guess, however wrong, from keeping the GPU for long.
#define MOST_GROWTH 16
#define MOST_STEPS (1 << 24)

// A stage takes a fixed time, and a time for each step.
struct stage_load {
    uint32_t *steps;
    double wanted_us, fixed_us;
};

// The shortest of a few frames, each with the GPU to itself.
static enum status measure(struct engine *engine, struct settings settings, double *render_us,
                           double *post_us)
{
    TRY(engine_change(engine, settings, NULL));
    *render_us = *post_us = INFINITY;
    for (int i = 0; i < FRAMES_A_TRY; i++) {
        struct frame_record frame;
        TRY(engine_make_frame(engine, (struct frame_request){0}));
        TRY(engine_finish(engine, &frame));
        *render_us = fmin(*render_us, frame.times.render);
        *post_us = fmin(*post_us, frame.times.post);
    }
    return STATUS_OK;
}

// Returns whether the steps can stay as they are.
static bool settle(const struct stage_load *load, double measured_us)
{
    if (load->fixed_us >= load->wanted_us || fabs(measured_us / load->wanted_us - 1) < CLOSE_ENOUGH)
        return true;
    const double growth =
        (load->wanted_us - load->fixed_us) / fmax(measured_us - load->fixed_us, 0);
    const double steps = round(*load->steps * fmin(growth, MOST_GROWTH));
    *load->steps = (uint32_t)fmin(fmax(steps, 1), MOST_STEPS);
    return false;
}

enum status heavy_load(struct bench *bench, enum path_id id)
{
    const char *refusal = NULL;
    TRY(change_path_quietly(bench->engine, id, &refusal));
    if (refusal)
        return FAIL(STATUS_FAILED, "the heavy frame cannot be set up: %s", refusal);

    struct settings settings = engine_settings(bench->engine);
    struct stage_load render = {&settings.render_load_steps, 1e3 * bench->options.heavy_render_ms,
                                0};
    struct stage_load post = {&settings.effects.load_steps, 1e3 * bench->options.heavy_post_ms, 0};
    *render.steps = *post.steps = 1;
    TRY(measure(bench->engine, settings, &render.fixed_us, &post.fixed_us));
    double render_us = render.fixed_us;
    double post_us = post.fixed_us;
    for (int i = 0; i < MOST_TRIES; i++) {
        const bool is_render_settled = settle(&render, render_us);
        if (settle(&post, post_us) && is_render_settled)
            break;
        TRY(measure(bench->engine, settings, &render_us, &post_us));
    }
    return STATUS_OK;
}
