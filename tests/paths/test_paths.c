// The gl and copy paths and the switches between paths, on the stand-in CUDA driver.
#include "base/json.h"
#include "support/bench.h"
#include "support/captures.h"
#include "support/desktop.h"
#include "support/gl_registration.h"
#include "support/images.h"
#include "support/paths.h"
#include "support/shell.h"

static int write_pictures(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_scene_hdr("scene.hdr", 160, 90);
    write_quarters_png("quarters.png", 400, 400);
    write_cutout_png("cutout.png", 90, 50, 0x00ff00);
    return 0;
}

TEST(paths_give_the_same_pixels_at_any_size)
{
    check_paths_agree("copy cpu gl", "scene.hdr", 1);
    check_paths_agree("copy cpu gl", "quarters.png --plain", 0);
    check_paths_agree("copy cpu gl", "scene.hdr --size 1x1", 1);
    check_paths_agree("copy cpu gl", "scene.hdr --size 128x4 --tonemap aces", 1);
    check_paths_agree("copy cpu gl", "scene.hdr --size 515x201 --in-flight 3 --lag 2", 1);
    check_paths_agree("copy cpu gl", "scene.hdr --plain --blur gauss:5", 1);
    check_paths_agree("copy cpu gl", "scene.hdr --blur box:2 --lut $BATON_ASSETS/dusk.cube", 1);
    check_paths_agree("copy cpu gl", "scene.hdr --blur disc:3 --sharpen 1", 1);
}

TEST(paths_agree_on_transparency_and_on_an_exr)
{
    check_paths_agree("copy cpu gl", "cutout.png", 0);
    check_paths_agree("copy cpu gl", "cutout.png --size 77x33 --blur box:2 --bloom 0.5", 1);
    check_paths_keep_the_light("copy gl", "scene.hdr");
    check_paths_keep_the_light("copy gl", "cutout.png --blur gauss:3");
}

TEST(auto_takes_copy_when_cuda_is_on_another_device)
{
    const struct outcome *outcome = assert_runs("baton render --size 8x8 --timings t.csv");
    assert_contains(outcome->err, "using the copy path on llvmpipe");
    assert_contains(outcome->err, "CUDA does not see llvmpipe");
    assert_runs("grep -q '\"cuda_gpu\": \"Stand-in\"' t.run.json");
}

TEST(no_frame_is_stale_or_lost_through_switches)
{
    static const int runs[][2] = {{1, 0}, {2, 0}, {3, 2}, {8, 4}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_contains(assert_runs("STAND_IN_WANTS_PINNED=1 "
                                    "baton render scene.hdr --size 9x7 --cycle 11 --frames 100 "
                                    "--verify --validate --timings t.csv --in-flight %d --lag %d",
                                    runs[i][0], runs[i][1])
                            ->out,
                        "100 frames of 9x7 on the gl, copy and cpu paths");
        assert_runs("awk -F, 'BEGIN { split(\"copy cpu gl\", path, \" \") } NR > 1 && ($1 != NR - "
                    "2 || $2 != path[int($1 / 11) %% 3 + 1] || (NR > 2 && !($6 > 0))) { exit 1 } "
                    "END { exit NR != 101 }' t.csv");
    }
}

TEST(switches_carry_time_and_exposure)
{
    check_switches_carry_the_exposure("copy", 0);
}

TEST(device_picks_the_egl_device)
{
    assert_runs("baton render --path gl --size 8x8 --device 0 --timings t.csv");
    assert_runs("grep -q '\"opengl_version\": \"4' t.run.json && grep -q '\"vulkan_version\": "
                "null' t.run.json");
    assert_runs("VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none baton render --path gl --size 8x8 "
                "--device $(grep uuid t.run.json | cut -d'\"' -f4)");
    assert_refusal(shell("baton render --path gl --device 7"), 3, "0 is llvmpipe");
    assert_refusal(shell("baton render --path gl --device 00000000-0000-0000-0000-000000000001"), 3,
                   "EGL has no");
}

