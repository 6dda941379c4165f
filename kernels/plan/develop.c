#include "launches.h"
#include "lut.h"

static void bind_table(struct plan *plan, struct plan_launch *launch, struct kernel_table *field,
                       int resource, const struct lut_table *table, size_t entry_count)
{
    if (table->size == 0)
        return;
    field->size = (int32_t)table->size;
    for (int i = 0; i < 3; i++) {
        field->low[i] = table->low[i];
        field->scale[i] = 1 / (table->high[i] - table->low[i]);
    }
    plan->scratch[resource] = (struct plan_scratch){
        .bytes = entry_count * sizeof *table->entries,
        .contents = table->entries,
    };
    bind_field(launch, &field->entries, PLAN_READ_BUFFER, resource);
    launch->bytes_moved += plan->scratch[resource].bytes;
}

void bind_develop(struct plan_launch *launch, struct develop_params *params,
                  const struct effects *effects, struct kernel_size size)
{
    params->exposure_stops = effects->exposure_stops;
    params->tonemap = effects->tonemap;
    params->original.size = size; // It is read only where there is a split, so it adds no bytes.
    bind_field(launch, &params->original.handle, PLAN_READ_SURFACE, PLAN_INPUT);
    bind_image(launch, &params->output, PLAN_WRITE_SURFACE, (struct image){PLAN_OUTPUT, size});
    bind_field(launch, &params->split, PLAN_SPLIT, 0);
}

// The lightest kernel that does all that is asked.
static struct plan_launch shape_for(const struct effects *effects, struct kernel_size size)
{
    const struct kernel_size block = {DEVELOP_BLOCK_WIDTH, DEVELOP_BLOCK_HEIGHT};
    if (effects->sharpens)
        return (struct plan_launch){
            .module = PLAN_MODULE_SHARPEN,
            .kernel = "sharpen",
            .kernel_on_surfaces = "sharpen_on_surfaces",
            .grid = tiles(size, SHARPEN_TILE_WIDTH, SHARPEN_TILE_HEIGHT),
            .block = block,
        };
    return (struct plan_launch){
        .module = PLAN_MODULE_DEVELOP,
        .kernel = effects->lut ? "grade" : "develop",
        .kernel_on_surfaces = effects->lut ? "grade_on_surfaces" : "develop_on_surfaces",
        .grid = tiles(size, block.width, block.height * DEVELOP_ROWS_PER_THREAD),
        .block = block,
    };
}

static void bind_sources(struct plan_launch *launch, const struct effects *effects,
                         struct develop_sources sources)
{
    struct develop_params *params = &launch->params.develop;
    params->bloom_strength = effects->bloom;
    bind_image(launch, &params->source, PLAN_READ_SURFACE, sources.frame);
    bind_image(launch, &params->bloom, PLAN_READ_TEXTURE, sources.bloom);
    bind_image(launch, &params->weights, PLAN_READ_SURFACE, sources.weights);
    if (effects->auto_exposure)
        bind_field(launch, &params->exposure, PLAN_READ_BUFFER, PLAN_EXPOSURE);
}

void add_keep_light(struct plan *plan, const struct effects *effects,
                    struct develop_sources sources)
{
    const struct image input = {PLAN_INPUT, sources.frame.size};
    struct plan_launch *launch = add_launch(plan, shape_for(&(struct effects){0}, input.size));
    launch->kernel = "keep_light";
    launch->kernel_on_surfaces = "keep_light_on_surfaces";
    launch->params.develop.exposure_stops = effects->exposure_stops;
    bind_sources(launch, effects, sources);
    bind_image(launch, &launch->params.develop.output, PLAN_WRITE_SURFACE, input);
}

void add_develop(struct plan *plan, const struct effects *effects, struct develop_sources sources)
{
    struct plan_launch *launch = add_launch(plan, shape_for(effects, sources.frame.size));
    struct develop_params *params = &launch->params.develop;
    params->sharpness = effects->sharpness;
    bind_develop(launch, params, effects, sources.frame.size);
    bind_sources(launch, effects, sources);
    if (effects->lut) {
        const struct lut *lut = effects->lut;
        const size_t side = lut->cube.size;
        bind_table(plan, launch, &params->curves, PLAN_CURVES, &lut->curves, lut->curves.size);
        bind_table(plan, launch, &params->cube, PLAN_CUBE, &lut->cube, side * side * side);
    }
}
