#include "commands/bench/heavy.h"

#include "engine/changes.h"
#include "engine/frames.h"

#define MOST_TRIES 10
#define FRAMES_A_TRY 6
#define CLOSE_ENOUGH 0.005

// So that no guess, however wrong, can keep the GPU for long.
#define MOST_GROWTH 16
#define MOST_STEPS (1 << 24)

// A stage takes a fixed time, and a time for each step.
struct stage_load {
    uint32_t *steps;
    double wanted_us, fixed_us;
};

// The shortest of a few frames, each with the GPU to itself.
static enum status measure(struct session *session, double *render_us, double *post_us)
{
    TRY(change_size(session, session->board.size));
    *render_us = *post_us = INFINITY;
    for (int i = 0; i < FRAMES_A_TRY; i++) {
        TRY(frames_submit(session, (struct frame_request){.is_unrecorded = true}));
        TRY(frames_drain(session));
        *render_us = fmin(*render_us, session->latest.times.render);
        *post_us = fmin(*post_us, session->latest.times.post);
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

enum status heavy_load(struct session *session, enum path_id id)
{
    const struct bench_options *options = &session->options.bench;
    struct stage_load render = {&session->load_steps, 1e3 * options->heavy_render_ms, 0};
    struct stage_load post = {&session->options.effects.load_steps, 1e3 * options->heavy_post_ms,
                              0};
    TRY(change_path(session, id));
    if (session->board.current != id)
        return FAIL(STATUS_FAILED, "the heavy frame cannot be set up");

    *render.steps = *post.steps = 1;
    TRY(measure(session, &render.fixed_us, &post.fixed_us));
    double render_us = render.fixed_us;
    double post_us = post.fixed_us;
    for (int i = 0; i < MOST_TRIES; i++) {
        const bool is_render_settled = settle(&render, render_us);
        if (settle(&post, post_us) && is_render_settled)
            break;
        TRY(measure(session, &render_us, &post_us));
    }
    return STATUS_OK;
}
