#include "launches.h"

static void add_down(struct plan *plan, struct image source, struct image target)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BLOOM,
        .kernel = "bloom_down",
        .kernel_on_surfaces = "bloom_down_on_surfaces",
        .grid = tiles(target.size, BLOOM_STRIP_WIDTH, BLOOM_STRIP_HEIGHT * BLOOM_STRIPS_PER_BLOCK),
        .block = {32, BLOOM_STRIPS_PER_BLOCK},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.bloom_step.source, PLAN_READ_TEXTURE, source);
    bind_image(launch, &launch->params.bloom_step.target, PLAN_WRITE_SURFACE, target);
}

static void add_tail(struct plan *plan, struct image source, const struct image *levels)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BLOOM,
        .kernel = "bloom_tail",
        .kernel_on_surfaces = "bloom_tail_on_surfaces",
        .grid = tiles(levels[BLOOM_TAIL_LEVELS - 1].size, BLOOM_TAIL_TILE, BLOOM_TAIL_TILE),
        .block = {BLOOM_TAIL_THREADS, 1},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct bloom_tail_params *params = &launch->params.bloom_tail;
    bind_image(launch, &params->source, PLAN_READ_TEXTURE, source);
    for (int i = 0; i < BLOOM_TAIL_LEVELS; i++)
        bind_image(launch, &params->levels[i], PLAN_WRITE_SURFACE, levels[i]);
}

static void add_gather(struct plan *plan, const struct image *levels)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BLOOM,
        .kernel = "bloom_gather",
        .grid = tiles(levels[0].size, BLOOM_GATHER_TILE, BLOOM_GATHER_TILE),
        .block = {BLOOM_GATHER_THREADS, 1},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    for (int i = 0; i < BLOOM_GATHER_LEVELS; i++)
        bind_image(launch, &launch->params.bloom_gather.levels[i],
                   i == 0 ? PLAN_WRITE_SURFACE : PLAN_READ_SURFACE, levels[i]);
    launch->bytes_moved += bytes_of(levels[0]); // It works in place.
}

static void add_up(struct plan *plan, struct image source, struct image target)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BLOOM,
        .kernel = "bloom_up",
        .kernel_on_surfaces = "bloom_up_on_surfaces",
        .grid = tiles(target.size, BLOOM_UP_BLOCK_WIDTH,
                      BLOOM_UP_BLOCK_HEIGHT * BLOOM_UP_ROWS_PER_THREAD),
        .block = {BLOOM_UP_BLOCK_WIDTH, BLOOM_UP_BLOCK_HEIGHT},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.bloom_step.source, PLAN_READ_TEXTURE, source);
    bind_image(launch, &launch->params.bloom_step.target, PLAN_WRITE_SURFACE, target);
    launch->bytes_moved += bytes_of(target); // It works in place.
}

void add_bloom_descent(struct plan *plan, struct image levels[1 + BLOOM_LEVELS])
{
    for (int i = 1; i <= BLOOM_LEVELS; i++)
        levels[i] = add_image(plan, tiles(levels[i - 1].size, 2, 2));
    add_down(plan, levels[0], levels[1]);
    add_down(plan, levels[1], levels[2]);
    add_down(plan, levels[2], levels[3]);
    add_tail(plan, levels[3], &levels[4]);
}

void add_bloom_ascent(struct plan *plan, const struct image levels[1 + BLOOM_LEVELS])
{
    add_gather(plan, &levels[2]);
    add_up(plan, levels[2], levels[1]);
}

struct image add_bloom(struct plan *plan, const struct effects *effects, struct image source)
{
    (void)effects;
    struct image levels[1 + BLOOM_LEVELS] = {source};
    add_bloom_descent(plan, levels);
    add_bloom_ascent(plan, levels);
    return levels[1];
}
