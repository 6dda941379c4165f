// Runs that the GPU holds up or fails, on the stand-in driver. Each must end, say why, and keep the
// timings of the frames before.
#include "base/text.h"
#include "base/watchdog.h"
#include "gpu/gl/headless.h"
#include "gpu/vulkan/check.h"
#include "support/captures.h"
#include "support/desktop.h"
#include "support/images.h"
#include "support/shell.h"

#define RUN "quarters.png --size 64x48 --frames 50 --timings t.csv "
#define KERNEL "--kernel $BATON_ASSETS/edges.cu "
#define HANGS "BATON_PATIENCE= STAND_IN_HANGS_IN_FRAME=10 "
// With endless patience, only noticing the cause can end these.
#define FAULTS "BATON_PATIENCE=0 STAND_IN_FAULTS_IN_FRAME=10 "
#define LOSES "BATON_PATIENCE=0 STAND_IN_LOSES_DEVICE_IN_SUBMIT="

static int write_picture(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_quarters_png("quarters.png", 400, 400);
    // Mesa compiles shaders inside a first frame, unless it has them in its cache.
    return shell("baton render " RUN "--cycle 10 && baton " RUN)->status;
}

// All at once, since each spends its time waiting.
static void check_endings(const char *cause, int least_rows, const char *const *commands)
{
    char all[4096] = "";
    for (int i = 0; commands[i]; i++)
        APPEND(
            all,
            "(mkdir -p %d; cd %d; rm -f *; cp ../quarters.png .; %s 2> said; echo $? > status) & ",
            i, i, commands[i]);
    assert_runs("%s wait", all);
    for (int i = 0; commands[i]; i++) {
        const char *said = assert_runs("cat %d/said", i)->out;
        require(strstr(said, cause), "%s\nsaid: %s", commands[i], said);
        assert_string_equal(assert_runs("cat %d/status", i)->out, "1\n");
        assert_in_range(strtol(assert_runs("tail -n +2 %d/t.csv | wc -l", i)->out, NULL, 10),
                        least_rows, 20);
        assert_runs("python3 -m json.tool %d/t.run.json", i);
        // The timings are saved before the teardown, which a stuck GPU must not hold up.
        assert_runs("(($(stat -c %%Y %d/status) - $(stat -c %%Y %d/t.csv) < 5))", i, i);
    }
}

#define CHECK_ENDINGS(cause, least_rows, ...) \
    check_endings(cause, least_rows, (const char *const[]){__VA_ARGS__, NULL})

TEST(a_kernel_that_never_ends_is_given_up_on)
{
    const char *cause = "for 4 s: a kernel may have faulted, or may never end";
    CHECK_ENDINGS(cause, 7, HANGS "baton render " RUN "--path vulkan",
                  HANGS "baton render " RUN "--path gl", HANGS "baton render " RUN "--path inline",
                  HANGS "baton render " RUN "--path copy");
    CHECK_ENDINGS(cause, 7, HANGS "baton " RUN "--path vulkan --vsync off",
                  HANGS "baton render " RUN "--graph --background 50",
                  HANGS "baton render " RUN "--isolate green:8");
}

TEST(a_benchmark_that_is_given_up_on_says_that_it_was_cut_short)
{
    assert_exits(
        1, "BATON_PATIENCE= STAND_IN_HANGS_IN_FRAME=150 baton bench --size 64x48 --path vulkan "
           "--workload plain --rounds 1000 --frames 10 --json b.json");
    assert_runs("grep -q '\"cut_short\": true' b.json");
}

TEST(a_kernel_that_faults_is_named)
{
    CHECK_ENDINGS("a kernel failed: CUDA_ERROR_ILLEGAL_ADDRESS", 7,
                  FAULTS "baton render " RUN "--path vulkan",
                  FAULTS "baton render " RUN "--graph --in-flight 3 --lag 2",
                  FAULTS "baton " RUN "--path vulkan --present readback");
    CHECK_ENDINGS("CUDA_ERROR_ILLEGAL_ADDRESS", 7, FAULTS "baton render " RUN "--path gl",
                  FAULTS "baton render " RUN "--path copy",
                  FAULTS "baton render " RUN "--isolate green:8");
    CHECK_ENDINGS("VK_ERROR_DEVICE_LOST", 7, FAULTS "baton render " RUN "--path inline");
}

// On the stand-in, a present blocks behind the fault, and an unmap fails.
TEST(graphics_is_never_made_to_wait_for_a_users_kernel)
{
    CHECK_ENDINGS("a kernel failed: CUDA_ERROR_ILLEGAL_ADDRESS", 7,
                  FAULTS "baton " RUN KERNEL "--path vulkan --vsync off",
                  FAULTS "baton " RUN KERNEL "--path vulkan --vsync off --graph",
                  FAULTS "baton render " RUN KERNEL "--path gl");
}

