// Programs of the kind that people write on libbaton, on the stand-in driver and under validation.
#include "library/plain_engine/frames.h"
#include "support/desktop.h"

TEST(a_vulkan_1_1_engine_gains_a_pass_in_30_lines)
{
    assert_in_range(strtol(assert_runs("grep -c '^+[^+]' " ENGINE_DIFF)->out, NULL, 10), 1, 30);
    for (uint32_t minor = 1; minor <= 3; minor++) {
        const struct settings settings = {minor,
                                          {131, 77},
                                          VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                          minor == 2 ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT,
                                          0.6f};
        uint32_t *plain = run_engine("plain_engine", settings);
        uint32_t *shared = run_engine("engine_with_no_kernel", settings);
        assert_memory_equal(plain, shared, (size_t)131 * 77 * (minor == 2 ? 6 : 8));
        free(plain);
        free(shared);
    }
}

TEST(a_vulkan_1_0_engine_is_told_what_to_ask_for)
{
    assert_contains(assert_exits(1, "engine_with_no_kernel 0 8 8 37 126 1")->err,
                    "VK_API_VERSION_1_1");
}

TEST(vma_shares_two_images_of_one_block_and_a_dedicated_one)
{
    const struct outcome *outcome = assert_runs(VALIDATED "vma");
    assert_contains(outcome->out, "image 1 is pooled");
    assert_contains(outcome->out, "image 2 is dedicated");
    assert_null(strstr(outcome->out, "image 1 is pooled, at 0 "));
    assert_null(strstr(outcome->out, "Validation"));
}

// The triangle's corners are red, green and blue, on a dark blue ground.
static bool shows_triangle(struct image image)
{
    const uint8_t *corner = image_pixel(image, image.width - 1, image.height - 1);
    const uint8_t *centre = image_pixel(image, image.width / 2, image.height / 2);
    return corner[0] == 0 && corner[2] == 51 && abs(centre[0] - 85) < 8 && abs(centre[1] - 85) < 8;
}

static void check_window_example(const char *program)
{
    window_launch_command(program);
    window_await(800, 600, shows_triangle);
    window_do("windowsize $WINDOW 515 201");
    window_await(515, 201, shows_triangle);
    window_do("windowsize $WINDOW 1 1 windowsize $WINDOW 300 277");
    window_await(300, 277, shows_triangle);
    char *log = window_quit();
    assert_string_equal(log, "");
    free(log);
}

// Leaves what it printed in printed.txt. See is_false_alarm, in the program, for the reports that
// are left out.
static void check_vulkan_window(const char *program)
{
    char command[512];
    snprintf(command, sizeof command,
             "env " VALIDATED
             "VK_LAYER_MESSAGE_ID_FILTER=VUID-vkQueuePresentKHR-pWaitSemaphores-03268:"
             "VUID-VkSwapchainCreateInfoKHR-imageExtent-01274:"
             "VUID-VkSwapchainCreateInfoKHR-pNext-07781 %s > printed.txt",
             program);
    check_window_example(command);
    assert_string_equal(shell("grep Validation printed.txt")->out, "");
}

TEST(the_window_example_lives_through_resizes)
{
    check_vulkan_window("window");
}

static void prepend_to(const char *variable, const char *folder)
{
    const char *value =
        assert_runs("printf %%s \"%s${%s:+:$%s}\"", folder, variable, variable)->out;
    assert_int_equal(setenv(variable, value, 1), 0);
}

// The stand-in's ripple only copies. What a GPU makes of the finished files is checked by
// window_frames_headless.
TEST(each_step_of_the_tutorial_shows_what_the_installed_page_says)
{
    assert_runs(INSTALL " --prefix prefix");
    prepend_to("PKG_CONFIG_PATH", "$PWD/prefix/" LIBDIR "/pkgconfig");
    prepend_to("LD_LIBRARY_PATH", "$PWD/prefix/" LIBDIR);
    prepend_to("PATH", "$(dirname " NVCC ")");

    const char *manual = "prefix/share/doc/baton";
    for (int step = 0; step <= 4; step++) {
        assert_runs("python3 " TYPE_IN " %s/docs/tutorial.md %d > told.txt", manual, step);
        check_vulkan_window(assert_runs("head -n 1 told.txt | tr -d '\\n'")->out);
        assert_runs("tail -n +2 told.txt | xargs -I TEXT grep -F TEXT printed.txt");
        if (step >= 3) // One frame at each size has been seen.
            assert_true(strtol(assert_runs("grep -oP 'handed back \\K.*' printed.txt")->out, NULL,
                               10) >= 3);
    }
    assert_runs("for file in %s/examples/window/*.*; do "
                "[[ $file == */opengl.c ]] || diff -u $file . >&2 || exit; done",
                manual);
}

TEST(the_opengl_window_example_lives_through_resizes)
{
    check_window_example("window_gl");
}

int main(void)
{
    // Otherwise GLFW 3.4 tries Wayland first, whose library complains if there is no desktop.
    setenv("XDG_SESSION_TYPE", "x11", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vulkan_1_1_engine_gains_a_pass_in_30_lines),
        cmocka_unit_test(a_vulkan_1_0_engine_is_told_what_to_ask_for),
        cmocka_unit_test(vma_shares_two_images_of_one_block_and_a_dedicated_one),
        cmocka_unit_test_teardown(the_window_example_lives_through_resizes, window_kill),
        cmocka_unit_test_teardown(the_opengl_window_example_lives_through_resizes, window_kill),
        cmocka_unit_test_teardown(each_step_of_the_tutorial_shows_what_the_installed_page_says,
                                  window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
