// The C reference against values worked out from the formulas.
#include "reference/encoding.h"
#include "reference/reference.h"
#include "reference/steps.h"
#include "support/images.h"

#define HALF_INFINITY 0x7c00
#define HALF_NAN 0x7e00

static const struct light_image opaque; // As weights.

static struct light_image flat_image(int width, int height, float value)
{
    const size_t count = (size_t)width * (size_t)height;
    const struct light_image image = {width, height, calloc(count, sizeof(struct rgb))};
    require(image.pixels, "out of memory");
    for (size_t i = 0; i < count; i++)
        image.pixels[i] = (struct rgb){value, value, value};
    return image;
}

TEST(srgb_gives_its_check_values)
{
    assert_near(srgb_encode(0.18f), 0.461356, 1e-6);
    assert_near(srgb_decode(0.5f), 0.214041, 1e-6);
}

TEST(every_code_survives_half_precision)
{
    for (int code = 0; code < 256; code++) {
        const float light = half_to_float(half_from_float(srgb_decode((float)code / 255)));
        assert_int_equal(lrintf(srgb_encode(light) * 255), code);
    }
}

TEST(halves_round_trip_and_saturate)
{
    for (uint16_t half = 0; half < HALF_INFINITY; half++)
        assert_int_equal(half_from_float(half_to_float(half)), half);
    assert_near(half_to_float(0xc000), -2, 0);
    assert_near(half_to_float(0x0001), 0x1p-24, 0);
    assert_near(half_to_float(half_from_float(1e9f)), 65504, 0);
    assert_near(half_to_float(half_from_float(INFINITY)), 65504, 0);
    assert_int_equal(half_from_float(NAN), 0);
    assert_true(isnan(half_to_float(HALF_NAN)));
}

TEST(tone_mappers_give_their_check_values)
{
    static const struct {
        enum tonemap tonemap;
        double grey_18, grey_100, colour[3];
    } checks[] = {
        {TONEMAP_REINHARD, 0.15254, 0.5, {0.8, 0.5, 0.2}},
        {TONEMAP_NEUTRAL, 0.14, 0.86909, {0.98326, 0.46830, 0.33956}},
        {TONEMAP_ACES, 0.10559, 0.61912, {0.99489, 0.66338, 0.31668}},
        {TONEMAP_AGX, 0.21447, 0.58998, {0.91793, 0.61580, 0.37493}},
        {TONEMAP_NONE, 0.18, 1, {1, 1, 0.25}},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const enum tonemap tonemap = checks[i].tonemap;
        assert_near(reference_tonemap(tonemap, (struct rgb){0.18f, 0.18f, 0.18f}).r,
                    checks[i].grey_18, 2e-5);
        assert_near(reference_tonemap(tonemap, (struct rgb){1, 1, 1}).r, checks[i].grey_100, 2e-5);
        assert_near(reference_tonemap(tonemap, (struct rgb){0}).r, 0, 0);
        const struct rgb colour = reference_tonemap(tonemap, (struct rgb){4, 1, 0.25f});
        assert_near(colour.r, checks[i].colour[0], 2e-5);
        assert_near(colour.g, checks[i].colour[1], 2e-5);
        assert_near(colour.b, checks[i].colour[2], 2e-5);
    }
}

static float meter_flat(float value)
{
    const struct light_image image = flat_image(300, 20, value);
    const float stops = reference_meter(&image, &opaque);
    free(image.pixels);
    return stops;
}

TEST(flat_pictures_are_exposed_to_middle_grey_without_jumps)
{
    float previous = meter_flat(exp2f(-6));
    for (int step = 1; step < 1000; step++) {
        const float value = exp2f(-6 + (float)step / 100);
        const float stops = meter_flat(value);
        assert_near(stops, log2f(0.18f / value), 0.03);
        assert_near(stops, previous, 0.015);
        previous = stops;
    }
    assert_near(meter_flat(0), 0, 0);
}

TEST(meter_ignores_black_and_a_small_sun)
{
    const struct light_image image = flat_image(100, 100, 0.5f);
    for (int i = 0; i < 5000; i++)
        image.pixels[i] = i < 200 ? (struct rgb){9000, 9000, 9000} : (struct rgb){0};
    assert_near(reference_meter(&image, &opaque), log2(0.18 / 0.5), 0.03);
    free(image.pixels);
}

