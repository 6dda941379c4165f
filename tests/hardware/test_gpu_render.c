// baton render on the vulkan path, and what of it must hold on every path.
#include "hardware/gpu_test.h"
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

// On the paths that run kernels, into each kind of file. A JPEG's coding can make several
// levels of a difference of one.
static void assert_every_path_agrees(const char *arguments)
{
    static const char *const paths[] = {"vulkan", "gl", "inline", "copy"};
    check_paths_keep_the_light("vulkan gl inline copy", arguments);
    assert_runs("for kind in png jpg; do baton render --path cpu %s -o cpu.$kind || exit; done",
                arguments);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_runs("for kind in png jpg; do baton render --path %s %s -o gpu.$kind || exit; done",
                    paths[i], arguments);
        const int in_png = largest_difference_of_files("cpu.png", "gpu.png");
        const int in_jpeg = largest_difference_of_files("cpu.jpg", "gpu.jpg");
        require(in_png <= 2 && in_jpeg <= 8, "%s on %s: off by %d in a PNG, and %d in a JPEG",
                arguments, paths[i], in_png, in_jpeg);
    }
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
