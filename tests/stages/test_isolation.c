// --fps, --background, --isolate and --graph, on the stand-in CUDA driver.
#include "base/clock.h"
#include "measure/deadline.h"
#include "stages/isolation/paced.h"
#include "support/bench.h"
#include "support/captures.h"
#include "support/desktop.h"
#include "support/shell.h"

#define RENDER "baton render --size 48x27 "

TEST(frames_are_due_on_a_fixed_beat_and_latency_counts_from_it)
{
    assert_contains(assert_runs(RENDER "--path cpu --fps 50 --frames 20 --timings t.csv")->out,
                    "% missed");
    // However slow the machine, a frame is due a whole number of periods after the first.
    assert_runs("awk -F, 'NR > 1 && ($5 %% 20000 != 0 || $5 < 20000 * $1 || $12 < $8 + $9) { exit "
                "1 }' t.csv");
}

TEST(a_set_rate_holds_through_switches_and_shows_no_frame_late)
{
    assert_runs(RENDER "--path copy --fps 50 --cycle 1 --frames 6 --timings t.csv --json t.json");
    assert_runs("awk -F, 'NR > 1 && $5 < 20000 * $1 - 0.01 { exit 1 }' t.csv && ! grep '\"lag\": "
                "1' t.json");
}

TEST(a_late_frame_and_a_lost_turn_both_count_as_missed)
{
    struct deadline_stats sum = {0};
    assert_true(isnan(deadline_stats_missed_percent(&sum)) &&
                isnan(deadline_stats_waves_per_s(&sum)));
    deadline_stats_add(
        &sum, &(struct frame_deadline){.period_us = 100, .waves = 3, .waves_us = 500}, 100);
    deadline_stats_add(
        &sum, &(struct frame_deadline){.period_us = 100, .waves = 2, .waves_us = 500}, 101);
    deadline_stats_add(&sum, &(struct frame_deadline){.period_us = 100, .turns_lost = 2}, 50);
    deadline_stats_add(&sum, &(struct frame_deadline){.period_us = 100}, NAN);
    assert_near(deadline_stats_missed_percent(&sum), 60, 1e-9);
    assert_near(deadline_stats_waves_per_s(&sum), 5000, 1e-9);
}

TEST(a_gap_takes_only_work_that_will_be_over_in_time)
{
    struct gap gap;
    assert_ok(gap_create(&gap));
    assert_false(gap_has_room(&gap, 1));
    gap_open_until(&gap, clock_us() + 1000e6);
    gap_await_change(&gap);
    assert_true(gap_has_room(&gap, 1e6));
    assert_false(gap_has_room(&gap, 1000e6));
    gap_destroy(&gap);
}

// OpenGL's images move at every map here, so a graph that kept old handles would abort.
TEST(policies_and_graphs_give_the_same_pixels)
{
    static const char *const options[] = {"--graph", "--isolate priority --background-memory host",
                                          "--isolate paced --graph"};
    const char *run = RENDER "--path gl --cycle 4 --frames 12 --verify --validate";
    assert_runs("%s --kernel $BATON_ASSETS/edges.cu -o alone.png", run); // That keeps it off cpu.
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_runs("%s --fps 200 --background 300 %s -o shared.png && cmp alone.png shared.png",
                    run, options[i]);
}

TEST(throughput_is_in_the_summary_the_description_and_the_report)
{
    const struct outcome *outcome =
        assert_runs(RENDER "--fps 20 --frames 8 --background 200 --isolate paced --numa --timings "
                           "t.csv --report r.html");
    const char *figure = strstr(outcome->out, "background_waves_per_s ");
    require(figure, "no throughput in: %s", outcome->out);
    assert_contains(outcome->err, "no NUMA node");
    json_t *run = load_json("t.run.json");
    assert_true(number_at(run, "background_waves_per_s") > 0);
    assert_near(number_at(run, "background_waves_per_s"), strtod(strchr(figure, ' '), NULL), 0.51);
    assert_string_equal(text_at(json_object_get(run, "options"), "isolate"), "paced");
    json_decref(run);
    assert_runs("grep -q 'copy, paced' r.html && grep -q ',paced,background$' t.csv");
}

TEST(a_wrong_result_in_the_background_fails_the_run)
{
    assert_refusal(shell("STAND_IN_SKIPS_KERNELS=1 " RENDER
                         "--path copy --fps 20 --frames 8 --background 200"),
                   1, "result is wrong");
}

