// The window on a desktop NVIDIA driver, as the stand-in plays one.
#include "support/desktop.h"
#include "support/shell.h"

#define WINDOW "baton --size 64x48 --timings t.csv "
#define HYBRID "unset __GLX_VENDOR_LIBRARY_NAME; STAND_IN_IS_HYBRID=1 "

static int count_calls(const char *name)
{
    return (int)strtol(shell("grep -cE '^called (%s)$' window.log", name)->out, NULL, 10);
}

TEST(vulkans_window_never_sees_the_prime_variables)
{
    // The second has made an OpenGL window by the time that it makes a swapchain.
    static const char *const runs[] = {"--path vulkan --frames 2",
                                       "--path gl --cycle 1 --frames 3"};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_string_equal(assert_runs(HYBRID WINDOW "%s", runs[i])->err, "");
}

TEST(only_the_inline_path_fails_with_its_extension)
{
    const char *run = "STAND_IN_REFUSES_NVX=1 baton render --size 8x8 --path";
    assert_string_equal(assert_runs("%s vulkan", run)->err, "");
    assert_contains(assert_runs("%s vulkan --cycle 1 --frames 4", run)->err,
                    "going on without VK_NVX_binary_import");
    assert_contains(assert_exits(3, "%s inline", run)->err, "VK_ERROR_INITIALIZATION_FAILED");
}

TEST(an_x_error_leads_to_the_fallback)
{
    const char *run = HYBRID "__NV_PRIME_RENDER_OFFLOAD=1 " WINDOW "--frames 2 --validate";
    const struct outcome *outcome = assert_runs("%s", run);
    assert_contains(outcome->err, "no Vulkan swapchain here: the X server refused request");
    assert_contains(outcome->err, "an OpenGL window shows the frames");
    assert_refusal(shell("%s --present swapchain", run), 3, "the X server refused");
}

TEST(a_window_that_is_destroyed_ends_the_run)
{
    const struct outcome *outcome = assert_exits(
        1, WINDOW "--path gl & "
                  "xdotool search --sync --name 'Baton: gl' sleep 0.5 windowclose; wait $!");
    assert_contains(outcome->err, "the X server refused");
    assert_runs("test -s t.csv");
}

TEST(a_swapchain_that_fails_in_a_resize_is_tried_again)
{
    setenv("STAND_IN_FAILS_SWAPCHAINS", "3", 1);
    check_window_life("", "using the vulkan path");
    assert_exits(1, "grep INITIALIZATION_FAILED window.log");
}

TEST(one_that_always_fails_ends_the_run)
{
    assert_exits(1, "STAND_IN_FAILS_SWAPCHAINS=1000 " WINDOW "2> window.log & "
                    "xdotool search --sync --name 'Baton: ' sleep 0.5 windowsize 99 77; wait $!");
    assert_runs("tail -1 window.log | grep 'vkCreateSwapchainKHR failed' && test -s t.csv");
}

TEST(a_start_makes_one_swapchain)
{
    assert_runs("STAND_IN_LISTS_CALLS=1 " WINDOW "--frames 5 2> window.log");
    assert_int_equal(count_calls("vkCreateSwapchainKHR"), 1);
}

static int count_loads_in_a_resize(const char *path, const char *effects)
{
    const char *loads = "cuModuleLoadData|cuMemAlloc|vkCreateCuModuleNVX|vkCreateBuffer";
    char arguments[256];
    snprintf(arguments, sizeof arguments, "quarters.png --hud off --path %s %s", path, effects);
    window_launch(arguments);
    window_await(100, 100, shows_quarters);
    // Each slot makes a buffer for --verify in its first frame.
    assert_runs("timeout 60 sh -c 'until [ $(grep -c vkQueueSubmit window.log) -gt 20 ]; do sleep "
                "0.1; done'");
    const int before = count_calls(loads);
    assert_true(before > 0);
    window_do("windowsize $WINDOW 150 120");
    window_await(150, 120, shows_quarters);
    const int after = count_calls(loads);
    free(window_quit());
    return after - before;
}

TEST(a_resize_loads_no_kernel_and_no_lut)
{
    static const char *const paths[] = {"vulkan", "inline"};
    write_quarters_png("quarters.png", 100, 100);
    assert_runs("printf 'LUT_1D_SIZE 2\\n0 0 0\\n1 1 1' > same.cube");
    setenv("STAND_IN_LISTS_CALLS", "1", 1);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_int_equal(
            count_loads_in_a_resize(paths[i], "--lut same.cube --kernel $BATON_ASSETS/edges.cu"),
            count_loads_in_a_resize(paths[i], ""));
}

static int forget_settings(void **state)
{
    unsetenv("STAND_IN_FAILS_SWAPCHAINS");
    unsetenv("STAND_IN_LISTS_CALLS");
    return window_kill(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vulkans_window_never_sees_the_prime_variables),
        cmocka_unit_test(only_the_inline_path_fails_with_its_extension),
        cmocka_unit_test(an_x_error_leads_to_the_fallback),
        cmocka_unit_test(a_window_that_is_destroyed_ends_the_run),
        cmocka_unit_test_teardown(a_swapchain_that_fails_in_a_resize_is_tried_again,
                                  forget_settings),
        cmocka_unit_test(one_that_always_fails_ends_the_run),
        cmocka_unit_test(a_start_makes_one_swapchain),
        cmocka_unit_test_teardown(a_resize_loads_no_kernel_and_no_lut, forget_settings),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