TEST(gl_on_a_foreign_renderer_is_explained)
{
    assert_refusal(shell("STAND_IN_REFUSES_GL=1 baton render --path gl"), 3,
                   "OpenGL runs on llvmpipe");
    assert_refusal(shell("STAND_IN_REFUSES_GL=1 STAND_IN_LOG='Not ours' baton render --path gl"), 3,
                   "; the driver's log: Not ours");
    assert_refusal(shell("baton render --path inline"), 3, "lacks VK_NVX_binary_import");
}

TEST(a_gpu_hidden_from_cuda_is_explained)
{
    static const char *const paths[] = {"vulkan", "gl", "copy"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_refusal(shell("CUDA_VISIBLE_DEVICES= baton render --path %s", paths[i]), 3,
                       "CUDA_VISIBLE_DEVICES");
    assert_contains(assert_runs("CUDA_VISIBLE_DEVICES= baton render --size 8x8")->err,
                    "using the cpu path");
}

TEST(textures_are_mapped_in_turn)
{
    check_gl_registration();
}

TEST(the_trace_has_each_kernel_through_switches)
{
    assert_runs(
        "baton render scene.hdr --path gl --cycle 20 --frames 60 --trace t.json --validate");
    const struct trace_counts counts = check_trace("t.json");
    assert_true(counts.renders == 60 && counts.effects == 60 && counts.arrows == 3 * 60);
    assert_int_equal(counts.kernels, 8 * 40);
    assert_runs("grep -q '\"map, to CUDA\"' t.json && grep -q '\"bloom_tail\"' t.json");
}

#define BENCH "baton bench --size 48x27 --rounds 2 --json b.json "

// The stand-in also checks that a heavy frame's auxiliary images arrive.
TEST(bench_runs_every_workload_on_every_path)
{
    assert_runs(BENCH "--frames 2 --heavy 0.1,0.1 --verify --validate");
    assert_string_equal(bench_outline("b.json"),
                        "plain 48 2/0: gl copy cpu shader; effects 48 2/0: gl copy cpu; "
                        "scene 48 2/0: gl copy cpu; heavy 48 2/0: gl copy; ");
    assert_exits(1, "grep '_version\": null' b.json");
    const struct outcome *outcome = assert_runs(BENCH "kernels --report b.html");
    assert_contains(outcome->out, "tonemap agx");
    json_t *results = load_json("b.json");
    const json_t *floor = json_array_get(json_object_get(results, "kernels"), 0);
    assert_near(number_at(floor, "bytes_moved"), 48 * 27 * (8 + 4), 0);
    json_decref(results);
}

TEST(bench_fails_on_wrong_pixels)
{
    const struct outcome *outcome = assert_exits(1, "STAND_IN_SKIPS_KERNELS=1 " BENCH
                                                    "--frames 2 --workload effects --path copy");
    assert_contains(outcome->out, "WRONG");
    assert_contains(outcome->err, "the copy path's pixels are wrong");
    assert_contains(assert_exits(1, "STAND_IN_SKIPS_KERNELS=1 " BENCH "kernels")->err, "wrong");
}

// With a swapchain, gl has a window of its own, which must take the other's place.
TEST(keys_switch_paths_and_windows)
{
    window_launch("quarters.png --plain --size 500x400");
    window_do("windowsize $WINDOW 700 500 windowmove $WINDOW 210 120");
    check_window_shows("copy", 700, 500);
    char place[sizeof(struct outcome)];
    const char *ask = "xwininfo -id $WINDOW | grep Absolute";
    snprintf(place, sizeof place, "%s", assert_runs("%s", ask)->out);

    static const char *const steps[][2] = {{"Tab", "cpu"},  {"Tab", "gl"}, {"3", "gl"},
                                           {"Tab", "copy"}, {"2", "gl"},   {"5", "cpu"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        window_press(steps[i][0]);
        check_window_shows(steps[i][1], 700, 500);
        assert_string_equal(assert_runs("%s", ask)->out, place);
    }

    window_press("f");
    check_window_shows("cpu", 1920, 1080);
    window_press("2");
    check_window_shows("gl", 1920, 1080);
    window_press("f");
    check_window_shows("gl", 700, 500);
    char *log = window_quit();
    assert_contains(log, "the inline path is not available");
    free(log);
}

TEST(a_click_picks_a_path_and_the_button_measures_all_that_are_available)
{
    window_launch("quarters.png --plain --size 900x400 --json all.json");
    check_window_shows("copy", 900, 400);
    window_do("mousemove --window $WINDOW 100 214 click 1");
    check_window_shows("gl", 900, 400);
    window_do("mousemove --window $WINDOW 800 24 click 1");
    window_await_message("measured every available path");
    check_window_shows("gl", 900, 400);
    free(window_quit());

    json_t *results = json_load_file("all.json", 0, NULL);
    json_t *paced = NULL, *measured = NULL;
    int had_vsync = 0, has_vsync = 1;
    assert_int_equal(json_unpack(results, "{s:[{s:b, s:o}, {s:b, s:o}!]}", "groups", "vsync",
                                 &had_vsync, "paths", &paced, "vsync", &has_vsync, "paths",
                                 &measured),
                     0);
    assert_true(had_vsync && !has_vsync);
    assert_int_equal(json_array_size(paced), 2);
    assert_int_equal(json_array_size(measured), 3);
    for (size_t i = 0; i < 3; i++)
        assert_true(json_number_value(json_object_get(json_array_get(measured, i), "p50_us")) > 0);
    json_decref(results);
}

TEST(one_opengl_window_serves_both_apis)
{
    window_launch("quarters.png --plain --size 700x500 --path gl --present readback");
    check_window_shows("gl", 700, 500);
    window_press("p");
    window_await_message("wrote baton-001.png");
    const struct image saved = image_load("baton-001.png");
    assert_true(shows_quarters(saved) && !shows_hud(saved));
    free(saved.rgba);
    window_press("4");
    check_window_shows("copy", 700, 500);
    window_press("2");
    check_window_shows("gl", 700, 500);
    free(window_quit());
}

TEST(gl_window_shows_resizes_and_quits)
{
    check_window_life("--path gl", "");
}

TEST(prime_offload_is_asked_for_unless_the_user_has_chosen)
{
    const char *run = "LD_DEBUG=libs baton --path gl --size 8x8 --frames 1 2>&1 | grep -c 'find "
                      "library=libGLX_nvidia'";
    assert_runs("unset __GLX_VENDOR_LIBRARY_NAME; %s", run);
    assert_exits(1, "unset __GLX_VENDOR_LIBRARY_NAME; __NV_PRIME_RENDER_OFFLOAD=0 %s", run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_give_the_same_pixels_at_any_size),
        cmocka_unit_test(paths_agree_on_transparency_and_on_an_exr),
        cmocka_unit_test(auto_takes_copy_when_cuda_is_on_another_device),
        cmocka_unit_test(no_frame_is_stale_or_lost_through_switches),
        cmocka_unit_test(switches_carry_time_and_exposure),
        cmocka_unit_test(device_picks_the_egl_device),
        cmocka_unit_test(gl_on_a_foreign_renderer_is_explained),
        cmocka_unit_test(a_gpu_hidden_from_cuda_is_explained),
        cmocka_unit_test(textures_are_mapped_in_turn),
        cmocka_unit_test(the_trace_has_each_kernel_through_switches),
        cmocka_unit_test(bench_runs_every_workload_on_every_path),
        cmocka_unit_test(bench_fails_on_wrong_pixels),
        cmocka_unit_test_teardown(keys_switch_paths_and_windows, window_kill),
        cmocka_unit_test_teardown(
            a_click_picks_a_path_and_the_button_measures_all_that_are_available, window_kill),
        cmocka_unit_test_teardown(one_opengl_window_serves_both_apis, window_kill),
        cmocka_unit_test_teardown(gl_window_shows_resizes_and_quits, window_kill),
        cmocka_unit_test(prime_offload_is_asked_for_unless_the_user_has_chosen),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
