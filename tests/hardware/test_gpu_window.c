// The real window, on the GPU.
#include "hardware/gpu_test.h"
#include "support/desktop.h"

TEST(default_presenter_shows_resizes_and_quits)
{
    check_window_life("--in-flight 3 --lag 1", "using the vulkan path");
}

TEST(opengl_read_back_shows_resizes_and_quits)
{
    check_window_life("--present readback", "using the vulkan path");
    assert_runs("grep -q '\"presenter\": \"readback\"' window.run.json");
}

TEST(built_in_scene_is_on_screen)
{
    window_launch("--path vulkan --hud off --size 640x360");
    window_await(640, 360, shows_showcase);
    window_do("windowsize $WINDOW 1280 720");
    window_await(1280, 720, shows_showcase);
    free(window_quit());
}

TEST(keys_switch_through_all_five_paths)
{
    static const char *const steps[][2] = {
        {"Tab", "gl"},   {"Tab", "inline"}, {"Tab", "copy"}, {"Tab", "cpu"}, {"Tab", "vulkan"},
        {"3", "inline"}, {"2", "gl"},       {"5", "cpu"},    {"4", "copy"},  {"1", "vulkan"}};
    write_quarters_png("quarters.png", 400, 400);
    window_launch("quarters.png --plain --size 900x600");
    check_window_shows("vulkan", 900, 600);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        window_press(steps[i][0]);
        check_window_shows(steps[i][1], 900, 600);
    }
    free(window_quit());
}

TEST(gl_window_shows_resizes_and_quits)
{
    check_window_life("--path gl", "");
}

static bool is_all_green(struct image image)
{
    return !memcmp(image_pixel(image, 5, 5), (uint8_t[]){0, 255, 0}, 3);
}

static void save_kernel(const char *colour)
{
    assert_runs("echo 'float3 shade(float2 at, Image input, float time) { return %s; }' > live.cu",
                colour);
}

TEST(a_saved_kernel_takes_over_unless_it_is_broken)
{
    write_quarters_png("quarters.png", 400, 400);
    save_kernel("{0, 1, 0}");
    window_launch("quarters.png --plain --hud off --size 900x600 --kernel live.cu");
    window_await(900, 600, is_all_green);
    save_kernel("nothing");
    window_await_message("live.cu(1): error");
    window_press("3");
    window_await(900, 600, is_all_green);
    save_kernel("input.sample(at)");
    window_await(900, 600, shows_quarters);
    free(window_quit());
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(default_presenter_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(opengl_read_back_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(keys_switch_through_all_five_paths, window_kill),
        cmocka_unit_test_teardown(gl_window_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(built_in_scene_is_on_screen, window_kill),
        cmocka_unit_test_teardown(a_saved_kernel_takes_over_unless_it_is_broken, window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
