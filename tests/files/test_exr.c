// EXRs as renderers write them.
#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu --plain "

// One pixel, whose channels hold 1/16, 2/16 and so on.
static void write_channels(const char *path, const char *names)
{
    float values[16];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)(i + 1) / 16;
    write_float_exr(path, (struct extent){1, 1}, names, values);
}

TEST(the_main_layer_is_taken_and_named)
{
    static const struct {
        const char *channels, *named;
        float sixteenths[4];
    } cases[] = {
        {"V.AO.B V.AO.G V.AO.R V.Combined.A V.Combined.B V.Combined.G V.Combined.R V.Depth.Z",
         "from V.Combined.R, V.Combined.G, V.Combined.B, V.Combined.A",
         {28, 24, 20, 4}},
        {"Z diffuse.blue diffuse.green diffuse.red", "from diffuse.red", {4, 3, 2, 16}},
        {"N.X N.Y N.Z glossy.B glossy.G glossy.R", "from glossy.R", {6, 5, 4, 16}},
        {"X Y Z", "from X, Y, Z", {1, 2, 3, 16}},
        {"Z", "from Z", {1, 1, 1, 16}},
        {"A", "from A", {1, 1, 1, 16}},
        {"Y Z", NULL, {1, 1, 1, 16}},
        {"B G R Y", NULL, {3, 2, 1, 16}},
        {"B Combined.B Combined.G Combined.R G R", NULL, {6, 5, 1, 16}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float *each = cases[i].sixteenths;
        write_channels("in.exr", cases[i].channels);
        assert_light_at("in.exr", 0, 0,
                        (float[]){each[0] / 16, each[1] / 16, each[2] / 16, each[3] / 16}, 0);
        const char *said = assert_runs(RENDER "in.exr")->err;
        if (cases[i].named)
            assert_contains(said, cases[i].named);
        else
            assert_string_equal(said, "");
    }
}

TEST(a_layer_may_be_tiled_and_lossy)
{
    write_channels("in.exr", "V.Combined.B V.Combined.G V.Combined.R V.Depth.Z");
    assert_runs("exrmaketiled -z dwaa in.exr dwa.exr");
    assert_light_at("dwa.exr", 0, 0, (float[]){3 / 16.f, 2 / 16.f, 1 / 16.f, 1}, 0.005f);
}

// Each channel is a sawtooth at a level of its own. They are 32 pixels square, so that compressing
// them pays.
static void write_waves(const char *path, const char *names)
{
    static float values[32 * 32 * 16];
    size_t count = 1;
    for (const char *at = names; *at; at++)
        count += *at == ' ';
    for (size_t i = 0; i < count * 32 * 32; i++) {
        const size_t x = i / count % 32;
        values[i] = (float)(i % count + 1) / 16 + (float)(x % 16) / 256;
    }
    write_float_exr(path, (struct extent){32, 32}, names, values);
}

TEST(dwa_gives_each_channel_its_own_pixels)
{
    static const struct {
        const char *channels;
        float sixteenths[3];
    } cases[] = {
        {"V.Combined.B V.Combined.G V.Combined.R V.Depth.Z V.Env.B V.Env.G V.Env.R", {3, 2, 1}},
        {"C.B C.Env.B C.Env.G C.Env.R C.G C.R", {6, 5, 1}},
        {"AO.B AO.G AO.R C.Y", {4, 4, 4}},
        {"B G R Y", {3, 2, 1}},
        {"X Y Z", {1, 2, 3}},
        {"Z d.blue d.green d.red", {4, 3, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float *each = cases[i].sixteenths;
        write_waves("in.exr", cases[i].channels);
        assert_runs("exrmaketiled -z dwaa in.exr dwa.exr");
        assert_light_at("dwa.exr", 16, 20, (float[]){each[0] / 16, each[1] / 16, each[2] / 16, 1},
                        0.02f);
    }
}

TEST(dwa_that_would_give_other_pixels_is_refused_with_a_way_out)
{
    static const char *const cases[] = {
        "V.AO.B V.AO.G V.AO.R V.Combined.B V.Combined.G V.Combined.R",
        "a.B a.G a.R c.b c.g c.r",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_waves("in.exr", cases[i]);
        assert_runs("exrmaketiled -z dwab in.exr dwa.exr && exrmaketiled -z zip dwa.exr zip.exr");
        assert_refused("dwa.exr", "its DWA compression cannot be decoded");
        assert_light_at("zip.exr", 16, 20, (float[]){6 / 16.f, 5 / 16.f, 4 / 16.f, 1}, 0.02f);
    }
}

TEST(a_layer_that_is_cut_short_is_refused)
{
    write_waves("in.exr", "V.B V.G V.R");
    assert_runs("head -c -1 in.exr > cut.exr");
    assert_refused("cut.exr", "its pixels end early");
}

TEST(the_colours_may_be_in_a_later_part)
{
    write_channels("depth.exr", "Z");
    write_channels("albedo.exr", "B G R");
    write_channels("beauty.exr", "@ B G R");
    assert_runs("exrmultipart -combine -i depth.exr::depth albedo.exr::albedo beauty.exr::beauty "
                "-o parts.exr");
    assert_light_at("parts.exr", 0, 0, (float[]){4 / 16.f, 3 / 16.f, 2 / 16.f, 1}, 0);
    assert_contains(assert_runs(RENDER "parts.exr")->err, "of the part beauty");
}

TEST(channels_that_are_no_picture_are_named)
{
    write_channels("motion.exr", "motion.u motion.v");
    assert_refused("motion.exr", "no colours, only channels such as motion.v");
}

TEST(a_newer_compression_is_not_called_damage)
{
    write_channels("in.exr", "B G R");
    write_changed("in.exr", "compression", 2 * sizeof "compression" + 4, "\x63", 1);
    assert_refused("changed", "this OpenEXR cannot decode it");
}

TEST(pixels_are_made_square)
{
    write_glow_exr("glow.exr", (struct extent){8, 9});
    assert_runs("exrstdattr -pixelAspectRatio 2 glow.exr wide.exr && "
                "exrstdattr -pixelAspectRatio 0.5 glow.exr tall.exr && "
                "printf '#?RADIANCE\\nPIXASPECT=3\\n\\n-Y 1 +X 1\\n\\0\\200\\0\\201' > tall.hdr");
    assert_contains(assert_runs(RENDER "tall.hdr")->out, " 1x3 ");
    assert_contains(assert_runs(RENDER "wide.exr -o out.exr")->out, " 16x9 ");
    assert_light_at("out.exr", 15, 2, (float[]){2, 1, 0.5f, 0}, 0);
    assert_contains(assert_runs(RENDER "tall.exr -o out.exr")->out, " 8x18 ");
    assert_light_at("out.exr", 7, 4, (float[]){2, 1, 0.5f, 0}, 0);
    assert_runs(RENDER "wide.exr --size 16x19 -o out.exr"); // Five rows of bar above it.
    assert_light_at("out.exr", 0, 4, (float[]){0, 0, 0, 1}, 0);
    assert_light_at("out.exr", 0, 5, (float[]){2, 1, 0.5f, 0}, 0);
    assert_runs("exrstdattr -pixelAspectRatio 10000 glow.exr huge.exr");
    assert_refused("huge.exr", "80000x9 is beyond");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_main_layer_is_taken_and_named),
        cmocka_unit_test(a_layer_may_be_tiled_and_lossy),
        cmocka_unit_test(dwa_gives_each_channel_its_own_pixels),
        cmocka_unit_test(dwa_that_would_give_other_pixels_is_refused_with_a_way_out),
        cmocka_unit_test(a_layer_that_is_cut_short_is_refused),
        cmocka_unit_test(the_colours_may_be_in_a_later_part),
        cmocka_unit_test(channels_that_are_no_picture_are_named),
        cmocka_unit_test(a_newer_compression_is_not_called_damage),
        cmocka_unit_test(pixels_are_made_square),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
