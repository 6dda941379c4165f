// Which launches the effects take, and in what order.
#include "launches.h"

static struct image aux_image(uint32_t wanted, int resource, struct kernel_size size)
{
    return wanted >> resource & 1 ? (struct image){resource, size} : (struct image){0};
}

static struct image add_user_kernel(struct plan *plan, struct image source)
{
    const struct kernel_size size = source.size;
    const uint32_t wanted = plan->user_kernel.aux_images;
    const struct image target = add_image(plan, size);
    const struct image previous =
        plan->user_kernel.reads_previous ? add_image(plan, size) : (struct image){0};
    struct plan_launch shape = {
        .module = PLAN_MODULE_USER,
        .kernel = "user_kernel",
        .grid = tiles(size, USER_BLOCK_WIDTH, USER_BLOCK_HEIGHT),
        .block = {USER_BLOCK_WIDTH, USER_BLOCK_HEIGHT},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct user_params *params = &launch->params.user;
    bind_image(launch, &params->source, PLAN_READ_SURFACE, source);
    bind_image(launch, &params->target, PLAN_WRITE_SURFACE, target);
    bind_image(launch, &params->previous, PLAN_READ_SURFACE, previous);
    bind_image(launch, &params->depth, PLAN_READ_SURFACE, aux_image(wanted, PLAN_DEPTH, size));
    bind_image(launch, &params->normal, PLAN_READ_SURFACE, aux_image(wanted, PLAN_NORMAL, size));
    bind_image(launch, &params->motion, PLAN_READ_SURFACE, aux_image(wanted, PLAN_MOTION, size));
    bind_field(launch, &params->values, PLAN_ALL_VALUES, 0);
    if (!image_exists(previous))
        return target;

    shape.kernel = "keep_result";
    launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.user.source, PLAN_READ_SURFACE, target);
    bind_image(launch, &launch->params.user.target, PLAN_WRITE_SURFACE, previous);
    return target;
}

static void add_meter(struct plan *plan, struct image input, struct image weights,
                      bool is_independent)
{
    const int histogram =
        add_scratch(plan, (struct plan_scratch){.bytes = sizeof(struct meter_histogram)});
    const struct kernel_size samples = {
        input.size.width < METER_GRID ? input.size.width : METER_GRID,
        input.size.height < METER_GRID ? input.size.height : METER_GRID,
    };
    const struct plan_launch shape = {
        .module = PLAN_MODULE_EXPOSURE,
        .kernel = "meter",
        .grid = {samples.height, 1},
        .block = {METER_GRID, 1},
        .params.meter.is_independent = is_independent,
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct meter_params *params = &launch->params.meter;
    bind_image(launch, &params->input, PLAN_READ_SURFACE, input);
    bind_image(launch, &params->weights, PLAN_READ_SURFACE, weights);
    bind_field(launch, &params->histogram, PLAN_WRITE_BUFFER, histogram);
    bind_field(launch, &params->exposure, PLAN_WRITE_BUFFER, PLAN_EXPOSURE);
    bind_field(launch, &params->step_seconds, PLAN_STEP_SECONDS, 0);
    launch->bytes_moved = bytes_of((struct image){input.resource, samples});
}

static void add_synthetic_load(struct plan *plan, struct image input, uint32_t steps)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BASELINES,
        .kernel = "synthetic_load",
        .grid = tiles(input.size, BASELINE_BLOCK_WIDTH, BASELINE_BLOCK_HEIGHT),
        .block = {BASELINE_BLOCK_WIDTH, BASELINE_BLOCK_HEIGHT},
        .params.synthetic_load.steps = steps,
        .bytes_moved = bytes_of(input), // It works in place.
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct synthetic_load_params *params = &launch->params.synthetic_load;
    bind_image(launch, &params->depth, PLAN_READ_SURFACE, (struct image){PLAN_DEPTH, input.size});
    bind_image(launch, &params->normal, PLAN_READ_SURFACE, (struct image){PLAN_NORMAL, input.size});
    bind_image(launch, &params->motion, PLAN_READ_SURFACE, (struct image){PLAN_MOTION, input.size});
    bind_image(launch, &params->input, PLAN_WRITE_SURFACE, input);
}

// This must name every effect that follows the blur, except a fixed exposure and the tone mapper.
bool needs_blurred_frame(const struct effects *effects)
{
    return effects->bloom > 0 || effects->auto_exposure || effects->lut || effects->sharpens ||
           effects->has_transparency || effects->keeps_light;
}

// Returns the bloom, if there is any.
static struct image add_meter_and_bloom(struct plan *plan, const struct effects *effects,
                                        struct image frame, struct image weights)
{
    if (effects->auto_exposure && effects->bloom > 0 && !image_exists(weights)) {
        // The meter runs beside the bloom's smallest levels, which leave most of the GPU idle.
        struct image levels[1 + BLOOM_LEVELS] = {frame};
        add_bloom_descent(plan, levels);
        add_meter(plan, frame, weights, true);
        add_bloom_ascent(plan, levels);
        return levels[1];
    }
    if (effects->auto_exposure)
        add_meter(plan, frame, weights, false);
    return effects->bloom > 0 ? add_weighed(plan, effects, frame, weights, add_bloom)
                              : (struct image){0};
}

void plan_build(struct plan *plan, const struct effects *effects, struct kernel_size size)
{
    *plan = (struct plan){.resource_count = PLAN_FIRST_SCRATCH, .user_kernel = effects->kernel};
    struct image frame = {PLAN_INPUT, size};
    struct image weights = {0};

    if (effects->load_steps > 0)
        add_synthetic_load(plan, frame, effects->load_steps);
    if (effects_weigh_alpha(effects))
        weights = add_weights(plan, effects, frame);
    if (effects->kernel.version > 0)
        frame = add_user_kernel(plan, frame);
    if (effects->blur != BLUR_NONE)
        frame = add_weighed(plan, effects, frame, weights, add_blur);

    const struct develop_sources sources = {
        frame, add_meter_and_bloom(plan, effects, frame, weights), weights};
    if (frame.resource != PLAN_OUTPUT) // A blur may already have developed the frame.
        add_develop(plan, effects, sources);
    if (image_exists(weights))
        add_clear_hidden(plan, weights);
    if (effects->keeps_light)
        add_keep_light(plan, effects, sources);
    place_barriers(plan);
}

void plan_build_floor(struct plan *plan, struct kernel_size size)
{
    *plan = (struct plan){.resource_count = PLAN_FIRST_SCRATCH};
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BASELINES,
        .kernel = "memory_floor",
        .grid = tiles(size, BASELINE_BLOCK_WIDTH, BASELINE_BLOCK_HEIGHT * FLOOR_ROWS_PER_THREAD),
        .block = {BASELINE_BLOCK_WIDTH, BASELINE_BLOCK_HEIGHT},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct floor_params *params = &launch->params.floor;
    bind_image(launch, &params->input, PLAN_READ_SURFACE, (struct image){PLAN_INPUT, size});
    bind_image(launch, &params->output, PLAN_WRITE_SURFACE, (struct image){PLAN_OUTPUT, size});
    place_barriers(plan);
}
