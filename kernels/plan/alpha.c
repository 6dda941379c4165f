#include "launches.h"

static struct plan_launch *add_per_pixel(struct plan *plan, const char *kernel, struct image image,
                                         enum plan_use image_use, struct image weights,
                                         enum plan_use weights_use)
{
    const struct plan_launch shape = {
        .module = PLAN_MODULE_ALPHA,
        .kernel = kernel,
        .grid = tiles(image.size, ALPHA_BLOCK_WIDTH, ALPHA_BLOCK_HEIGHT),
        .block = {ALPHA_BLOCK_WIDTH, ALPHA_BLOCK_HEIGHT},
    };
    struct plan_launch *launch = add_launch(plan, shape);
    bind_image(launch, &launch->params.alpha.image, image_use, image);
    bind_image(launch, &launch->params.alpha.weights, weights_use, weights);
    return launch;
}

struct image add_weights(struct plan *plan, const struct effects *effects, struct image input)
{
    const struct image weights = add_image(plan, input.size);
    struct plan_launch *launch =
        add_per_pixel(plan, "take_weights", input, PLAN_WRITE_SURFACE, weights, PLAN_WRITE_SURFACE);
    launch->params.alpha.is_premultiplied = effects->is_premultiplied;
    return weights;
}

struct image add_weighed(struct plan *plan, const struct effects *effects, struct image source,
                         struct image weights, image_filter add_filter)
{
    if (!image_exists(weights))
        return add_filter(plan, effects, source);

    const struct image product = add_image(plan, source.size);
    struct plan_launch *launch =
        add_per_pixel(plan, "premultiply", source, PLAN_READ_SURFACE, weights, PLAN_READ_SURFACE);
    bind_image(launch, &launch->params.alpha.target, PLAN_WRITE_SURFACE, product);

    const struct image result = add_filter(plan, effects, product);
    const struct image divisor = add_filter(plan, effects, weights);
    add_per_pixel(plan, "unpremultiply", result, PLAN_WRITE_SURFACE, divisor, PLAN_READ_SURFACE);
    return result;
}

void add_clear_hidden(struct plan *plan, struct image weights)
{
    add_per_pixel(plan, "clear_hidden", (struct image){PLAN_OUTPUT, weights.size},
                  PLAN_WRITE_SURFACE, weights, PLAN_READ_SURFACE);
}
