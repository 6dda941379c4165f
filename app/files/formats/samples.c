#include "files/formats/samples.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/text.h"
#include "reference/encoding.h"
#include "reference/parallel.h"

#define RUN 256 // Pixels that are converted at once.

#define FAINTEST_ALPHA (0.5f / 255) // Anything less is 0 in a PNG.
#define LOSSY_NOISE 0.1f            // What a codec may leave in whole numbers that should be 0.

enum status samples_check_size(uint64_t width, uint64_t height)
{
    if (width > MAX_SIDE || height > MAX_SIDE)
        return FAIL(STATUS_BAD_INPUT,
                    "%" PRIu64 "x%" PRIu64
                    " is beyond the limit of %d pixels a side; scale it down",
                    width, height, MAX_SIDE);
    return width * height > 0
               ? STATUS_OK
               : FAIL(STATUS_BAD_INPUT, "it has no size, so it is truncated or damaged");
}

void samples_set_channels(struct samples *samples, uint32_t channels)
{
    samples->channels = channels;
    samples->model = channels < 3 ? MODEL_GREY : MODEL_RGB;
    samples->alpha = channels % 2 == 0 ? ALPHA_STRAIGHT : ALPHA_NONE;
}

size_t samples_pixel_bytes(const struct samples *samples)
{
    static const size_t bytes[] = {
        [SAMPLE_8] = 1, [SAMPLE_16] = 2, [SAMPLE_HALF] = 2, [SAMPLE_FLOAT] = 4};
    return samples->channels * bytes[samples->type];
}

enum status samples_allocate(struct samples *samples, uint64_t width, uint64_t height)
{
    TRY(samples_check_size(width, height));
    samples->size = (struct extent){(uint32_t)width, (uint32_t)height};
    samples->data = calloc(extent_pixels(samples->size), samples_pixel_bytes(samples));
    return samples->data ? STATUS_OK : FAIL_NO_MEMORY();
}

void *samples_row(const struct samples *samples, size_t y)
{
    return (char *)samples->data + y * samples->size.width * samples_pixel_bytes(samples);
}

enum status samples_keep_profile(struct samples *samples, const void *profile, size_t bytes)
{
    if (bytes == 0)
        return STATUS_OK;
    uint8_t *copy = malloc(bytes);
    if (!copy)
        return FAIL_NO_MEMORY();
    samples->colour.profile = (struct bytes){profile ? memcpy(copy, profile, bytes) : copy, bytes};
    return STATUS_OK;
}

void samples_free(struct samples *samples)
{
    free(samples->data);
    free((void *)samples->colour.profile.data);
    *samples = (struct samples){0};
}

// The result is finite, and from 0 to 1 if the sample is a whole number.
static float value_at(const struct samples *samples, size_t index)
{
    const uint32_t max_value = samples->max_value;
    if (samples->type == SAMPLE_8)
        return (float)((uint8_t *)samples->data)[index] / UINT8_MAX;
    if (samples->type == SAMPLE_16)
        return fminf((float)((uint16_t *)samples->data)[index] /
                         (float)(max_value ? max_value : UINT16_MAX),
                     1);
    const float value = samples->type == SAMPLE_HALF
                            ? half_to_float(((uint16_t *)samples->data)[index])
                            : ((float *)samples->data)[index];
    return isnan(value) ? 0 : isinf(value) ? copysignf(HALF_MAX, value) : value;
}

// A value counts only if it is further above white than a resize could have overshot.
static bool exceeds_white(const struct samples *samples)
{
    for (size_t i = 0; i < extent_pixels(samples->size) * samples->channels; i++) {
        if (i % samples->channels < samples->model && value_at(samples, i) > 1.25f)
            return true;
    }
    return false;
}

void samples_settle_floats(struct samples *samples, enum float_meaning chosen,
                           enum float_meaning usual)
{
    if (samples->type < SAMPLE_HALF)
        return;
    const enum float_meaning meaning = chosen != FLOATS_AUTO    ? chosen
                                       : exceeds_white(samples) ? FLOATS_LINEAR
                                                                : usual;
    samples->is_scene_light = meaning == FLOATS_LINEAR;
    if (samples->is_scene_light) {
        samples->colour.transfer = TRANSFER_POWER;
        samples->colour.exponent = 1;
    }
    if (chosen == FLOATS_AUTO && samples->colour.profile.size == 0)
        APPEND(samples->remark, "%sit does not say what its floats mean, so they are taken for %s",
               *samples->remark ? "; " : "",
               samples->is_scene_light
                   ? "linear scene light; --floats srgb takes them for a finished picture"
                   : "a finished sRGB picture; --floats linear takes them for scene light");
}

static float alpha_at(const struct samples *samples, size_t pixel)
{
    if (samples->alpha == ALPHA_NONE)
        return 1;
    return fminf(fmaxf(value_at(samples, pixel * samples->channels + samples->model), 0), 1);
}

