#include <math.h>

#include "launches.h"

// For the box and the Gaussian, along one axis.
static struct blur_params line_filter(const struct effects *effects)
{
    const int radius = effects->blur_radius;
    const double sigma = radius / 3.0;
    const double falloff = effects->blur == BLUR_GAUSS ? M_LOG2E / (2 * sigma * sigma) : 0;
    double total = 0;
    for (int distance = -radius; distance <= radius; distance++)
        total += exp2(-falloff * distance * distance);
    return (struct blur_params){
        .radius = radius, .centre_weight = (float)(1 / total), .falloff = (float)falloff};
}

static struct blur_params disc_filter(int radius)
{
    int pixels = 0;
    for (int dx = -radius; dx <= radius; dx++)
        pixels += 2 * (int)sqrt(radius * radius - dx * dx) + 1;
    return (struct blur_params){.radius = radius, .centre_weight = 1 / (float)pixels};
}

static struct image add_pass(struct plan *plan, struct plan_launch shape, struct image source)
{
    const struct image target = add_image(plan, source.size);
    struct plan_launch *launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.blur.source, PLAN_READ_SURFACE, source);
    bind_image(launch, &launch->params.blur.target, PLAN_WRITE_SURFACE, target);
    return target;
}

static struct image add_last_pass(struct plan *plan, const struct effects *effects,
                                  struct plan_launch shape, struct image source)
{
    if (needs_blurred_frame(effects))
        return add_pass(plan, shape, source);
    struct plan_launch *launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.blur.source, PLAN_READ_SURFACE, source);
    bind_develop(launch, &launch->params.blur.develop, effects, source.size);
    return (struct image){PLAN_OUTPUT, source.size};
}

static struct image add_disc(struct plan *plan, const struct effects *effects, struct image source)
{
    const int radius = effects->blur_radius;
    const struct plan_launch shape = {
        .module = PLAN_MODULE_DISC,
        .kernel = "disc",
        .grid = tiles(source.size, DISC_BLOCK_WIDTH - 2 * radius, DISC_ROWS_PER_THREAD),
        .block = {DISC_BLOCK_WIDTH, 1},
        .params.blur = disc_filter(radius),
    };
    return add_last_pass(plan, effects, shape, source);
}

static struct image add_both_ways(struct plan *plan, const struct effects *effects,
                                  struct image source)
{
    const int step = 2 * BLUR_TILE;
    const struct kernel_size steps = tiles(source.size, step, step);
    const int strips_down = steps.width < BLUR_STRIPS ? BLUR_STRIPS / steps.width : 1;
    const int strip_height = step * tiles(steps, 1, strips_down).height;
    struct plan_launch shape = {
        .module = PLAN_MODULE_SEPARABLE,
        .kernel = "blur_both_ways",
        .grid = tiles(source.size, BLUR_WARPS * step, strip_height),
        .block = {32, BLUR_WARPS},
        .params.blur = line_filter(effects),
    };
    shape.params.blur.strip_height = strip_height;
    return add_last_pass(plan, effects, shape, source);
}

struct image add_blur(struct plan *plan, const struct effects *effects, struct image source)
{
    if (effects->blur == BLUR_DISC)
        return add_disc(plan, effects, source);
    if (effects->blur_radius <= BLUR_SMALL_RADIUS)
        return add_both_ways(plan, effects, source);

    const struct plan_launch across = {
        .module = PLAN_MODULE_SEPARABLE,
        .kernel = "blur_across",
        .grid = tiles(source.size, BLUR_STRETCH, BLUR_TILE),
        .block = {32, BLUR_WARPS},
        .params.blur = line_filter(effects),
    };
    struct plan_launch down = across;
    down.kernel = "blur_down";
    down.grid = tiles(source.size, BLUR_TILE, BLUR_STRETCH);
    return add_last_pass(plan, effects, down, add_pass(plan, across, source));
}
