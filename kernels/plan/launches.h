// What a plan is built with, and the effects that have a file of their own here.
#pragma once

#include "plan.h"

// A zeroed struct stands for no image.
struct image {
    int resource;
    struct kernel_size size;
};

static inline bool image_exists(struct image image)
{
    return image.size.width > 0;
}

static inline size_t bytes_of(struct image image)
{
    return (size_t)image.size.width * (size_t)image.size.height * plan_texel_bytes(image.resource);
}

// Returns the resource's number.
int add_scratch(struct plan *plan, struct plan_scratch scratch);
struct image add_image(struct plan *plan, struct kernel_size size);

// If the launch names no kernel_on_surfaces, `kernel` serves. That suits one that samples nothing.
struct plan_launch *add_launch(struct plan *plan, struct plan_launch launch);

// `field` must be in the launch's own params. bind_image leaves it zeroed if there is no image.
void bind_field(struct plan_launch *launch, const void *field, enum plan_use use, int resource);
void bind_image(struct plan_launch *launch, struct kernel_image *field, enum plan_use use,
                struct image image);

// Call this once all the launches have been added.
void place_barriers(struct plan *plan);

// Whether a later effect needs the blurred frame stored. If none does, the blur's last pass
// develops the frame too, which saves a write and a read of it.
bool needs_blurred_frame(const struct effects *effects);

// Adds a linear filter's launches, and returns the image that holds its result.
typedef struct image (*image_filter)(struct plan *plan, const struct effects *effects,
                                     struct image source);
struct image add_blur(struct plan *plan, const struct effects *effects, struct image source);
struct image add_bloom(struct plan *plan, const struct effects *effects, struct image source);

// The bloom in two steps, for another launch to go between. Level 0 is the frame. The descent makes
// the others, and the ascent leaves the result in level 1.
void add_bloom_descent(struct plan *plan, struct image levels[1 + BLOOM_LEVELS]);
void add_bloom_ascent(struct plan *plan, const struct image levels[1 + BLOOM_LEVELS]);

// For a frame with transparency. add_weights makes its weights, add_weighed runs a filter that
// heeds them if there are any, and add_clear_hidden blacks out the output where they are 0.
struct image add_weights(struct plan *plan, const struct effects *effects, struct image input);
struct image add_weighed(struct plan *plan, const struct effects *effects, struct image source,
                         struct image weights, image_filter add_filter);
void add_clear_hidden(struct plan *plan, struct image weights);

// What the last pass over the frame reads. There may be no bloom, and no weights.
struct develop_sources {
    struct image frame, bloom, weights;
};
void add_develop(struct plan *plan, const struct effects *effects, struct develop_sources sources);

// As add_develop, but stops before the tone mapper, and overwrites the input image. No later launch
// may read that image.
void add_keep_light(struct plan *plan, const struct effects *effects,
                    struct develop_sources sources);

// The part of developing that needs nothing but a pixel, for another kernel to do as its last step.
void bind_develop(struct plan_launch *launch, struct develop_params *params,
                  const struct effects *effects, struct kernel_size size);
