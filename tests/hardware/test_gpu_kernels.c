// The kernels against their C reference, with no Vulkan involved.
#include "base/settings.h"
#include "commands/bench/test_picture.h"
#include "files/cube.h"
#include "hardware/gpu_test.h"
#include "reference/encoding.h"
#include "reference/reference.h"
#include "stages/effects/effect_runner.h"

#define TOLERANCE 2

static baton_context *context;
static CUstream stream;

static struct lut look;
static int worst_difference;

// A run of frames, in which both sides carry their exposure along.
struct comparison {
    struct effect_runner runner;
    struct exposure exposure, gpu_exposure;
    int32_t split;
    bool hides_textures;
};

static int start_cuda(void **state)
{
    (void)state;
    assert_baton(baton_context_create(&(baton_context_params){0}, &context));
    assert_ok(cuda_load());
    assert_ok(CU(cuCtxSetCurrent, baton_context_cuda_context(context)));
    assert_ok(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    assert_ok(test_lut_create(&look));
    return 0;
}

static int stop_cuda(void **state)
{
    (void)state;
    print_message("the largest difference was %d\n", worst_difference);
    lut_free(&look);
    assert_ok(CU(cuStreamDestroy, stream));
    baton_context_destroy(&context);
    return 0;
}

static uint16_t *make_input(struct extent size, float brightness)
{
    uint32_t seed = size.width * 31 + size.height;
    float *light = make_scene_light((int)size.width, (int)size.height, seed);
    uint16_t *input = calloc(extent_pixels(size), 4 * sizeof *input);
    require(input, "out of memory");
    for (size_t i = 0; i < 4 * extent_pixels(size); i++)
        input[i] = half_from_float(i % 4 < 3 ? brightness * light[i - i / 4] : random_unit(&seed));
    free(light);
    return input;
}

static void run_kernels(struct comparison *run, const struct frame *frame, uint16_t *input,
                        struct image result)
{
    struct effect_runner *runner = &run->runner;
    struct scratch in = {0};
    struct scratch out = {0};
    assert_ok(scratch_create_image(&in, frame->size, INPUT));
    assert_ok(scratch_create_image(&out, frame->size, OUTPUT));

    memset(result.rgba, 0xa5,
           4 * extent_pixels(frame->size)); // Shows up a pixel that is never written.
    assert_ok(scratch_upload(&out, result.rgba, stream));
    assert_ok(scratch_upload(&in, input, stream));
    struct effect_runner view = *runner;
    struct plan_handles source = in.handles;
    if (run->hides_textures) {
        source.texture = source.surface;
        for (int i = 0; i < PLAN_MAX_RESOURCES; i++)
            view.handles[i].texture = view.handles[i].surface;
        for (int i = 0; i < view.plan.launch_count; i++)
            assert_ok(CU(cuModuleGetFunction, &view.kernels[i],
                         view.modules[view.plan.launches[i].module],
                         view.plan.launches[i].kernel_on_surfaces));
    }
    const struct plan_handles images[MAX_SLOT_IMAGES] = {[INPUT] = source, [OUTPUT] = out.handles};
    assert_ok(effect_runner_run(&view, frame, images, stream));
    assert_ok(scratch_download(&out, result.rgba, stream));
    effect_runner_release(runner, stream);
    scratch_destroy(&in);
    scratch_destroy(&out);
}

// Frees `input`.
static void compare_frame(struct comparison *run, const struct effects *effects, struct extent size,
                          uint16_t *input)
{
    const struct frame frame = {.size = size,
                                .values = {.step_seconds = 0.1f, .split = run->split}};
    const struct image actual = image_blank((int)size.width, (int)size.height);
    const struct image expected = image_blank(actual.width, actual.height);
    struct plan plan;
    plan_build(&plan, effects, extent_for_kernels(size));
    assert_ok(effect_runner_prepare(&run->runner, &plan, &run->gpu_exposure, stream));
    run_kernels(run, &frame, input, actual);

    struct reference *reference = reference_create(effects, actual.width, actual.height);
    reference_run(reference, &(struct reference_frame){input, expected.rgba, &run->exposure,
                                                       frame.values, NULL});
    reference_destroy(&reference);

    const int difference = largest_difference(actual, expected);
    free(actual.rgba);
    free(expected.rgba);
    free(input);
    worst_difference = difference > worst_difference ? difference : worst_difference;
    require(difference <= TOLERANCE,
            "%ux%u, blur %s, bloom %g, tone mapper %d, LUT %d, sharpening %d: off by %d",
            size.width, size.height, blur_text(effects).text, effects->bloom, (int)effects->tonemap,
            effects->lut != NULL, effects->sharpens, difference);
}

// With textures, and with none, as where inline's are refused. Frees `input`.
static void compare(const struct effects *effects, struct extent size, uint16_t *input)
{
    const size_t bytes = extent_pixels(size) * LINEAR_PIXEL_BYTES;
    uint16_t *inputs[] = {input, malloc(bytes)};
    require(inputs[1], "out of memory");
    memcpy(inputs[1], input, bytes);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        struct comparison run = {.hides_textures = i == 1};
        assert_ok(effect_runner_create(&run.runner));
        compare_frame(&run, effects, size, inputs[i]);
        effect_runner_destroy(&run.runner);
    }
}

