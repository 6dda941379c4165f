#include "reference.h"

#include <stdlib.h>
#include <string.h>

#include "encoding.h"
#include "parallel.h"
#include "steps.h"

struct reference {
    struct effects effects;
    struct light_image image;
    struct light_image spare; // For a blur.
    struct light_image bloom[BLOOM_LEVELS];

    // The images below exist only where alpha is weighed.
    struct light_image weights, work;
    struct light_image bloom_of_weights[BLOOM_LEVELS];
};

struct job {
    const struct reference *reference;
    const struct reference_frame *frame;
    float gain;
};

static bool allocate(struct light_image *image, int width, int height)
{
    *image = (struct light_image){
        .width = width,
        .height = height,
        .pixels = calloc((size_t)width * (size_t)height, sizeof *image->pixels),
    };
    return image->pixels != NULL;
}

struct reference *reference_create(const struct effects *effects, int width, int height)
{
    struct reference *reference = calloc(1, sizeof *reference);
    if (!reference)
        return NULL;
    reference->effects = *effects;

    bool allocated = allocate(&reference->image, width, height);
    if (allocated && effects->blur != BLUR_NONE)
        allocated = allocate(&reference->spare, width, height);
    const bool weighs = effects_weigh_alpha(effects);
    if (allocated && weighs)
        allocated = allocate(&reference->weights, width, height) &&
                    allocate(&reference->work, width, height);
    for (int i = 0; allocated && effects->bloom > 0 && i < BLOOM_LEVELS; i++) {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        allocated = allocate(&reference->bloom[i], width, height) &&
                    (!weighs || allocate(&reference->bloom_of_weights[i], width, height));
    }
    if (!allocated)
        reference_destroy(&reference);
    return reference;
}

void reference_destroy(struct reference **handle)
{
    struct reference *reference = *handle;
    if (!reference)
        return;
    free(reference->image.pixels);
    free(reference->spare.pixels);
    free(reference->weights.pixels);
    free(reference->work.pixels);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        free(reference->bloom[i].pixels);
        free(reference->bloom_of_weights[i].pixels);
    }
    free(reference);
    *handle = NULL;
}

static size_t channel_index(const struct light_image *image, int x, int y)
{
    return 4 * ((size_t)y * (size_t)image->width + (size_t)x);
}

static struct coverage coverage_at(const struct job *job, int x, int y)
{
    const uint16_t stored = job->frame->input[channel_index(&job->reference->image, x, y) + 3];
    return job->reference->weights.pixels
               ? reference_coverage(stored, job->reference->effects.is_premultiplied)
               : (struct coverage){1, 1, half_to_float(stored)};
}

static struct rgb input_at(const struct job *job, int x, int y)
{
    const uint16_t *in = &job->frame->input[channel_index(&job->reference->image, x, y)];
    return (struct rgb){half_to_float(in[0]), half_to_float(in[1]), half_to_float(in[2])};
}

// Fills in the weights, and clears the colours that alpha hides.
static void weigh_row(void *argument, int y)
{
    const struct job *job = argument;
    const struct reference *reference = job->reference;
    for (int x = 0; x < reference->image.width; x++) {
        const struct coverage coverage = coverage_at(job, x, y);
        const float weight = coverage.weight;
        light_row(&reference->weights, y)[x] = (struct rgb){weight, weight, weight};
        if (coverage.alpha == 0 && !reference->effects.is_premultiplied)
            light_row(&reference->image, y)[x] = (struct rgb){0};
    }
}

// Bloom has its own rule for what is not finite, so the input is sanitised here only for a blur.
static void decode_row(void *argument, int y)
{
    const struct job *job = argument;
    const struct light_image *image = &job->reference->image;
    const bool is_blurred = job->reference->effects.blur != BLUR_NONE;
    for (int x = 0; x < image->width; x++) {
        const struct rgb colour = input_at(job, x, y);
        light_row(image, y)[x] = is_blurred ? rgb_map(colour, sanitised) : colour;
    }
}

static uint8_t to_byte(float value)
{
    return (uint8_t)lrintf(saturated(value) * 255);
}

static float below_zero(float value)
{
    return value < 0 ? fmaxf(value, -HALF_MAX) : 0;
}

