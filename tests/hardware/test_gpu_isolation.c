// Policies, graphs and background work. How fast they are is the benchmark's to show.
#include "hardware/gpu_test.h"
#include "support/bench.h"
#include "support/captures.h"
#include "support/run.h"

// The ripple moves, so a graph that kept an old argument would show.
#define RENDER "baton render scene.hdr --kernel $BATON_ASSETS/ripple.cu --frames 40 --verify "
#define SHARED "--fps 240 --background 250 "

TEST(every_policy_gives_the_same_pixels_with_and_without_a_graph)
{
    static const char *const policies[] = {"none", "priority", "green:32", "paced"};
    const char *each = "echo vulkan gl copy | xargs -n 1 -P 3 bash -c";
    assert_runs("%s '" RENDER "--path $0 -o $0-alone.png'", each);
    for (size_t i = 0; i < 2 * COUNT_OF(policies); i++)
        assert_runs("%s '" RENDER SHARED
                    "--path $0 --validate --isolate %s %s -o $0.png && cmp $0.png $0-alone.png'",
                    each, policies[i / 2], i % 2 ? "--graph --sync-domains" : "");
}

TEST(inline_takes_only_what_needs_no_stream)
{
    assert_runs(RENDER "--path inline -o alone.png");
    assert_runs(RENDER SHARED
                "--path inline --isolate paced --numa -o paced.png && cmp alone.png paced.png");
    assert_refusal(shell(RENDER "--path inline --graph"), 3, "--graph");
    assert_refusal(shell(RENDER "--path inline --isolate priority"), 3, "priority");
    assert_refusal(shell(RENDER "--path inline --isolate green:32"), 3, "green");
}

TEST(graphs_are_never_stale_with_frames_in_flight)
{
    assert_runs("baton render scene.hdr --path vulkan --graph --frames 5000 --verify --in-flight 8 "
                "--lag 3 --trace t.json");
    const struct trace_counts counts = check_trace("t.json");
    assert_true(counts.effects == 5000 && counts.kernels == 0);
    assert_runs(
        "baton render scene.hdr --path vulkan --graph --cycle 50 --frames 600 --verify --validate");
}

TEST(the_run_says_what_it_got)
{
    assert_contains(
        assert_runs(RENDER SHARED
                    "--isolate green:30 --background-memory host --timings t.csv --trace t.json")
            ->out,
        "background_waves_per_s");
    check_trace("t.json");
    json_t *run = load_json("t.run.json");
    assert_in_range(number_at(run, "green_sms"), 30, 37);
    assert_true(number_at(run, "background_waves_per_s") > 0);
    json_decref(run);
    assert_refusal(shell(RENDER "--path vulkan --isolate green:9999"), 3, "cannot be divided");
}

TEST(policies_and_sizes_change_under_graphs_and_background_work)
{
    static struct run run;
    assert_opens(&run, "render", "--path", "vulkan", "--size", "320x180", "--verify", "--graph",
                 "--fps", "1000", "--background", "100");
    for (uint32_t i = 1; i <= 3 * POLICY_COUNT; i++) {
        assert_ok(change_to_next_policy(run.engine));
        assert_int_equal(engine_settings(run.engine).sharing.policy, i % POLICY_COUNT);
        for (uint32_t frame = 0; frame < 8; frame++) {
            if (frame == 4)
                assert_ok(change_size(run.engine, (struct extent){300 + i, 180}));
            assert_ok(engine_make_frame(run.engine, (struct frame_request){0}));
        }
    }
    assert_ok(engine_finish(run.engine, NULL));
    assert_ok(run_close(&run, STATUS_OK));
}

TEST(the_benchmark_has_every_case)
{
    assert_runs(
        "baton bench isolation --size 256x144 --frames 10 --rounds 1 --verify --json b.json");
    assert_string_equal(isolation_outline("b.json"),
                        "nothing none: vulkan inline; nothing green:32: vulkan; "
                        "background none: vulkan inline; background priority: vulkan; "
                        "background green:32: vulkan; background paced: vulkan inline; "
                        "process none: vulkan inline; process priority: vulkan; "
                        "process green:32: vulkan; process paced: vulkan inline; ");
}

TEST(a_failed_call_has_the_drivers_log)
{
    baton_context *context = NULL;
    assert_baton(baton_context_create(&(baton_context_params){0}, &context));
    assert_ok(cuda_load());
    char log[256];
    if (baton_cuda_take_log(log, sizeof log) != BATON_OK) {
        int version = 0;
        assert_ok(CU(cuDriverGetVersion, &version));
        assert_in_range(version, 0, 12089);
    } else {
        assert_int_equal(CU(cuDeviceGetName, log, sizeof log, 9999), STATUS_FAILED);
        const char *message = failure_take();
        print_message("%s\n", message);
        assert_contains(message, "the driver's log: ");
        assert_baton(baton_cuda_take_log(log, sizeof log)); // That entry has been taken.
        assert_string_equal(log, "");
    }
    baton_context_destroy(&context);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_policy_gives_the_same_pixels_with_and_without_a_graph),
        cmocka_unit_test(inline_takes_only_what_needs_no_stream),
        cmocka_unit_test(graphs_are_never_stale_with_frames_in_flight),
        cmocka_unit_test(the_run_says_what_it_got),
        cmocka_unit_test(policies_and_sizes_change_under_graphs_and_background_work),
        cmocka_unit_test(the_benchmark_has_every_case),
        cmocka_unit_test(a_failed_call_has_the_drivers_log),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