TEST(the_meter_follows_any_scale_that_halves_hold)
{
    for (int stop = -24; stop <= 15; stop++)
        assert_near(meter_flat(exp2f((float)stop)), log2(0.18) - stop, 0.03);

    const struct light_image image = {100, 50, (struct rgb *)make_scene_light(100, 50, 1)};
    const float stops = reference_meter(&image, &opaque);
    static const float factors[] = {1e4f, 1e-7f}; // So 10^4 times the scene, and then 10^-3 times.
    float scale = 1;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        scale *= factors[i];
        for (size_t pixel = 0; pixel < light_pixels(&image); pixel++)
            image.pixels[pixel] = rgb_scaled(image.pixels[pixel], factors[i]);
        assert_near(reference_meter(&image, &opaque), stops - log2f(scale), 0.02);
    }
    free(image.pixels);
}

TEST(deep_shadows_do_not_wash_out_the_rest)
{
    const struct light_image image = flat_image(100, 100, 1);
    for (int i = 0; i < 5000; i++)
        image.pixels[i] = (struct rgb){1e-7f, 1e-7f, 1e-7f};
    assert_near(reference_meter(&image, &opaque), log2(0.18) + METER_DEPTH_STOPS / 2.0, 0.03);
    free(image.pixels);
}

TEST(exposure_starts_at_its_target_then_adapts)
{
    struct exposure exposure = {0};
    reference_adapt(&exposure, 2, 0.5f);
    assert_near(exposure.stops, 2, 0);
    reference_adapt(&exposure, 0, 0.5f);
    assert_near(exposure.stops, 2 * exp(-1.5), 1e-6);
    exposure.stops = 0;
    reference_adapt(&exposure, 2, 0.5f);
    assert_near(exposure.stops, 2 - 2 * exp(-0.5), 1e-6);
}

// Frees `image`, and returns the first level.
static struct light_image bloom_of(struct light_image image)
{
    struct light_image levels[BLOOM_LEVELS];
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        const struct light_image *above = i == 0 ? &image : &levels[i - 1];
        levels[i] = flat_image((above->width + 1) / 2, (above->height + 1) / 2, 0);
    }
    reference_bloom(&image, levels);
    free(image.pixels);
    for (int i = 1; i < BLOOM_LEVELS; i++)
        free(levels[i].pixels);
    return levels[0];
}

TEST(bloom_keeps_a_constant)
{
    const struct light_image sum = bloom_of(flat_image(51, 7, 3));
    for (int i = 0; i < sum.width * sum.height; i++)
        assert_near(sum.pixels[i].g, 3 * BLOOM_LEVELS, 1e-4);
    free(sum.pixels);
}

TEST(bloom_keeps_a_lights_energy_and_centre)
{
    const struct light_image image = flat_image(1024, 1024, 0);
    for (int i = 0; i < 4; i++)
        light_row(&image, 511 + i / 2)[511 + i % 2].r = 1;
    const struct light_image sum = bloom_of(image);
    double total = 0;
    double moment = 0;
    for (int i = 0; i < sum.width * sum.height; i++) {
        total += sum.pixels[i].r;
        moment += sum.pixels[i].r * (i % sum.width + 0.5);
    }
    assert_near(total, BLOOM_LEVELS, 1e-3); // Four pixels of 1 are one texel of 1 at half size.
    assert_near(moment / total, 256, 1e-3);
    free(sum.pixels);
}

TEST(nan_and_infinity_do_not_spread)
{
    enum {
        SIDE = 128,
        BAD = 4 * (64 * SIDE + 64)
    };
    static uint16_t input[4 * SIDE * SIDE];
    static uint8_t output[4 * SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(input); i++)
        input[i] = half_from_float(0.5f);
    input[BAD] = HALF_NAN;
    input[BAD + 1] = HALF_INFINITY;

    const struct effects effects = {.auto_exposure = true, .bloom = 0.04f, .tonemap = TONEMAP_NONE};
    struct reference *reference = reference_create(&effects, SIDE, SIDE);
    reference_run(reference, &(struct reference_frame){.input = input,
                                                       .output = output,
                                                       .exposure = &(struct exposure){0}});
    reference_destroy(&reference);

    assert_in_range(output[0], 117, 119);
    assert_int_equal(output[BAD + 1], 255);
    for (size_t i = 0; i < COUNT_OF(output); i++) {
        if (i != BAD && i != BAD + 1)
            assert_near(output[i], output[i % 4], 1);
    }
}

// A single light shows a blur's weights.
static struct light_image blurred_light(enum blur blur, int radius, int x)
{
    struct light_image image = flat_image(21, 21, 0);
    struct light_image spare = flat_image(21, 21, 0);
    light_row(&image, 10)[x].r = 1;
    reference_blur(blur, radius, &image, &spare);
    free(spare.pixels);
    return image;
}

