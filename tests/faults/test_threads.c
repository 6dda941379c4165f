// Each part that has a thread of its own, under ThreadSanitizer, which fails a run that has a race.
#include "support/captures.h"
#include "support/shell.h"

#define RENDER "baton render --verify "

TEST(background_work_starts_and_stops_through_changes)
{
    assert_runs("SCRIPT=rpeiiipp " RENDER "--size 16x9 --frames 20 --fps 200 --background 100");
    assert_runs(RENDER
                "--size 16x9 --frames 20 --fps 200 --background 100 --isolate paced --graph");
}

TEST(a_saved_kernel_compiles_beside_the_frames)
{
    assert_contains(assert_runs("cp $BATON_ASSETS/edges.cu . && SCRIPT=krk " RENDER
                                "--size 16x9 --kernel edges.cu")
                        ->err,
                    "reloaded edges.cu");
}

TEST(the_reference_shares_out_its_rows)
{
    assert_runs(RENDER "--size 192x108 --path cpu --blur gauss:3 --sharpen 1");
}

TEST(captures_are_written_beside_the_frames)
{
    assert_runs(RENDER
                "--size 16x9 --frames 40 --fps 50 --timings t.csv --trace t.json --json r.json");
    assert_int_equal(csv_rows("t.csv"), 40);
}

TEST(the_watchdog_takes_over_the_timings)
{
    const struct outcome *outcome =
        assert_exits(1, "BATON_PATIENCE= STAND_IN_HANGS_IN_FRAME=5 " RENDER
                        "--size 16x9 --frames 9 --timings t.csv --report r.html");
    assert_contains(outcome->err, "held up");
    assert_null(strstr(outcome->err, "ThreadSanitizer"));
    assert_true(csv_rows("t.csv") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(background_work_starts_and_stops_through_changes),
        cmocka_unit_test(a_saved_kernel_compiles_beside_the_frames),
        cmocka_unit_test(the_reference_shares_out_its_rows),
        cmocka_unit_test(captures_are_written_beside_the_frames),
        cmocka_unit_test(the_watchdog_takes_over_the_timings),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