TEST(a_fault_comes_with_the_drivers_log)
{
    CHECK_ENDINGS("(700); the driver's log: Bad store.", 7,
                  FAULTS "STAND_IN_LOG='Bad store.' baton render " RUN "--path vulkan");
}

static enum status find_fault(void *unused)
{
    (void)unused;
    return FAIL(STATUS_FAILED, "a kernel failed");
}

// The stand-in's CUDA always hears of a fault first. On a GPU either API may.
TEST(a_fault_that_a_graphics_api_meets_first_is_blamed_on_the_kernel)
{
    struct headless_gl headless = {0};
    assert_ok(headless_gl_open(&headless, &(struct headless_gl_params){0}));
    watchdog_set_probe(find_fault, NULL);
    assert_int_equal(vk_check("vkQueueSubmit2", VK_ERROR_DEVICE_LOST), STATUS_FAILED);
    assert_string_equal(failure_take(), "a kernel failed");
    glEnable(GL_NONE);
    assert_int_equal(gl_check("showing a frame"), STATUS_FAILED);
    assert_string_equal(failure_take(), "a kernel failed");
    watchdog_set_probe(NULL, NULL);
    headless_gl_close(&headless);
}

// In one it is lost at a render, which CUDA then waits for, and in the other at a present.
TEST(a_lost_device_is_named)
{
    CHECK_ENDINGS(
        "VK_ERROR_DEVICE_LOST", 3, LOSES "16 baton render " RUN "--path vulkan",
        LOSES "17 baton render " RUN "--path vulkan", LOSES "16 baton render " RUN "--path inline",
        LOSES "16 baton render " RUN "--path copy", LOSES "16 baton render " RUN "--path cpu",
        LOSES "24 baton " RUN "--path vulkan --vsync off");
}

// The last picture is written by the frame before the one that hangs.
TEST(a_quit_between_wait_and_signal_keeps_the_timings)
{
    const struct outcome *outcome =
        assert_exits(128 + 15, HANGS "baton render " RUN "-o f%%d.png & "
                                     "until [ -e f8.png ]; do sleep 0.05; done; kill $!; wait $!");
    assert_contains(outcome->err, "may never end");
    assert_int_equal(csv_rows("t.csv"), 9);
}

TEST(a_process_that_is_stopped_is_not_taken_for_a_stuck_one)
{
    assert_runs(
        "BATON_PATIENCE= baton render quarters.png --path inline --frames 100000 -o s%%d.jpg & "
        "until [ -e s1.jpg ]; do sleep 0.05; done; "
        "kill -STOP $!; sleep 5; kill -CONT $!; sleep 0.3; kill $!; wait $!; [ $? = 143 ]");
}

TEST(patience_must_be_a_number)
{
    assert_refusal(shell("BATON_PATIENCE=long baton render"), 2, "BATON_PATIENCE");
    assert_refusal(shell("BATON_PATIENCE=-1 baton render"), 2, "BATON_PATIENCE");
}

TEST(a_resize_with_no_memory_keeps_the_old_size)
{
    static const char *const paths[] = {"vulkan", "copy"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments,
                 "quarters.png --plain --size 400x400 --hud off --timings t.csv --path %s",
                 paths[i]);
        setenv("STAND_IN_MEMORY_BYTES", "20000000", true);
        window_launch(arguments);
        unsetenv("STAND_IN_MEMORY_BYTES");
        window_await(400, 400, shows_quarters);
        window_do("windowsize $WINDOW 1000 1000");
        window_await_message("frames cannot be 1000x1000, and stay 400x400");
        window_await(1000, 1000, shows_quarters);
        window_do("windowsize $WINDOW 300 300");
        window_await(300, 300, shows_quarters);
        char *said = window_quit();
        assert_contains(said, "OUT_OF_");
        assert_null(strstr(strstr(said, "cannot be") + 1, "cannot be"));
        free(said);
        assert_runs("[ \"$(tail -n +2 t.csv | cut -d, -f2,3 | uniq | xargs)\" = '%s,400 %s,300' ]",
                    paths[i], paths[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_never_ends_is_given_up_on),
        cmocka_unit_test(a_benchmark_that_is_given_up_on_says_that_it_was_cut_short),
        cmocka_unit_test(a_kernel_that_faults_is_named),
        cmocka_unit_test(graphics_is_never_made_to_wait_for_a_users_kernel),
        cmocka_unit_test(a_fault_comes_with_the_drivers_log),
        cmocka_unit_test(a_fault_that_a_graphics_api_meets_first_is_blamed_on_the_kernel),
        cmocka_unit_test(a_lost_device_is_named),
        cmocka_unit_test(a_quit_between_wait_and_signal_keeps_the_timings),
        cmocka_unit_test(a_process_that_is_stopped_is_not_taken_for_a_stuck_one),
        cmocka_unit_test(patience_must_be_a_number),
        cmocka_unit_test_teardown(a_resize_with_no_memory_keeps_the_old_size, window_kill),
    };
    return cmocka_run_group_tests(tests, write_picture, leave_scratch_folder);
}
