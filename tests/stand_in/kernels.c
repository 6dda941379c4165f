// Each kernel's argument gives away some settings, and at the last the C reference runs the whole
// chain. A user's kernel does nothing, and the window example's ripple only copies.
#include "stand_in/kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lut.h"
#include "reference/reference.h"
#include "stand_in/arrays.h"

static struct effects effects;
static float step_seconds;
static uint16_t *light; // The last frame's, in case keep_light follows.
static bool has_faulted;

static bool is(const struct launch *launch, const char *kernel)
{
    return !strcmp(launch->kernel, kernel);
}

static bool is_blur(const struct launch *launch)
{
    return strstr(launch->kernel, "blur_") || is(launch, "disc");
}

// NULL unless it is the last of a frame's.
static const struct develop_params *development_in(const struct launch *launch)
{
    const union kernel_params *params = &launch->params.effect;
    if (is_blur(launch))
        return params->blur.target.handle ? NULL : &params->blur.develop;
    return is(launch, "develop") || is(launch, "grade") || is(launch, "sharpen") ? &params->develop
                                                                                 : NULL;
}

struct launch launch_of(const char *kernel, void *const *arguments)
{
    struct launch launch = {0};
    const char *variant = strstr(kernel, "_on_surfaces");
    snprintf(launch.kernel, sizeof launch.kernel, "%.*s",
             (int)(variant ? (size_t)(variant - kernel) : strlen(kernel)), kernel);
    if (is(&launch, "ripple")) {
        launch.params.ripple.source = *(kernel_handle *)arguments[0];
        launch.params.ripple.target = *(kernel_handle *)arguments[1];
    } else {
        memcpy(&launch.params, arguments[0],
               is(&launch, "wave")           ? sizeof launch.params.wave
               : is(&launch, "take_images")  ? sizeof launch.params.take_images
               : is(&launch, "compose")      ? sizeof launch.params.compose
               : is(&launch, "flatten")      ? sizeof launch.params.flatten
               : strstr(kernel, "_geometry") ? sizeof launch.params.take_geometry
                                             : sizeof launch.params.effect);
    }
    return launch;
}

bool launch_gets_stuck(const struct launch *launch)
{
    static unsigned long long frame_count;
    if (!development_in(launch))
        return false;
    has_faulted |= ++frame_count == setting("FAULTS_IN_FRAME");
    return has_faulted || frame_count == setting("HANGS_IN_FRAME");
}

bool kernel_has_faulted(void)
{
    return has_faulted;
}

static struct array *array_under(struct kernel_image image, size_t pixel_bytes,
                                 struct agent *stream)
{
    struct array *array = OBJECT(array, OBJECT(view, image.handle)->array);
    DEMAND(array->width == (size_t)image.size.width && array->height == (size_t)image.size.height &&
               array->pixel_bytes == pixel_bytes,
           "an image is not what the kernel takes it for");
    array_touch(array, stream);
    return array;
}

// Free the result.
static void *pixels_of(const struct array *array)
{
    void *pixels = calloc(array->width * array->height, array->pixel_bytes);
    DEMAND(pixels, "the host has run out of memory");
    array_read(array, 1, pixels);
    return pixels;
}

static struct lut_table table_of(const struct kernel_table *table, size_t entry_count,
                                 struct agent *stream)
{
    struct lut_table out = {.size = (uint32_t)table->size};
    for (int i = 0; out.size > 0 && i < 3; i++) {
        out.low[i] = table->low[i];
        out.high[i] = table->low[i] + 1 / table->scale[i];
        out.entries = range_touch(table->entries, entry_count * sizeof *out.entries, stream);
    }
    return out;
}

static void develop(const struct develop_params *params, struct effects all, struct agent *stream)
{
    const size_t side = (size_t)params->cube.size;
    const struct lut lut = {
        .curves = table_of(&params->curves, (size_t)params->curves.size, stream),
        .cube = table_of(&params->cube, side * side * side, stream),
    };
    all.auto_exposure = params->exposure != 0;
    all.exposure_stops = params->exposure_stops;
    all.bloom = params->bloom_strength;
    all.tonemap = params->tonemap;
    all.lut = lut.curves.size > 0 || lut.cube.size > 0 ? &lut : NULL;
    all.sharpness = params->sharpness;
    all.keeps_light = true;

    const struct array *output = array_under(params->output, 4, stream);
    const struct array *original = array_under(params->original, 8, stream);
    void *input = pixels_of(original);
    free(light);
    light = pixels_of(original);
    struct reference_frame frame = {
        .input = input,
        .light = light,
        .output = pixels_of(output),
        .values = {.step_seconds = step_seconds, .split = params->split},
    };
    if (params->exposure)
        frame.exposure = range_touch(params->exposure, sizeof *frame.exposure, stream);
    struct reference *reference = reference_create(&all, (int)output->width, (int)output->height);
    DEMAND(reference, "the host has run out of memory");
    reference_run(reference, &frame);
    reference_destroy(&reference);
    array_write(output, 1, frame.output);
    free(frame.output);
    free(input);
}

static void check_aux_images(const struct synthetic_load_params *params, struct agent *stream)
{
    const struct array *array = array_under(params->depth, 4, stream);
    float *depths = pixels_of(array);
    uint16_t(*normals)[4] = pixels_of(array_under(params->normal, 8, stream));
    array_under(params->motion, 4, stream);
    for (size_t i = 0; i < array->width * array->height; i++)
        DEMAND(depths[i] > 0 &&
                   !isinf(depths[i]) == (normals[i][0] || normals[i][1] || normals[i][2]),
               "an auxiliary image has not arrived");
    free(depths);
    free(normals);
}

