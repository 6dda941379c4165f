// That the timers tell the truth, and that the benchmark runs. Nothing here asks for speed.
#include "hardware/gpu_test.h"
#include "support/bench.h"
#include "support/captures.h"

#define KERNEL_US 2000
#define TOLERANCE_US (0.03 * KERNEL_US)
#define WARM_UP 50

static const char *const paths[] = {"vulkan", "gl", "inline", "copy"};

static double change_in(const char *column)
{
    return csv_mean("with.csv", column, WARM_UP) - csv_mean("without.csv", column, WARM_UP);
}

static void check_known_kernel(const char *path)
{
    assert_runs("baton_known_kernel render scene.hdr --plain --in-flight 1 --frames 1000 "
                "--path %s --timings known.csv",
                path);
    assert_runs("awk -F, 'NR == 1 || $1 %% 2' known.csv > with.csv");
    assert_runs("awk -F, '$1 %% 2 == 0' known.csv > without.csv");
    const double post = csv_mean("with.csv", "post_us", WARM_UP);
    // The GPU's clock against the host's.
    const double to_wall =
        strtod(assert_runs("awk -F, 'NR == %d { from = $5 } NR > %d { sum += $6; to = $5 } "
                           "END { print sum / (to - from) }' known.csv",
                           WARM_UP, WARM_UP)
                   ->out,
               NULL);
    print_message("%s: post_us %.1f; render %+.1f, handoff %+.1f, present %+.1f; frame_us adds up "
                  "to %.4f of the wall clock\n",
                  path, post, change_in("render_us"), change_in("handoff_us"),
                  change_in("present_us"), to_wall);

    assert_near(post, KERNEL_US, TOLERANCE_US);
    assert_near(change_in("render_us"), 0, TOLERANCE_US);
    assert_near(change_in("handoff_us"), 0, TOLERANCE_US);
    assert_near(change_in("present_us"), 0, TOLERANCE_US);
    assert_near(to_wall, 1, 0.02);
}

TEST(a_known_kernel_is_in_post_alone_on_vulkan)
{
    check_known_kernel("vulkan");
}

TEST(a_known_kernel_is_in_post_alone_on_gl)
{
    check_known_kernel("gl");
}

TEST(a_known_kernel_is_in_post_alone_on_inline)
{
    check_known_kernel("inline");
}

TEST(a_known_kernel_is_in_post_alone_on_copy)
{
    check_known_kernel("copy");
}

// Long enough for the clocks to drift, and be tied again many times.
TEST(no_kernel_starts_before_its_signal)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_runs("baton render scene.hdr --path %s --in-flight 1 --frames 4000 --trace t.json",
                    paths[i]);
        const struct trace_counts counts = check_trace("t.json");
        print_message("%s: the error is %.0f us, and the shortest wait %.1f us\n", paths[i],
                      counts.clock_error_us, counts.shortest_wait_us);
        assert_int_equal(counts.kernels, 8 * 4000);
        assert_int_equal(counts.arrows, (strcmp(paths[i], "inline") ? 3 : 1) * 4000);
    }
}

TEST(a_trace_holds_through_lag_and_switches)
{
    assert_runs(
        "baton render scene.hdr --path vulkan --in-flight 4 --lag 2 --cycle 500 --frames 2000 "
        "--trace t.json --verify --validate");
    assert_int_equal(check_trace("t.json").kernels, 8 * 2000);
}

TEST(bench_is_valid_and_gets_the_right_pixels)
{
    assert_runs("baton bench --size 515x201 --rounds 1 --frames 4 --heavy 2,1 --verify --validate "
                "--json b.json");
    assert_string_equal(bench_outline("b.json"), "plain 515 2/0: vulkan gl inline copy cpu shader; "
                                                 "effects 515 2/0: vulkan gl inline copy cpu; "
                                                 "scene 515 2/0: vulkan gl inline copy cpu; "
                                                 "heavy 515 2/0: vulkan gl inline copy; ");
    assert_contains(assert_runs("baton bench kernels --size 515x201 --rounds 1")->out,
                    "default chain");
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_kernel_is_in_post_alone_on_vulkan),
        cmocka_unit_test(a_known_kernel_is_in_post_alone_on_gl),
        cmocka_unit_test(a_known_kernel_is_in_post_alone_on_inline),
        cmocka_unit_test(a_known_kernel_is_in_post_alone_on_copy),
        cmocka_unit_test(no_kernel_starts_before_its_signal),
        cmocka_unit_test(a_trace_holds_through_lag_and_switches),
        cmocka_unit_test(bench_is_valid_and_gets_the_right_pixels),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
