// baton bench with no GPU. test_paths.c runs it on the stand-in driver.
#include "support/bench.h"
#include "support/captures.h"
#include "support/shell.h"

#define QUICK "baton bench --rounds 2 --frames 3 --json b.json "

TEST(with_no_gpu_it_benches_the_cpu_path_and_says_why)
{
    const struct outcome *outcome = assert_runs("baton bench --json b.json --report b.html");
    assert_contains(outcome->err, "3 of 3: the 3D scene at 640x360");
    assert_contains(outcome->out, "Not available:\n  vulkan: ");
    assert_contains(outcome->out, "CPU blocked");
    assert_string_equal(bench_outline("b.json"),
                        "plain 640 2/0: cpu shader; effects 640 2/0: cpu; scene 640 2/0: cpu; ");
    assert_contains(shell("grep '<h1>' b.html")->out, "On a picture with effects at 640x360");
    json_t *results = load_json("b.json");
    assert_int_equal(json_object_size(json_object_get(results, "unavailable")), 4);
    json_decref(results);
}

TEST(lists_give_every_combination_that_can_be)
{
    assert_runs(
        QUICK
        "--workload effects --size 9x7,16x16,9x7 --in-flight 3,1 --lag 0,2 --verify --validate");
    assert_string_equal(bench_outline("b.json"),
                        "effects 9 1/0: cpu; effects 9 3/0: cpu; effects 9 3/2: cpu; "
                        "effects 16 1/0: cpu; effects 16 3/0: cpu; effects 16 3/2: cpu; ");
    assert_runs(QUICK "--plain --size 8x8 --path cpu,gl");
    assert_string_equal(bench_outline("b.json"), "plain 8 2/0: cpu shader; scene 8 2/0: cpu; ");
}

TEST(paths_take_turns_and_warm_up_is_left_out)
{
    assert_runs(QUICK "--workload plain --size 8x8 --timings b.csv");
    assert_string_equal(
        shell("cut -d, -f2,13- b.csv | uniq -c | xargs")->out,
        "1 path,workload,in_flight,lag,round 3 cpu,plain,2,0,1 3 shader,plain,2,0,1 "
        "3 shader,plain,2,0,2 3 cpu,plain,2,0,2\n");
    assert_runs("awk -F, 'NR > 1 && $2 != path && $1 <= frame + 2 { exit 1 } "
                "{ path = $2; frame = $1 + 0 }' b.csv && test -s b.run.json");
}

TEST(a_signal_keeps_what_was_measured)
{
    const struct outcome *outcome = assert_exits(
        128 + 15,
        "timeout --preserve-status 3 baton bench --size 8x8 --rounds 1000 --json cut.json "
        "--report cut.html");
    assert_contains(outcome->out, "On a plain picture at 8x8");
    assert_contains(outcome->out, "cut short");
    assert_string_equal(bench_outline("cut.json"), "plain 8 2/0: cpu shader; ");
    assert_runs("tail -1 cut.html | grep -qx '</html>'");
}

TEST(what_cannot_be_benched_is_explained)
{
    static const char *const cases[][2] = {
        {"bench --path cpu,shader", "not \"shader\""},
        {"bench --path cpu,", "--path"},
        {"bench --size 8x8,0x8", "not \"0x8\""},
        {"bench --size 1x1,2x2,3x3,4x4,5x5,6x6,7x7,8x8,9x9", "at most 8"},
        {"bench --in-flight 1,2 --lag 2", "--lag"},
        {"bench --heavy 8", "--heavy"},
        {"bench --heavy 8,1000", "--heavy"},
        {"bench --rounds 0", "--rounds"},
        {"bench --trace t.json", "not for baton bench"},
        {"bench photo.png", "photo.png"},
        {"bench --report no/b.html", "no/b.html"},
        {"bench kernels --lag 1", "not for baton bench kernels"},
        {"render --rounds 2", "not for baton render"},
        {"render --path cpu,gl", "--path"},
        {"render --path shader", "--path"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell("baton %s", cases[i][0]), 2, cases[i][1]);
    assert_refusal(shell("baton bench --path vulkan"), 3, "the vulkan path is not available");
    assert_refusal(shell("baton bench --workload heavy"), 3, "CUDA");
    assert_refusal(shell("baton bench kernels"), 3, "the kernels cannot run");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_gpu_it_benches_the_cpu_path_and_says_why),
        cmocka_unit_test(lists_give_every_combination_that_can_be),
        cmocka_unit_test(paths_take_turns_and_warm_up_is_left_out),
        cmocka_unit_test(a_signal_keeps_what_was_measured),
        cmocka_unit_test(what_cannot_be_benched_is_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
