// A colour that is transparent has no say in what is seen, but light that has no alpha is kept.
#include "base/stamp.h"
#include "files/picture_load.h"
#include "reference/encoding.h"
#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu "

static const char *const effects[] = {
    "--size 50x31",
    "--size 200x111",
    "--blur box:4",
    "--blur gauss:9",
    "--blur disc:3",
    "--bloom 0.5",
    "--sharpen 1",
    "--exposure auto",
    "--size 77x40 --blur box:2 --exposure auto --bloom 0.5 --sharpen 1",
};

static int write_samples(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_cutout_png("green.png", 90, 50, 0x00ff00);
    write_cutout_png("black.png", 90, 50, 0x000000);
    write_glow_exr("glow.exr", (struct extent){16, 9});
    assert_runs("convert green.png -fill '#a05020' -colorize 100 PNG32:flat.png");
    return 0;
}

TEST(with_no_effect_even_hidden_colours_come_out_exactly)
{
    assert_runs(RENDER "green.png -o out.png");
    assert_int_equal(largest_difference_of_files("green.png", "out.png"), 0);
}

TEST(hidden_colours_change_nothing)
{
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        assert_runs(RENDER "green.png %s -o a.png & " RENDER "black.png %s -o b.png && wait $!",
                    effects[i], effects[i]);
        require(largest_difference_of_files("a.png", "b.png") == 0, "%s", effects[i]);
    }
}

// A filter that took the hidden pixels for black would darken the rim.
TEST(a_flat_shape_keeps_its_colour_and_alpha_up_to_its_rim)
{
    const struct image flat = image_load("flat.png");
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (strstr(effects[i], "auto"))
            continue;
        assert_runs(RENDER "flat.png %s -o out.png", effects[i]);
        const struct image out = image_load("out.png");
        for (size_t at = 0; at < 4 * (size_t)out.width * (size_t)out.height; at += 4) {
            const uint8_t *pixel = out.rgba + at;
            const bool is_bar = !memcmp(pixel, "\0\0\0\xff", 4);
            require(pixel[3] == 0 || is_bar || !memcmp(pixel, "\xa0\x50\x20", 3), "%s", effects[i]);
            if (out.width == flat.width)
                assert_int_equal(pixel[3], flat.rgba[at + 3]);
        }
        free(out.rgba);
    }
    free(flat.rgba);
}

// Made straight, the faint light at a premultiplied rim is thousands of times white.
TEST(light_that_is_all_but_transparent_has_no_say)
{
    assert_runs("convert -size 8x8 xc:'#606060' -alpha on -fill '#ffffffffffff0006' "
                "-draw 'color 4,4 point' -depth 32 -compress Zip "
                "-define quantum:format=floating-point faint.tif");
    write_changed("faint.tif", "\x52\x01\x03", 8, "\1", 1); // Its alpha is now premultiplied.
    assert_runs(RENDER "changed --plain --blur box:1 -o out.png");
    const struct image out = image_load("out.png");
    assert_int_equal(image_pixel(out, 4, 4)[3], 0);
    assert_memory_equal(image_pixel(out, 3, 4), image_pixel(out, 0, 0), 4);
    free(out.rgba);
}

TEST(the_meter_sees_only_the_shape)
{
    assert_runs("convert flat.png -alpha off opaque.png && " RENDER
                "opaque.png --exposure auto -o a.png && " RENDER
                "flat.png --exposure auto -o b.png");
    const struct image whole = image_load("a.png");
    const struct image shape = image_load("b.png");
    assert_memory_equal(image_pixel(whole, 30, 25), image_pixel(shape, 30, 25), 4);
    free(whole.rgba);
    free(shape.rgba);
}

TEST(verify_changes_no_colour)
{
    static const char *const runs[] = {"", "--blur box:4 --exposure auto --bloom 0.5 --sharpen 1"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_runs(RENDER "green.png %s -o a.png && " RENDER "green.png %s --verify -o b.png",
                    runs[i], runs[i]);
        const struct image plain = image_load("a.png");
        const struct image stamped = image_load("b.png");
        for (int stamp = 0; stamp < STAMP_COUNT; stamp++) {
            const struct stamp_position at = stamp_position((struct extent){90, 50}, stamp);
            image_pixel(plain, at.x, at.y)[3] = stamp_of(0);
        }
        assert_int_equal(largest_difference(plain, stamped), 0);
        free(plain.rgba);
        free(stamped.rgba);
    }
}

TEST(premultiplied_files_come_back_straight)
{
    assert_runs(RENDER "black.png -o black.exr && "
                       "convert black.png -depth 16 -channel RGB -fx 'u * u.a' +channel black.tif");
    write_changed("black.tif", "\x52\x01\x03", 8, "\1", 1); // Its alpha is now premultiplied.
    assert_reads_as("black.exr", "black.png", 0);
    assert_reads_as("changed", "black.png", 0);
}

static const float flame[] = {2, 1, 0.5f, 0};

TEST(an_exr_keeps_a_glow_and_a_wide_gamut_exactly)
{
    assert_null(strstr(assert_runs(RENDER "glow.exr --plain -o out.exr")->err, "lost"));
    assert_light_at("out.exr", 8, 1, flame, 0);
    assert_light_at("out.exr", 8, 4, (float[]){0.01f, 0.01f, 0.01f, 0.01f}, 4e-6f);
    assert_light_at("out.exr", 8, 7, (float[]){-0.22f, 1.04f, -0.08f, 1}, 5e-4f);
    assert_runs(RENDER "out.exr --plain -o again.exr && cmp out.exr again.exr");
    assert_runs(RENDER "glow.exr --plain --verify -o out.exr");
    assert_light_at("out.exr", 0, 0, flame, 0);
}