TEST(what_cannot_be_had_is_refused_with_the_cause)
{
    assert_refusal(shell(RENDER "--isolate paced"), 2, "needs --fps");
    assert_refusal(shell(RENDER "--isolate paced --fps 60 --lag 1"), 2, "no --lag");
    assert_refusal(shell(RENDER "--isolate green"), 2, "green:SMS");
    assert_refusal(shell(RENDER "--isolate priority:3"), 2, "green:SMS");
    assert_refusal(shell(RENDER "--background 5"), 2, "from 10");
    assert_refusal(shell(RENDER "--fps 0"), 2, "--fps");
    assert_refusal(shell("baton bench --graph"), 2, "not for baton bench");
    assert_refusal(shell(RENDER "--path cpu --background 250"), 3, "--background");
    assert_refusal(shell("CUDA_VISIBLE_DEVICES= " RENDER "--graph"), 3, "no path can run --graph");
    assert_refusal(shell(RENDER "--path copy --background 250 --sync-domains"), 3, "Hopper");
    assert_exits(3, "CUDA_VISIBLE_DEVICES= baton bench isolation");
    assert_exits(
        3, "baton bench isolation --path copy --size 8x8 --frames 1 --rounds 1 --isolate green:8");
    assert_refusal(shell("baton bench isolation --isolate green:8,green:16"), 2, "one size");
}

TEST(an_option_that_does_nothing_says_so_and_the_run_goes_on)
{
    assert_contains(assert_runs(RENDER "--background-memory host")->err,
                    "--background-memory does nothing without --background");
    assert_contains(assert_runs(RENDER "--sync-domains")->err,
                    "--sync-domains does nothing without --background");
    assert_contains(assert_runs(RENDER "--path cpu --numa")->err,
                    "--numa does nothing on the cpu path");
    assert_null(strstr(assert_runs(RENDER "--background 200 --background-memory host")->err,
                       "does nothing"));
}

TEST(a_failed_call_ends_with_the_drivers_log)
{
    assert_refusal(
        shell("STAND_IN_LOG=$'[12:00:00.1][77][CUDA][E] No SMs.\\n[12:00:00.2][77][CUDA][E] "
              "Returning 801\\n' " RENDER "--path copy --isolate green:8"),
        3, "(801); the driver's log: No SMs. Returning 801\n");
}

TEST(the_benchmark_runs_each_case_that_it_can)
{
    const struct outcome *outcome = assert_runs(
        "baton bench isolation --path copy,cpu --size 48x27 --fps 100 --frames 4 --rounds 1 "
        "--json b.json --report b.html --timings b.csv");
    assert_contains(outcome->out, "copy, paced");
    assert_contains(outcome->out, "copy: under green:32: ");
    assert_contains(outcome->out, "cpu: it cannot run --background");
    assert_string_equal(isolation_outline("b.json"),
                        "nothing none: copy; background none: copy; background priority: copy; "
                        "background paced: copy; process none: copy; "
                        "process priority: copy; process paced: copy; ");
    assert_runs("grep -q 'Beside another process' b.html && grep -q ',priority,background$' b.csv");
}

TEST(a_key_goes_through_the_policies_that_can_be_had)
{
    window_launch("--size 160x90 --fps 30 --background 500 --graph");
    window_press("i i");
    window_await_message("the copy path cannot do that"); // green
    window_press("c");
    window_await_message("capturing");
    window_press("p");
    window_await_message("wrote baton-001.png");
    free(window_quit());
    assert_runs("grep -q '\"isolate\": \"paced\"' baton-001.run.json");
}

int main(void)
{
    setenv("STAND_IN_IS_OLD", "1", true); // It has no green contexts, and one sync domain.
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_due_on_a_fixed_beat_and_latency_counts_from_it),
        cmocka_unit_test(a_set_rate_holds_through_switches_and_shows_no_frame_late),
        cmocka_unit_test(a_late_frame_and_a_lost_turn_both_count_as_missed),
        cmocka_unit_test(a_gap_takes_only_work_that_will_be_over_in_time),
        cmocka_unit_test(policies_and_graphs_give_the_same_pixels),
        cmocka_unit_test(throughput_is_in_the_summary_the_description_and_the_report),
        cmocka_unit_test(a_wrong_result_in_the_background_fails_the_run),
        cmocka_unit_test(what_cannot_be_had_is_refused_with_the_cause),
        cmocka_unit_test(an_option_that_does_nothing_says_so_and_the_run_goes_on),
        cmocka_unit_test(a_failed_call_ends_with_the_drivers_log),
        cmocka_unit_test(the_benchmark_runs_each_case_that_it_can),
        cmocka_unit_test_teardown(a_key_goes_through_the_policies_that_can_be_had, window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
