#include "plan.h"

#include <assert.h>
#include <string.h>

struct image {
    int resource;
    struct kernel_size size;
};

static struct kernel_size tiles(struct kernel_size size, int tile_width, int tile_height)
{
    return (struct kernel_size){(size.width + tile_width - 1) / tile_width,
                                (size.height + tile_height - 1) / tile_height};
}

static size_t bytes_of(struct image image)
{
    const size_t texel_bytes = image.resource == PLAN_OUTPUT ? 4 : 8;
    return (size_t)image.size.width * (size_t)image.size.height * texel_bytes;
}

static int add_scratch(struct plan *plan, struct plan_scratch scratch)
{
    assert(plan->resource_count < PLAN_MAX_RESOURCES);
    plan->scratch[plan->resource_count] = scratch;
    return plan->resource_count++;
}

static struct plan_launch *add_launch(struct plan *plan, struct plan_launch launch)
{
    assert(plan->launch_count < PLAN_MAX_LAUNCHES);
    plan->launches[plan->launch_count] = launch;
    return &plan->launches[plan->launch_count++];
}

static void bind(struct plan_launch *launch, const void *field, enum plan_use use, int resource)
{
    assert(launch->binding_count < PLAN_MAX_BINDINGS);
    launch->bindings[launch->binding_count++] = (struct plan_binding){
        .offset = (size_t)((const char *)field - (const char *)&launch->params),
        .use = use,
        .resource = resource,
    };
}

static void bind_image(struct plan_launch *launch, struct kernel_image *field, enum plan_use use,
                       struct image image)
{
    field->size = image.size;
    launch->bytes_moved += bytes_of(image);
    bind(launch, &field->handle, use, image.resource);
}

static void add_meter(struct plan *plan, struct image input)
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
        .kernel_on_surfaces = "meter",
        .grid = {samples.height, 1},
        .block = {METER_GRID, 1},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct meter_params *params = &launch->params.meter;
    bind_image(launch, &params->input, PLAN_READ_SURFACE, input);
    bind(launch, &params->histogram, PLAN_WRITE_BUFFER, histogram);
    bind(launch, &params->exposure, PLAN_WRITE_BUFFER, PLAN_EXPOSURE);
    bind(launch, &params->step_seconds, PLAN_STEP_SECONDS, 0);
    launch->bytes_moved = bytes_of((struct image){input.resource, samples});
}

static void add_bloom_down(struct plan *plan, struct image source, struct image target)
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

static void add_bloom_tail(struct plan *plan, struct image source, const struct image *levels)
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

static void add_bloom_gather(struct plan *plan, const struct image *levels)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_BLOOM,
        .kernel = "bloom_gather",
        .kernel_on_surfaces = "bloom_gather",
        .grid = tiles(levels[0].size, BLOOM_GATHER_TILE, BLOOM_GATHER_TILE),
        .block = {BLOOM_GATHER_THREADS, 1},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    for (int i = 0; i < BLOOM_GATHER_LEVELS; i++)
        bind_image(launch, &launch->params.bloom_gather.levels[i],
                   i == 0 ? PLAN_WRITE_SURFACE : PLAN_READ_SURFACE, levels[i]);
    launch->bytes_moved += bytes_of(levels[0]); // It works in place.
}

static void add_bloom_up(struct plan *plan, struct image source, struct image target)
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

// Returns the image that holds the result.
static struct image add_bloom(struct plan *plan, struct image input)
{
    struct image level[1 + BLOOM_LEVELS] = {input};
    for (int i = 1; i <= BLOOM_LEVELS; i++) {
        level[i].size = tiles(level[i - 1].size, 2, 2);
        level[i].resource = add_scratch(plan, (struct plan_scratch){.size = level[i].size});
    }
    add_bloom_down(plan, level[0], level[1]);
    add_bloom_down(plan, level[1], level[2]);
    add_bloom_down(plan, level[2], level[3]);
    add_bloom_tail(plan, level[3], &level[4]);
    add_bloom_gather(plan, &level[2]);
    add_bloom_up(plan, level[2], level[1]);
    return level[1];
}

static void add_develop(struct plan *plan, const struct effects *effects, struct image input,
                        struct image bloom)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_DEVELOP,
        .kernel = "develop",
        .kernel_on_surfaces = "develop_on_surfaces",
        .grid =
            tiles(input.size, DEVELOP_BLOCK_WIDTH, DEVELOP_BLOCK_HEIGHT * DEVELOP_ROWS_PER_THREAD),
        .block = {DEVELOP_BLOCK_WIDTH, DEVELOP_BLOCK_HEIGHT},
        .params.develop.exposure_stops = effects->exposure_stops,
        .params.develop.bloom_strength = effects->bloom,
        .params.develop.tonemap = effects->tonemap,
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct develop_params *params = &launch->params.develop;
    bind_image(launch, &params->input, PLAN_READ_SURFACE, input);
    bind_image(launch, &params->output, PLAN_WRITE_SURFACE,
               (struct image){PLAN_OUTPUT, input.size});
    if (effects->bloom > 0)
        bind_image(launch, &params->bloom, PLAN_READ_TEXTURE, bloom);
    if (effects->auto_exposure)
        bind(launch, &params->exposure, PLAN_READ_BUFFER, PLAN_EXPOSURE);
    bind(launch, &params->split, PLAN_SPLIT, 0);
}