static float brightest_at(const struct samples *samples, size_t pixel)
{
    float brightest = 0;
    for (size_t i = 0; i < samples->model; i++)
        brightest = fmaxf(brightest, value_at(samples, pixel * samples->channels + i));
    return brightest;
}

// Whether some light would be lost if the colours were divided by their alpha.
static bool has_glow(const struct samples *samples)
{
    if (samples->alpha != ALPHA_PREMULTIPLIED || samples->is_inverted ||
        samples->model == MODEL_CMYK)
        return false;
    const float noise = samples->type < SAMPLE_HALF ? LOSSY_NOISE : 0;
    for (size_t i = 0; i < extent_pixels(samples->size); i++) {
        const float alpha = alpha_at(samples, i);
        const float most = alpha < FAINTEST_ALPHA ? alpha + noise : alpha * HALF_MAX;
        if (alpha < 1 && brightest_at(samples, i) > most)
            return true;
    }
    return false;
}

// Colours are converted with straight alpha, so a premultiplied one is first divided by this.
static float divisor_at(const struct samples *samples, size_t pixel, bool glows)
{
    if (samples->alpha != ALPHA_PREMULTIPLIED)
        return 1;
    const float least = glows ? fminf(brightest_at(samples, pixel), 1) : 0; // Less would clip.
    const float divisor = fmaxf(alpha_at(samples, pixel), least);
    return divisor > 0 ? divisor : 1;
}

static void unpack(const struct samples *samples, size_t pixel, float divisor, float colour[4])
{
    const size_t first = pixel * samples->channels;
    const float most = samples->type < SAMPLE_HALF ? 1 : INFINITY;
    for (size_t i = 0; i < 4; i++) {
        const float value =
            i < samples->model ? fminf(value_at(samples, first + i) / divisor, most) : 0;
        colour[i] = i >= samples->model ? colour[0] : samples->is_inverted ? 1 - value : value;
    }
}

static size_t upright_index(const struct samples *samples, size_t x, size_t y)
{
    const struct extent size = samples->size;
    if (samples->orientation.mirrors_x)
        x = size.width - 1 - x;
    if (samples->orientation.mirrors_y)
        y = size.height - 1 - y;
    return samples->orientation.swaps_axes ? x * size.height + y : y * size.width + x;
}

struct job {
    const struct samples *samples;
    struct colour_conversion conversion;
    uint16_t *pixels;
    bool glows;
    atomic_bool has_transparency;
};

// Each pixel goes straight to its upright place, so a turn needs no second copy.
static void convert_row(void *argument, int y)
{
    struct job *job = argument;
    const uint32_t width = job->samples->size.width;
    bool has_transparency = false;
    for (uint32_t left = 0; left < width; left += RUN) {
        const uint32_t count = width - left < RUN ? width - left : RUN;
        float colours[RUN][4] = {0};
        float divisors[RUN];
        const size_t first = (size_t)y * width + left;
        for (uint32_t i = 0; i < count; i++) {
            divisors[i] = divisor_at(job->samples, first + i, job->glows);
            unpack(job->samples, first + i, divisors[i], colours[i]);
        }
        colour_convert(&job->conversion, colours, count);
        for (uint32_t i = 0; i < count; i++) {
            uint16_t *out = &job->pixels[4 * upright_index(job->samples, left + i, (size_t)y)];
            const float alpha = alpha_at(job->samples, first + i);
            for (int channel = 0; channel < 3; channel++)
                out[channel] =
                    half_from_float(colours[i][channel] * (job->glows ? divisors[i] : 1));
            out[3] = half_from_float(alpha);
            has_transparency |= alpha < 1;
        }
    }
    if (has_transparency)
        job->has_transparency = true;
}

enum status samples_to_picture(struct samples *samples, struct picture *out)
{
    const struct extent size = samples->size;
    const struct extent shown =
        picture_shown_size(&(struct picture){size, .pixel_aspect = samples->pixel_aspect});
    TRY(samples_check_size(shown.width, shown.height));
    TRY(picture_allocate(
        samples->orientation.swaps_axes ? (struct extent){size.height, size.width} : size, out));
    struct job job = {samples, colour_conversion_open(samples->model, samples->colour), out->pixels,
                      has_glow(samples), false};
    parallel_rows((int)size.width, (int)size.height, convert_row, &job);
    colour_conversion_close(&job.conversion);

    const struct colour_tag *tag = &job.conversion.tag;
    samples->colour.is_unreadable = tag->is_unreadable;
    out->has_transparency = job.has_transparency;
    out->pixel_aspect = samples->pixel_aspect;
    out->glows = job.glows;
    out->is_scene_light =
        samples->is_scene_light || tag->transfer == TRANSFER_PQ || tag->transfer == TRANSFER_HLG;
    return STATUS_OK;
}