// A colour outside sRGB gets back its part below 0, which the image still has at this pixel.
static void keep_light(const struct job *job, struct rgb colour, int x, int y)
{
    const struct reference *reference = job->reference;
    colour = rgb_add(colour, rgb_map(light_at(&reference->image, x, y), below_zero),
                     (1 - reference->effects.bloom) * job->gain);
    uint16_t *out = &job->frame->light[channel_index(&reference->image, x, y)];
    out[0] = half_from_float(colour.r);
    out[1] = half_from_float(colour.g);
    out[2] = half_from_float(colour.b);
    out[3] = half_from_float(coverage_at(job, x, y).alpha);
}

static struct rgb with_effects(const struct job *job, struct rgb colour, int x, int y)
{
    const struct effects *effects = &job->reference->effects;
    if (effects->bloom > 0) {
        const struct rgb sum =
            light_sample(&job->reference->bloom[0], ((float)x + 0.5f) / 2, ((float)y + 0.5f) / 2);
        colour =
            rgb_add(rgb_scaled(colour, 1 - effects->bloom), sum, effects->bloom / BLOOM_LEVELS);
    }
    colour = rgb_scaled(colour, job->gain);
    if (effects->keeps_light)
        keep_light(job, colour, x, y);
    colour = reference_tonemap(effects->tonemap, colour);
    if (effects->lut)
        colour =
            rgb_map(reference_look_up(effects->lut, rgb_map(colour, srgb_encode)), srgb_decode);
    return colour;
}

// Develops the row in place, to linear light from 0 to 1.
static void develop_row(void *argument, int y)
{
    const struct job *job = argument;
    const struct light_image *image = &job->reference->image;
    struct rgb *row = light_row(image, y);
    for (int x = 0; x < image->width; x++)
        row[x] = x < job->frame->values.split ? rgb_map(input_at(job, x, y), saturated)
                                              : with_effects(job, rgb_map(row[x], sanitised), x, y);
}

static void output_row(void *argument, int y)
{
    const struct job *job = argument;
    const struct effects *effects = &job->reference->effects;
    const struct light_image *image = &job->reference->image;

    for (int x = 0; x < image->width; x++) {
        const struct rgb light =
            effects->sharpens && x >= job->frame->values.split
                ? reference_sharpen(image, &job->reference->weights, x, y, effects->sharpness)
                : light_row(image, y)[x];
        const struct coverage coverage = coverage_at(job, x, y);
        const struct rgb colour =
            coverage.weight > 0 ? rgb_map(light, srgb_encode) : (struct rgb){0};

        uint8_t *out = &job->frame->output[channel_index(image, x, y)];
        out[0] = to_byte(colour.r);
        out[1] = to_byte(colour.g);
        out[2] = to_byte(colour.b);
        out[3] = to_byte(coverage.shown);
    }
}

static void blur(struct reference *reference)
{
    const struct effects *effects = &reference->effects;
    const struct light_image *weights = &reference->weights;
    if (weights->pixels)
        reference_premultiply(&reference->image, weights, &reference->image);
    reference_blur(effects->blur, effects->blur_radius, &reference->image, &reference->spare);
    if (weights->pixels) {
        memcpy(reference->work.pixels, weights->pixels, light_pixels(weights) * sizeof(struct rgb));
        reference_blur(effects->blur, effects->blur_radius, &reference->work, &reference->spare);
        reference_unpremultiply(&reference->image, &reference->work, 1);
    }
}

static void bloom(const struct reference *reference)
{
    const struct light_image *weights = &reference->weights;
    if (!weights->pixels) {
        reference_bloom(&reference->image, reference->bloom);
        return;
    }
    reference_premultiply(&reference->image, weights, &reference->work);
    reference_bloom(&reference->work, reference->bloom);
    reference_bloom(weights, reference->bloom_of_weights);
    reference_unpremultiply(reference->bloom, reference->bloom_of_weights, BLOOM_LEVELS);
}

void reference_run(struct reference *reference, const struct reference_frame *frame)
{
    const struct effects *effects = &reference->effects;
    const struct light_image *image = &reference->image;
    struct job job = {reference, frame, exp2f(effects->exposure_stops)};

    parallel_rows(image->width, image->height, decode_row, &job);
    if (reference->weights.pixels)
        parallel_rows(image->width, image->height, weigh_row, &job);
    if (effects->blur != BLUR_NONE)
        blur(reference);
    if (effects->auto_exposure) {
        reference_adapt(frame->exposure, reference_meter(image, &reference->weights),
                        frame->values.step_seconds);
        job.gain = exp2f(frame->exposure->stops);
    }
    if (effects->bloom > 0)
        bloom(reference);
    parallel_rows(image->width, image->height, develop_row, &job);
    parallel_rows(image->width, image->height, output_row, &job);
}
