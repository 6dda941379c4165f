// The real window, on the vulkan path.
#include "gpu/gpu_test.h"
#include "support/desktop.h"
#include "support/shell.h"

TEST(default_presenter_shows_resizes_and_quits)
{
    check_window_life("--in-flight 3 --lag 1", "using the vulkan path");
}

TEST(opengl_read_back_shows_resizes_and_quits)
{
    check_window_life("--present readback", "using the vulkan path");
}

TEST(built_in_scene_is_on_screen)
{
    window_launch("--path vulkan --size 640x360");
    window_await(640, 360, shows_showcase);
    window_do("windowsize $WINDOW 1280 720");
    window_await(1280, 720, shows_showcase);
    free(window_quit());
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(default_presenter_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(opengl_read_back_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(built_in_scene_is_on_screen, window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