TEST(effects_treat_a_glow_as_light)
{
    assert_runs(RENDER "glow.exr --plain --exposure 1 --size 32x18 -o out.exr");
    assert_light_at("out.exr", 8, 2, (float[]){4, 2, 1, 0}, 0);
    assert_light_at("out.exr", 8, 16, (float[]){-0.44f, 2.08f, -0.16f, 1}, 2e-3f);
    assert_runs(RENDER "glow.exr --plain --blur box:1 -o out.exr");
    assert_light_at("out.exr", 8, 1, flame, 0);
    assert_light_at("out.exr", 8, 3, (float[]){2.02f / 3, 1.02f / 3, 0.52f / 3, 0.01f}, 1e-3f);

    // The meter and the bloom see what they would if there were no alpha.
    write_changed("glow.exr", "chlist", sizeof "chlist" + 4, "@", 1);
    assert_runs(RENDER "glow.exr --bloom 0.5 -o out.exr && " RENDER
                       "changed --bloom 0.5 -o opaque.exr");
    struct picture opaque;
    assert_ok(picture_load("opaque.exr", FLOATS_AUTO, &opaque));
    const uint16_t *first = opaque.pixels;
    assert_light_at(
        "out.exr", 0, 0,
        (float[]){half_to_float(first[0]), half_to_float(first[1]), half_to_float(first[2]), 0},
        1e-3f);
    picture_free(&opaque);
}

TEST(the_bloom_keeps_what_is_below_zero)
{
    write_float_exr("wide.exr", (struct extent){1, 1}, "B G R", (float[]){-0.08f, 1.04f, -0.22f});
    assert_runs(RENDER "wide.exr --plain --bloom 0.25 -o out.exr");
    assert_light_at("out.exr", 0, 0, (float[]){-0.165f, 1.04f, -0.06f, 1}, 1e-3f);
}

TEST(light_that_is_faint_or_too_bright_to_divide_stays_in_an_exr)
{
    write_float_exr("faint.exr", (struct extent){1, 1}, "A Y", (float[]){0x1p-10f, 0x1p-11f});
    write_float_exr("bright.exr", (struct extent){1, 1}, "A Y", (float[]){0.125f, 16384});
    assert_runs(RENDER "faint.exr --plain -o a.exr && " RENDER "bright.exr --plain -o b.exr");
    assert_light_at("a.exr", 0, 0, (float[]){0.5f, 0.5f, 0.5f, 0x1p-10f},
                    0); // As it is read: straight.
    assert_light_at("b.exr", 0, 0, (float[]){16384, 16384, 16384, 0.125f}, 0);
}

TEST(a_png_keeps_the_alpha_and_says_that_light_is_lost)
{
    assert_contains(assert_runs(RENDER "glow.exr --plain -o out.png")->err, "lost in a PNG");
    const struct image out = image_load("out.png");
    assert_int_equal(image_pixel(out, 8, 1)[3], 0);
    assert_memory_equal(image_pixel(out, 8, 4), "\xff\xff\xff\x03", 4);
    free(out.rgba);
    assert_runs(RENDER "green.png -o cutout.exr");
    assert_null(strstr(assert_runs(RENDER "cutout.exr -o out.png")->err, "lost"));
}

TEST(a_jpeg_has_the_picture_over_black)
{
    // Each band of it fills a whole block of the JPEG.
    assert_runs(RENDER "glow.exr --plain --size 256x144 -o out.jpg");
    const struct image out = image_load("out.jpg");
    for (int i = 0; i < 3; i++) {
        assert_near(image_pixel(out, 128, 20)[i], i < 2 ? 255 : 188, 1);
        assert_near(image_pixel(out, 128, 68)[i], 25, 1);
    }
    free(out.rgba);

    assert_runs(RENDER "green.png -o a.jpg && " RENDER
                       "black.png --verify -o b.jpg && cmp a.jpg b.jpg");
    assert_runs("convert -size 8x8 'xc:#ffffff80' PNG32:half.png && " RENDER "half.png -o out.jpg");
    assert_light_at("out.jpg", 4, 4, (float[]){0.5f, 0.5f, 0.5f, 1}, 0.005f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_effect_even_hidden_colours_come_out_exactly),
        cmocka_unit_test(hidden_colours_change_nothing),
        cmocka_unit_test(a_flat_shape_keeps_its_colour_and_alpha_up_to_its_rim),
        cmocka_unit_test(light_that_is_all_but_transparent_has_no_say),
        cmocka_unit_test(the_meter_sees_only_the_shape),
        cmocka_unit_test(verify_changes_no_colour),
        cmocka_unit_test(premultiplied_files_come_back_straight),
        cmocka_unit_test(an_exr_keeps_a_glow_and_a_wide_gamut_exactly),
        cmocka_unit_test(effects_treat_a_glow_as_light),
        cmocka_unit_test(the_bloom_keeps_what_is_below_zero),
        cmocka_unit_test(light_that_is_faint_or_too_bright_to_divide_stays_in_an_exr),
        cmocka_unit_test(a_png_keeps_the_alpha_and_says_that_light_is_lost),
        cmocka_unit_test(a_jpeg_has_the_picture_over_black),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
