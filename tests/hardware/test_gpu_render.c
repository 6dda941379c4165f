// baton render on the vulkan path, and what of it must hold on every path.
#include "hardware/gpu_test.h"

#include "commands/options/options.h"
#include "engine/engine.h"
#include "files/picture_load.h"
#include "support/paths.h"
#include "support/picture_files.h"

#define RENDER "baton render --path vulkan "

static void assert_paths_agree(const char *arguments, int tolerance)
{
    assert_runs("baton render --path cpu %s -o cpu.png & " RENDER "%s -o vulkan.png && wait $!",
                arguments, arguments);
    const int difference = largest_difference_of_files("cpu.png", "vulkan.png");
    require(difference <= tolerance, "%s: the paths differ by %d", arguments, difference);
}

TEST(pictures_and_the_scene_match_the_cpu_path)
{
    assert_paths_agree("scene.jpg", 0);
    assert_int_equal(largest_difference_of_files("scene.jpg", "vulkan.png"), 0);
    assert_paths_agree("scene.jpg --exposure auto --bloom 0.04 --tonemap neutral", 2);
    assert_paths_agree("cutout.png --exposure auto --bloom 0.5 --blur gauss:5 --verify", 2);
    assert_paths_agree("scene.hdr --size 1x1", 2);
    assert_paths_agree("scene.hdr --size 128x4 --tonemap aces", 2);
    assert_paths_agree("scene.hdr --size 515x201 --tonemap agx", 2);
    assert_paths_agree("scene.hdr --size 1921x1081 --tonemap reinhard", 2);
    assert_paths_agree("--frames 20 --in-flight 3 --lag 1 --tonemap none --validate", 2);
}

TEST(ten_thousand_frames_are_never_stale)
{
    static const int runs[][2] = {{1, 0}, {2, 0}, {2, 1}, {3, 0}, {3, 2}, {8, 0}, {8, 4}, {8, 7}};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_contains(assert_runs(RENDER
                                    "scene.hdr --frames 10000 --verify --in-flight %d --lag %d",
                                    runs[i][0], runs[i][1])
                            ->out,
                        "10000 frames of 640x360 on the vulkan path");
}

TEST(verify_notices_either_missing_wait)
{
    const char *run = "baton_missing_wait render --path vulkan --frames 300 --verify";
    assert_runs("%s", run);
    assert_refusal(shell("MISSING_WAIT=cuda %s", run), 1, "is stale");
    assert_refusal(shell("MISSING_WAIT=vulkan %s", run), 1, "is stale");
}

TEST(auto_takes_vulkan_and_validation_is_clean_with_timings)
{
    const struct outcome *outcome =
        assert_runs("baton render scene.hdr --frames 500 --verify --validate --timings t.csv");
    assert_contains(outcome->err, "using the vulkan path");
    assert_string_equal(shell("grep -Ec '^[0-9]+,vulkan,640,360(,[0-9]+\\.[0-9]+){8}$' t.csv")->out,
                        "499\n");
    assert_runs(RENDER "--size 8x8 --device $(grep uuid t.run.json | cut -d'\"' -f4)");
}

TEST(a_gpu_hidden_from_cuda_is_explained)
{
    assert_refusal(shell("CUDA_VISIBLE_DEVICES= " RENDER), 3, "CUDA_VISIBLE_DEVICES");
    assert_refusal(shell("CUDA_VISIBLE_DEVICES= baton render --path inline"), 3,
                   "hidden from CUDA");
    assert_contains(assert_runs("CUDA_VISIBLE_DEVICES= baton render --size 8x8")->err,
                    "using the cpu path");
}

// As it goes into a JPEG or a window. A JPEG's coding would make many levels of a difference of
// one.
static struct image laid_over_black(enum path_id path, const char *arguments)
{
    struct phrase line = phrase("baton render %s", arguments);
    char *words[16], *rest = NULL;
    int count = 0;
    for (char *word = strtok_r(line.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    struct options options;
    struct picture picture = {0};
    assert_ok(options_parse(count, words, &options));
    assert_ok(picture_load(options.image, options.floats, &picture));

    struct engine_params params = {.settings = options.settings};
    struct engine *engine = NULL;
    struct snapshot frame = {0};
    params.settings.path = path;
    params.settings.picture = &picture;
    params.settings.size = picture.size;
    params.settings.effects.is_over_black = true;
    picture_suit_effects(&picture, options.chosen, &params.settings.effects);
    assert_ok(engine_open(&params, &engine));
    assert_ok(engine_make_frame(engine, (struct frame_request){.is_kept = true}));
    assert_ok(engine_read_last(engine, &frame));
    const struct image image = image_blank((int)picture.size.width, (int)picture.size.height);
    memcpy(image.rgba, frame.pixels->address, 4 * extent_pixels(picture.size));
    engine_close(&engine);
    block_drop(&frame.pixels);
    picture_free(&picture);
    return image;
}

// On the paths that run kernels, for each kind of file.
static void assert_every_path_agrees(const char *arguments)
{
    check_paths_keep_the_light("vulkan gl inline copy", arguments);
    assert_runs("printf '%%s\\n' cpu vulkan gl inline copy | xargs -P 5 -I PATH baton render "
                "--path PATH %s -o PATH.png",
                arguments);
    const struct image expected = laid_over_black(PATH_CPU, arguments);
    for (enum path_id path = 0; path < PATH_CPU; path++) {
        const struct image image = laid_over_black(path, arguments);
        const int in_png =
            largest_difference_of_files("cpu.png", phrase("%s.png", path_names[path]).text);
        const int over_black = largest_difference(expected, image);
        require(in_png <= 2 && over_black <= 2, "%s on %s: off by %d in a PNG, and %d over black",
                arguments, path_names[path], in_png, over_black);
        free(image.rgba);
    }
    free(expected.rgba);
}

TEST(a_glow_and_a_cutout_match_the_cpu_path_on_every_path)
{
    write_glow_exr("glow.exr", (struct extent){131, 77});
    assert_every_path_agrees("glow.exr --plain");
    assert_light_at("vulkan.exr", 0, 0, (float[]){2, 1, 0.5f, 0}, 0);
    assert_light_at("vulkan.exr", 130, 7, (float[]){-0.22f, 1.04f, -0.08f, 1}, 5e-4f);
    assert_every_path_agrees("glow.exr");
    assert_every_path_agrees("glow.exr --blur box:2 --bloom 0.5");
    assert_every_path_agrees("cutout.png --exposure auto --bloom 0.5");
}

// An argument picks tests by name, with * for any text.
int main(int argc, char **argv)
{
    skip_all_without_gpu();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_and_the_scene_match_the_cpu_path),
        cmocka_unit_test(ten_thousand_frames_are_never_stale),
        cmocka_unit_test(verify_notices_either_missing_wait),
        cmocka_unit_test(auto_takes_vulkan_and_validation_is_clean_with_timings),
        cmocka_unit_test(a_gpu_hidden_from_cuda_is_explained),
        cmocka_unit_test(a_glow_and_a_cutout_match_the_cpu_path_on_every_path),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