static struct effects blurred(struct effects effects, enum blur blur, int radius)
{
    effects.blur = blur;
    effects.blur_radius = radius;
    return effects;
}

static struct effects graded(struct effects effects)
{
    effects.lut = &look;
    effects.sharpens = true;
    effects.sharpness = 0.5f;
    return effects;
}

// At full strength, an error in the bloom is not diluted by the picture.
TEST(default_effects_and_pure_bloom_match_at_any_size)
{
    static const struct extent sizes[] = {{1, 1},     {2, 3},     {128, 4},     {3, 700},  {61, 33},
                                          {256, 256}, {515, 201}, {1921, 1081}, {16384, 9}};
    const struct effects pure_bloom = {
        .exposure_stops = -2, .bloom = 1, .tonemap = TONEMAP_REINHARD};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        compare(&default_effects, sizes[i], make_input(sizes[i], 1));
        compare(&pure_bloom, sizes[i], make_input(sizes[i], 1));
    }
}

TEST(every_tone_mapper_matches_with_and_without_the_rest)
{
    const struct extent size = {515, 201};
    for (int tonemap = TONEMAP_NEUTRAL; tonemap <= TONEMAP_NONE; tonemap++) {
        struct effects effects = default_effects;
        effects.tonemap = (enum tonemap)tonemap;
        compare(&effects, size, make_input(size, 1));
        compare(&(struct effects){.tonemap = effects.tonemap}, size, make_input(size, 1));
        effects = graded(effects);
        compare(&effects, size, make_input(size, 1));
    }
}

TEST(blurs_match_at_every_radius)
{
    for (enum blur blur = BLUR_BOX; blur <= BLUR_DISC; blur++) {
        for (int radius = 1; radius <= BLUR_MAX_RADIUS; radius++) {
            const struct extent size =
                radius % 2 ? (struct extent){331, 21} : (struct extent){23, 297};
            const struct effects effects = blurred(plain_effects, blur, radius);
            compare(&effects, size, make_input(size, 1));
        }
    }
}

TEST(blurs_match_at_any_size_alone_and_before_the_rest)
{
    static const struct extent sizes[] = {{1, 1}, {2, 3}, {61, 33}, {288, 288}, {705, 419}};
    static const int radii[] = {1, 4, 14, 64};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(radii); i++) {
        const struct extent size = sizes[i / COUNT_OF(radii)];
        for (enum blur blur = BLUR_BOX; blur <= BLUR_DISC; blur++) {
            const struct effects alone = blurred(plain_effects, blur, radii[i % COUNT_OF(radii)]);
            const struct effects all = blurred(graded(default_effects), blur, alone.blur_radius);
            compare(&alone, size, make_input(size, 1));
            compare(&all, size, make_input(size, 1));
        }
    }
}