TEST(blurs_have_their_shapes)
{
    const struct light_image box = blurred_light(BLUR_BOX, 8, 10);
    const struct light_image disc = blurred_light(BLUR_DISC, 8, 10);
    const struct light_image gauss = blurred_light(BLUR_GAUSS, 3, 10);
    for (int i = 0; i < 21 * 21; i++) {
        const int dx = abs(i % 21 - 10);
        const int dy = abs(i / 21 - 10);
        assert_near(box.pixels[i].r, (dx <= 8 && dy <= 8) / 289.0, 1e-7);
        assert_near(disc.pixels[i].r, (dx * dx + dy * dy <= 64) / 197.0, 1e-7);
        // With a sigma of 1, seven taps add up to 2.50595.
        assert_near(gauss.pixels[i].r,
                    (dx <= 3 && dy <= 3) * exp(-(dx * dx + dy * dy) / 2.0) / (2.50595 * 2.50595),
                    1e-6);
    }
    free(box.pixels);
    free(disc.pixels);
    free(gauss.pixels);
}

TEST(a_blur_larger_than_the_image_repeats_its_edges)
{
    const struct light_image box = blurred_light(BLUR_BOX, 64, 0);
    assert_near(light_row(&box, 0)[0].r, 65.0 / (129 * 129), 1e-7);
    assert_near(light_row(&box, 20)[20].r, 45.0 / (129 * 129), 1e-7);
    free(box.pixels);
}

TEST(a_cube_is_read_by_tetrahedra_after_its_curves)
{
    float corners[8][4] = {[7] = {1, 1, 1}};
    struct lut lut = {.cube = {2, .high = {1, 1, 1}, .entries = corners}};
    const struct rgb orders[] = {{0.7f, 0.5f, 0.2f}, {0.2f, 0.7f, 0.5f}, {0.5f, 0.2f, 0.7f}};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        assert_near(reference_look_up(&lut, orders[i]).g, 0.2, 1e-6); // Trilinear would give 0.07.

    for (int i = 0; i < 8 * 3; i++)
        corners[i / 3][i % 3] = (float)(i / 3 >> i % 3 & 1);
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const struct rgb same = reference_look_up(&lut, orders[i]);
        assert_near(fabsf(same.r - orders[i].r) + fabsf(same.g - orders[i].g) +
                        fabsf(same.b - orders[i].b),
                    0, 1e-6);
    }

    float curves[3][4] = {{0, 0, 0}, {0.1f, 0.2f, 4}, {1, 1, 4}};
    lut.curves = (struct lut_table){3, {0, -1, 0}, {1, 3, 1}, curves};
    lut.cube.high[0] = 2;
    const struct rgb shaped = reference_look_up(&lut, orders[0]);
    assert_near(shaped.r, 0.46 / 2, 1e-6);
    assert_near(shaped.g, 0.15, 1e-6);
    assert_near(shaped.b, 1, 0);
}

TEST(sharpening_gives_its_check_values)
{
    const struct light_image image = flat_image(3, 3, 0.4f);
    image.pixels[4] = (struct rgb){0.5f, 0.5f, 0.5f};
    assert_near(reference_sharpen(&image, &opaque, 1, 1, 0).r, 0.58090, 1e-5);
    assert_near(reference_sharpen(&image, &opaque, 1, 1, 1).b, 0.75155, 1e-5);
    assert_near(reference_sharpen(&image, &opaque, 0, 0, 1).g, 0.4, 1e-6);
    free(image.pixels);

    const struct light_image black = flat_image(1, 1, 0);
    black.pixels->r = 0.3f;
    assert_near(reference_sharpen(&black, &opaque, 0, 0, 1).r, 0.3f, 0);
    free(black.pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(srgb_gives_its_check_values),
        cmocka_unit_test(every_code_survives_half_precision),
        cmocka_unit_test(halves_round_trip_and_saturate),
        cmocka_unit_test(tone_mappers_give_their_check_values),
        cmocka_unit_test(flat_pictures_are_exposed_to_middle_grey_without_jumps),
        cmocka_unit_test(meter_ignores_black_and_a_small_sun),
        cmocka_unit_test(the_meter_follows_any_scale_that_halves_hold),
        cmocka_unit_test(deep_shadows_do_not_wash_out_the_rest),
        cmocka_unit_test(exposure_starts_at_its_target_then_adapts),
        cmocka_unit_test(bloom_keeps_a_constant),
        cmocka_unit_test(bloom_keeps_a_lights_energy_and_centre),
        cmocka_unit_test(nan_and_infinity_do_not_spread),
        cmocka_unit_test(blurs_have_their_shapes),
        cmocka_unit_test(a_blur_larger_than_the_image_repeats_its_edges),
        cmocka_unit_test(a_cube_is_read_by_tetrahedra_after_its_curves),
        cmocka_unit_test(sharpening_gives_its_check_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