static void copy_rows(const struct launch *launch, struct agent *stream)
{
    const struct rows_params *params = &launch->params.effect.rows;
    const struct array *array =
        array_under(params->image, strchr(launch->kernel, '4') ? 4 : 8, stream);
    void *rows =
        range_touch(params->rows, array->width * array->height * array->pixel_bytes, stream);
    if (launch->kernel[0] == 't')
        array_read(array, 1, rows);
    else
        array_write(array, 1, rows);
}

static void touch_pixels(const void *rows, struct kernel_size size, int pixel_bytes,
                         struct agent *stream)
{
    range_touch((uintptr_t)rows, (size_t)size.width * (size_t)size.height * (size_t)pixel_bytes,
                stream);
}

static void take_images(struct take_images_params params, struct agent *stream)
{
    range_touch((uintptr_t)params.source.data, 1, stream);
    range_touch((uintptr_t)params.surveys, (size_t)params.count * sizeof *params.surveys, stream);
    if (params.copies)
        touch_pixels(params.copies, params.size,
                     params.count * params.source.channels * params.source.element_bytes, stream);
    reference_take_images(params);
}

static void compose(struct compose_params params, struct agent *stream)
{
    for (const struct tile *tile = params.tiles; tile < params.tiles + params.grid.count; tile++) {
        range_touch((uintptr_t)tile, sizeof *tile, stream);
        touch_pixels(tile->array.data, tile->size, (int)tile->array.strides[1], stream);
    }
    if (!params.is_light) {
        touch_pixels(params.rows, params.frame.size, 4, stream);
        reference_compose(params);
        return;
    }
    const struct array *target = array_under(params.frame, 8, stream);
    params.rows = pixels_of(target);
    reference_compose(params);
    array_write(target, 1, params.rows);
    free(params.rows);
}

static void convert_array(const struct launch *launch, struct agent *stream)
{
    if (is(launch, "take_images"))
        take_images(launch->params.take_images, stream);
    if (strstr(launch->kernel, "_geometry")) {
        const struct take_geometry_params *params = &launch->params.take_geometry;
        const void *inputs[] = {params->positions.array.data, params->colours.array.data,
                                params->indices.data};
        for (int i = 0; i < 3; i++) {
            if (inputs[i])
                range_touch((uintptr_t)inputs[i], 1, stream);
        }
        range_touch((uintptr_t)params->target,
                    sizeof *params->target + 16 * (size_t)params->vertex_count +
                        12 * (size_t)params->element_count,
                    stream);
        (is(launch, "take_geometry") ? reference_take_geometry
                                     : reference_sample_geometry)(*params);
    }
    if (is(launch, "compose"))
        compose(launch->params.compose, stream);
    if (is(launch, "flatten")) {
        const struct flatten_params *params = &launch->params.flatten;
        touch_pixels(params->composed.rows, params->composed.frame.size, 4, stream);
        touch_pixels(params->rows, params->composed.frame.size, 4, stream);
        reference_flatten(*params);
    }
}

static void wave(const struct wave_params *params, struct agent *stream)
{
    uint32_t *states = range_touch(params->states, WAVE_BLOCK * sizeof *states, stream);
    const uint32_t steps = WAVE_PARTS * params->steps - (setting("SKIPS_KERNELS") ? 1 : 0);
    let_others_in();
    for (uint32_t step = 0; step < steps; step++) {
        for (int thread = 0; thread < WAVE_BLOCK; thread++)
            states[thread] = states[thread] * params->multiplier + 1;
    }
    shut_others_out();
}

static void copy_image(kernel_handle source, kernel_handle target, struct agent *stream)
{
    struct array *from = OBJECT(array, OBJECT(view, source)->array);
    struct array *to = OBJECT(array, OBJECT(view, target)->array);
    array_touch(from, stream);
    array_touch(to, stream);
    void *pixels = pixels_of(from);
    array_write(to, 1, pixels);
    free(pixels);
}

void launch_run(const struct launch *launch, struct agent *stream)
{
    DEMAND(!(another_thread_has_managed_memory() && setting("IS_OLD")),
           "a kernel runs while the host may be touching managed memory");
    const union kernel_params *params = &launch->params.effect;
    if (is(launch, "wave"))
        wave(&launch->params.wave, stream);
    if (is(launch, "ripple"))
        copy_image(launch->params.ripple.source, launch->params.ripple.target, stream);
    if (is(launch, "synthetic_load"))
        check_aux_images(&params->synthetic_load, stream);
    if (strstr(launch->kernel, "_rows_of_"))
        copy_rows(launch, stream);
    convert_array(launch, stream);
    if (is(launch, "take_weights")) {
        effects.has_transparency = true;
        effects.is_premultiplied = params->alpha.is_premultiplied;
    }
    if (is(launch, "keep_light"))
        array_write(array_under(params->develop.output, 8, stream), 1, light);
    if (is(launch, "meter"))
        step_seconds = params->meter.step_seconds;
    if (is_blur(launch)) {
        effects.blur = is(launch, "disc")         ? BLUR_DISC
                       : params->blur.falloff > 0 ? BLUR_GAUSS
                                                  : BLUR_BOX;
        effects.blur_radius = params->blur.radius;
    }
    if (development_in(launch)) {
        effects.sharpens = is(launch, "sharpen");
        if (!setting("SKIPS_KERNELS"))
            develop(development_in(launch), effects, stream);
        effects = (struct effects){0};
    }
}