// The ground is 2^30 times darker than the suns, and is exposed to mid grey.
TEST(a_sun_leaves_no_streak_in_the_dark)
{
    const struct extent size = {700, 400};
    const struct effects lifted = {.exposure_stops = 12, .tonemap = TONEMAP_NONE};
    for (enum blur blur = BLUR_BOX; blur <= BLUR_DISC; blur++) {
        uint16_t *input = make_input(size, 1);
        uint32_t seed = 9;
        for (size_t i = 0; i < 4 * extent_pixels(size); i++) {
            const bool is_sun = i / 4 % size.width % 211 < 9 && i / 4 / size.width % 173 < 9;
            input[i] = half_from_float((is_sun ? 0x1p15f : 0x1p-15f) * (1 + random_unit(&seed)));
        }
        const struct effects effects = blurred(lifted, blur, 14);
        compare(&effects, size, input);
    }
}

// Noise, so that a wrong entry cannot pass for a right one. Some of it is outside 0 to 1.
static struct lut_table random_table(uint32_t size, size_t entry_count)
{
    struct lut_table table = {
        size, {0, -0.25f, 0.1f}, {1, 1.5f, 0.9f}, calloc(entry_count + 1, sizeof *table.entries)};
    require(table.entries, "out of memory");
    uint32_t seed = size + 1;
    for (size_t i = 0; i < 3 * entry_count; i++)
        table.entries[i / 3][i % 3] = 0.5f + 1.2f * (random_unit(&seed) - 0.5f);
    return table;
}

TEST(luts_of_every_kind_match)
{
    static const uint32_t curves_and_cube[][2] = {{0, 2}, {0, 33},   {0, 256},
                                                  {2, 0}, {1024, 0}, {7, 5}};
    const struct extent size = {515, 201};
    for (size_t i = 0; i < COUNT_OF(curves_and_cube); i++) {
        const size_t length = curves_and_cube[i][0];
        const size_t side = curves_and_cube[i][1];
        struct lut lut = {.curves = random_table(length, length),
                          .cube = random_table(side, side * side * side)};
        compare(&(struct effects){.tonemap = TONEMAP_REINHARD, .lut = &lut}, size,
                make_input(size, 1));
        lut_free(&lut);
    }
}

TEST(sharpening_matches_alone_and_after_the_rest)
{
    static const struct extent sizes[] = {{1, 1},   {2, 3},   {62, 14},
                                          {63, 15}, {3, 700}, {1921, 1081}};
    for (size_t i = 0; i < COUNT_OF(sizes) * 3; i++) {
        const struct extent size = sizes[i / 3];
        struct effects alone = plain_effects;
        struct effects all = graded(default_effects);
        alone.sharpens = true;
        alone.sharpness = all.sharpness = (float)(i % 3) / 2;
        compare(&alone, size, make_input(size, 1));
        compare(&all, size, make_input(size, 1));
    }
}

TEST(exposure_adapts_alike_through_resizes)
{
    static const float brightness[] = {1, 30, 30, 0, 0.01f, 1};
    struct comparison run = {0};
    assert_ok(effect_runner_create(&run.runner));
    for (uint32_t i = 0; i < COUNT_OF(brightness); i++) {
        const struct extent size = {200 + 40 * i, 300 - 30 * i};
        compare_frame(&run, &default_effects, size, make_input(size, brightness[i]));
    }
    effect_runner_destroy(&run.runner);
}

TEST(exposure_matches_at_any_scale)
{
    static const float scales[] = {1e-5f, 1e-3f, 1e4f};
    const struct extent size = {301, 177};
    const struct effects metered = {.auto_exposure = true};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        compare(&metered, size, make_input(size, scales[i]));
}

// Blocks of it are out of sight, and the rest has any alpha.
static void compare_transparent(struct effects effects, struct extent size)
{
    uint16_t *input = make_input(size, 1);
    for (size_t i = 0; i < extent_pixels(size); i++) {
        if ((i % size.width / 17 + i / size.width / 11) % 3 == 1)
            input[4 * i + 3] = 0;
    }
    effects.has_transparency = true;
    compare(&effects, size, input);
}

