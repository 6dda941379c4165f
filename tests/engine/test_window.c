// The real window, on lavapipe.
#include "support/captures.h"
#include "support/desktop.h"
#include "support/shell.h"

TEST(swapchain_shows_resizes_and_quits)
{
    check_window_life("", "using the cpu path");
    assert_runs("grep -q '\"presenter\": \"swapchain\"' window.run.json");
}

TEST(swapchain_works_without_vsync_and_with_lag)
{
    check_window_life("--vsync off --in-flight 3 --lag 2", "using the cpu path");
}

TEST(opengl_read_back_shows_resizes_and_quits)
{
    check_window_life("--present readback", "using the cpu path");
    assert_runs("grep -q '\"presenter\": \"readback\"' window.run.json");
}

TEST(a_presenter_asked_for_by_name_does_not_fall_back)
{
    assert_refusal(shell("baton --path cpu --present opengl"), 3, "cannot share images");
}

TEST(frames_option_closes_the_window)
{
    assert_contains(assert_runs("baton --size 64x64 --frames 5")->out, "5 frames of 64x64");
}

TEST(minimised_window_comes_back)
{
    write_quarters_png("quarters.png", 200, 200);
    window_launch("quarters.png --plain --hud off");
    window_await(200, 200, shows_quarters);
    window_do("windowminimize --sync $WINDOW sleep 0.5 windowactivate --sync $WINDOW");
    window_do("windowsize $WINDOW 300 220");
    window_await(300, 220, shows_quarters);
    free(window_quit());
}

// A key that comes while the second frame is awaited must stop it from being made. On a busy
// machine the key may come later than that, hence the tries.
TEST(at_a_set_rate_input_is_read_after_the_wait)
{
    write_quarters_png("quarters.png", 200, 200);
    for (int tries = 0; tries < 10; tries++) {
        window_launch("quarters.png --hud off --fps 1 --timings t.csv");
        window_await(200, 200, shows_quarters);
        free(window_quit());
        if (csv_rows("t.csv") == 1)
            return;
    }
    fail_msg("a frame was always made after the key");
}

// From straight above there is no sky in view, only water.
static bool has_no_sunset(struct image image)
{
    return image_pixel(image, image.width / 8, image.height / 5)[0] < 120;
}

static int count_golden_pixels(struct image image)
{
    int count = 0;
    for (int y = 0; y < image.height / 2; y++) {
        for (int x = image.width * 2 / 5; x < image.width * 3 / 5; x++) {
            const uint8_t *pixel = image_pixel(image, x, y);
            count += pixel[1] > pixel[2] + 20 && pixel[0] > pixel[1];
        }
    }
    return count;
}

static bool has_large_knot(struct image image)
{
    return shows_showcase(image) && count_golden_pixels(image) > 400;
}

static bool has_small_knot(struct image image)
{
    return shows_showcase(image) && count_golden_pixels(image) < 200;
}

TEST(wheel_and_drag_move_the_camera)
{
    window_launch("--size 320x180 --exposure 2 --hud off");
    window_await(320, 180, has_large_knot);
    window_do("mousemove --window $WINDOW 160 10 click --repeat 10 --delay 20 5");
    window_await(320, 180, has_small_knot);
    window_do("mousedown 1 mousemove --window $WINDOW 160 175 sleep 0.2 mouseup 1");
    window_await(320, 180, has_no_sunset);
    free(window_quit());
}

TEST(default_window_grows_with_the_screens_scale)
{
    assert_runs("xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 120'");
    assert_contains(assert_runs("baton --frames 1")->out, "1600x900");
    assert_contains(assert_runs("baton --frames 1 --size 320x200")->out, "320x200");
    assert_runs("xprop -root -remove RESOURCE_MANAGER");
}

TEST(a_picture_larger_than_the_screen_is_fitted)
{
    write_quarters_png("tall.png", 1000, 2000);
    assert_contains(assert_runs("baton tall.png --frames 1")->out, "486x972");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(swapchain_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(swapchain_works_without_vsync_and_with_lag, window_kill),
        cmocka_unit_test_teardown(opengl_read_back_shows_resizes_and_quits, window_kill),
        cmocka_unit_test(a_presenter_asked_for_by_name_does_not_fall_back),
        cmocka_unit_test(frames_option_closes_the_window),
        cmocka_unit_test_teardown(minimised_window_comes_back, window_kill),
        cmocka_unit_test_teardown(at_a_set_rate_input_is_read_after_the_wait, window_kill),
        cmocka_unit_test_teardown(wheel_and_drag_move_the_camera, window_kill),
        cmocka_unit_test(default_window_grows_with_the_screens_scale),
        cmocka_unit_test(a_picture_larger_than_the_screen_is_fitted),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