static void add_ballast(struct plan *plan, struct image input, uint32_t steps)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_YARDSTICKS,
        .kernel = "ballast",
        .kernel_on_surfaces = "ballast",
        .grid = tiles(input.size, YARDSTICK_BLOCK_WIDTH, YARDSTICK_BLOCK_HEIGHT),
        .block = {YARDSTICK_BLOCK_WIDTH, YARDSTICK_BLOCK_HEIGHT},
        .params.ballast.steps = steps,
        .bytes_moved = bytes_of(input), // It works in place.
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct ballast_params *params = &launch->params.ballast;
    for (int i = 0; i < GUIDE_COUNT; i++)
        bind_image(launch, &params->guides[i], PLAN_READ_SURFACE,
                   (struct image){PLAN_FIRST_GUIDE + i, input.size});
    bind_image(launch, &params->input, PLAN_WRITE_SURFACE, input);
}

// Sets of resources, a bit for each.
struct accesses {
    uint32_t reads, writes;
};

static struct accesses accesses_of(const struct plan_launch *launch)
{
    struct accesses accesses = {0};
    for (int i = 0; i < launch->binding_count; i++) {
        const enum plan_use use = launch->bindings[i].use;
        const uint32_t bit = 1u << launch->bindings[i].resource;
        if (use == PLAN_WRITE_SURFACE || use == PLAN_WRITE_BUFFER)
            accesses.writes |= bit;
        if (use == PLAN_READ_TEXTURE || use == PLAN_READ_SURFACE || use == PLAN_READ_BUFFER)
            accesses.reads |= bit;
    }
    return accesses;
}

static void place_barriers(struct plan *plan)
{
    struct accesses running = {.writes = UINT32_MAX}; // Since the last barrier.
    for (int i = 0; i < plan->launch_count; i++) {
        struct plan_launch *launch = &plan->launches[i];
        const struct accesses own = accesses_of(launch);
        launch->needs_barrier =
            (running.writes & (own.reads | own.writes)) || (running.reads & own.writes);
        if (launch->needs_barrier)
            running = (struct accesses){0};
        running.reads |= own.reads;
        running.writes |= own.writes;
    }
}

void plan_build(struct plan *plan, const struct effects *effects, struct kernel_size size)
{
    *plan = (struct plan){.resource_count = PLAN_FIRST_SCRATCH};
    const struct image input = {PLAN_INPUT, size};
    struct image bloom = {0};

    if (effects->ballast_steps > 0)
        add_ballast(plan, input, effects->ballast_steps);
    if (effects->auto_exposure)
        add_meter(plan, input);
    if (effects->bloom > 0)
        bloom = add_bloom(plan, input);
    add_develop(plan, effects, input, bloom);
    place_barriers(plan);
}

void plan_build_floor(struct plan *plan, struct kernel_size size)
{
    *plan = (struct plan){.resource_count = PLAN_FIRST_SCRATCH};
    const struct plan_launch shape = {
        .module = PLAN_MODULE_YARDSTICKS,
        .kernel = "memory_floor",
        .kernel_on_surfaces = "memory_floor",
        .grid = tiles(size, YARDSTICK_BLOCK_WIDTH, YARDSTICK_BLOCK_HEIGHT * FLOOR_ROWS_PER_THREAD),
        .block = {YARDSTICK_BLOCK_WIDTH, YARDSTICK_BLOCK_HEIGHT},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    struct floor_params *params = &launch->params.floor;
    bind_image(launch, &params->input, PLAN_READ_SURFACE, (struct image){PLAN_INPUT, size});
    bind_image(launch, &params->output, PLAN_WRITE_SURFACE, (struct image){PLAN_OUTPUT, size});
    place_barriers(plan);
}

union kernel_params plan_arguments(const struct plan_launch *launch,
                                   const struct plan_handles *handles, struct effect_values values)
{
    union kernel_params params = launch->params;
    for (int i = 0; i < launch->binding_count; i++) {
        const struct plan_binding *binding = &launch->bindings[i];
        const struct plan_handles *resource = &handles[binding->resource];
        char *field = (char *)&params + binding->offset;
        switch (binding->use) {
        case PLAN_READ_TEXTURE:
            memcpy(field, &resource->texture, sizeof resource->texture);
            break;
        case PLAN_READ_SURFACE:
        case PLAN_WRITE_SURFACE:
            memcpy(field, &resource->surface, sizeof resource->surface);
            break;
        case PLAN_READ_BUFFER:
        case PLAN_WRITE_BUFFER:
            memcpy(field, &resource->address, sizeof resource->address);
            break;
        case PLAN_STEP_SECONDS:
            memcpy(field, &values.step_seconds, sizeof values.step_seconds);
            break;
        case PLAN_SPLIT:
            memcpy(field, &values.split, sizeof values.split);
            break;
        }
    }
    return params;
}