TEST(transparent_frames_match_with_every_effect)
{
    static const struct extent sizes[] = {{1, 1}, {2, 3}, {61, 33}, {515, 201}};
    const struct effects pure_bloom = {.bloom = 1, .tonemap = TONEMAP_REINHARD};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        compare_transparent(default_effects, sizes[i]);
        compare_transparent(pure_bloom, sizes[i]);
        for (enum blur blur = BLUR_NONE; blur <= BLUR_DISC; blur++) {
            compare_transparent(blurred(plain_effects, blur, 4), sizes[i]);
            compare_transparent(blurred(graded(default_effects), blur, 14), sizes[i]);
        }
    }
}

TEST(the_split_matches_inside_a_warp)
{
    const struct extent size = {200, 50};
    struct comparison run = {.split = 77};
    assert_ok(effect_runner_create(&run.runner));
    const struct effects chains[] = {default_effects, blurred(plain_effects, BLUR_BOX, 5),
                                     blurred(plain_effects, BLUR_DISC, 5),
                                     blurred(graded(default_effects), BLUR_GAUSS, 5)};
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        compare_frame(&run, &chains[i], size, make_input(size, 1));
    effect_runner_destroy(&run.runner);
}

TEST(extreme_values_match_and_do_not_spread)
{
    static const uint16_t extremes[] = {0x7e00, 0x7c00, 0xfc00, 0xbc00}; // NaN, +-infinity, -1.
    const struct extent size = {301, 177};
    for (enum blur blur = BLUR_NONE; blur <= BLUR_DISC; blur++) {
        uint16_t *input = make_input(size, 1);
        uint32_t seed = 5;
        for (size_t i = 0; i < 200; i++)
            input[next_random(&seed) % (4 * extent_pixels(size))] =
                extremes[i % COUNT_OF(extremes)];
        const struct effects effects = blurred(default_effects, blur, 4);
        compare(&effects, size, input);
    }

    const struct effects dimmed = {.exposure_stops = -17, .bloom = 0.5f};
    compare(&dimmed, size, make_input(size, 1e9f));
}

// Small enough for racecheck, yet with several blocks along each axis.
TEST(every_kernel_matches_at_a_small_size)
{
    static const int radii[] = {2, 14, 64};
    for (size_t i = 0; i < 2 * COUNT_OF(radii); i++) {
        const struct extent size = i % 2 ? (struct extent){331, 21} : (struct extent){23, 297};
        for (enum blur blur = BLUR_NONE; blur <= BLUR_DISC; blur++) {
            struct effects all = blurred(graded(default_effects), blur, radii[i / 2]);
            const struct effects alone = blurred(plain_effects, blur, all.blur_radius);
            all.sharpens = i != 0;
            compare(&alone, size, make_input(size, 1));
            compare(&all, size, make_input(size, 1));
        }
    }
    compare_transparent(blurred(graded(default_effects), BLUR_BOX, 2), (struct extent){70, 21});
    compare(&default_effects, (struct extent){515, 401}, make_input((struct extent){515, 401}, 1));
}

// An argument picks tests by name, with * for any text.
int main(int argc, char **argv)
{
    skip_all_without_gpu();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_effects_and_pure_bloom_match_at_any_size),
        cmocka_unit_test(every_tone_mapper_matches_with_and_without_the_rest),
        cmocka_unit_test(blurs_match_at_every_radius),
        cmocka_unit_test(blurs_match_at_any_size_alone_and_before_the_rest),
        cmocka_unit_test(a_sun_leaves_no_streak_in_the_dark),
        cmocka_unit_test(luts_of_every_kind_match),
        cmocka_unit_test(sharpening_matches_alone_and_after_the_rest),
        cmocka_unit_test(exposure_adapts_alike_through_resizes),
        cmocka_unit_test(exposure_matches_at_any_scale),
        cmocka_unit_test(transparent_frames_match_with_every_effect),
        cmocka_unit_test(the_split_matches_inside_a_warp),
        cmocka_unit_test(extreme_values_match_and_do_not_spread),
        cmocka_unit_test(every_kernel_matches_at_a_small_size),
    };
    return cmocka_run_group_tests(tests, start_cuda, stop_cuda);
}
