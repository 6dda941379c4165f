// baton report: the same figures as the run's own, from a CSV however it was saved.
#include "support/captures.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu --size 16x9 "
#define HEADER                                                                                  \
    "frame,path,width,height,start_us,frame_us,cpu_us,render_us,post_us,handoff_us,present_us," \
    "latency_us"

// Each path's first frame holds a start or a switch. The others take 1100 us, and then 400.
static const char two_paths[] =
    HEADER "\n"
           "0,cpu,64,36,0.00,,90.00,10.00,20.00,5.00,1.00,9000.25\n"
           "1,cpu,64,36,9000.00,1000.50,91.00,11.00,21.00,5.00,1.00,40.25\n"
           "2,cpu,64,36,9900.00,1199.50,93.00,13.00,23.00,5.00,1.00,42.25\n"
           "3,vulkan,64,36,11000.00,70000.00,9.00,10.00,2.00,3.00,1.00,20.25\n"
           "4,vulkan,64,36,81000.00,400.00,9.00,10.00,2.00,3.00,1.00,21.25\n";

static void write_two_paths(void)
{
    assert_runs("rm -f *");
    write_file("t.csv", two_paths, strlen(two_paths));
}

static const json_t *series_at(const json_t *results, size_t group, size_t path)
{
    const json_t *groups = json_object_get(results, "groups");
    return json_array_get(json_object_get(json_array_get(groups, group), "paths"), path);
}

// The CSV has two decimals, so a percentile may also fall in the next bin.
static void assert_replays_alike(const char *command)
{
    assert_runs("%s --timings t.csv --json live.json && baton report t.csv --json again.json",
                command);
    assert_runs(
        "python3 -c 'import json\n"
        "live, again = (json.load(open(name + \".json\")) for name in (\"live\", \"again\"))\n"
        "assert again[\"run\"].items() >= live[\"run\"].items()\n"
        "for a, b in zip(live[\"groups\"], again[\"groups\"], strict=True):\n"
        "  for key in \"workload width height in_flight lag fps isolate beside\".split():\n"
        "    assert a[key] == b[key], key\n"
        "  for p, q in zip(a[\"paths\"], b[\"paths\"], strict=True):\n"
        "    for key in p.keys() - {\"lag\", \"wait_us\", \"wait_p50_us\", \"pixels\"}:\n"
        "      assert p[key] == q[key] or abs(p[key] - q[key]) < 0.02 + p[key] / 1e3, key'");
}

TEST(a_run_and_a_benchmark_give_their_own_figures_again)
{
    assert_replays_alike(RENDER "--frames 50");
    assert_replays_alike(RENDER "--frames 50 --in-flight 3 --lag 2");
    assert_replays_alike(RENDER "--frames 50 --fps 2000");
    assert_replays_alike("baton bench --size 8x8,9x9 --rounds 2 --frames 3 --lag 0,1 "
                         "--workload plain,effects,scene,pass,pointer");
}

TEST(a_csv_alone_gives_a_report_that_claims_no_more)
{
    write_two_paths();
    const struct outcome *outcome = assert_runs("baton report t.csv");
    assert_string_equal(outcome->out, "On frames at 64x36, vulkan is fastest, at 400 µs a frame: "
                                      "2.5 times the frame rate of cpu.\nwrote t.html\n");
    assert_contains(outcome->err, "no .run.json");
    assert_exits(1, "grep -Eiw 'nan|inf|machine' t.html");

    assert_runs("baton report - --json - < t.csv > r.json");
    json_t *results = load_json("r.json");
    assert_near(number_at(series_at(results, 0, 0), "frame_us"), 400, 0);
    assert_near(number_at(series_at(results, 0, 1), "frame_us"), 1100, 0);
    assert_near(number_at(series_at(results, 0, 1), "cpu_us"), 92, 0);
    assert_near(number_at(series_at(results, 0, 1), "handoff_us"), 5, 0);
    json_decref(results);
    assert_runs("grep -q '\"workload\": null' r.json && grep -q '\"bloom\": null' r.json");
}

TEST(the_first_releases_description_is_enough)
{
    write_two_paths();
    assert_runs("echo '{\"format\": 1, \"version\": \"0.1.0\", \"gpu\": \"Some GPU\", \"options\": "
                "{\"image\": \"a.png\", \"in_flight\": 3, \"lag\": 0, \"exposure\": \"auto\"}}' > "
                "t.run.json");
    assert_contains(assert_runs("baton report t.csv && grep -q 'Some GPU' t.html")->out,
                    "On a picture with effects at 64x36 (3 in flight, lag 0), vulkan is fastest");
}

TEST(the_description_says_whether_frames_were_paced)
{
    static const char *const by_stages = "vulkan is fastest, at 16.0 µs for a frame's stages";
    static const char *const by_frames = "vulkan is fastest, at 400 µs a frame";
    const char *const runs[][2] = {
        {"baton --serve 0", by_stages},
        {"baton --serve 0 --vsync off", by_frames},
        {"baton render", by_frames},
        {"baton render --fps 100", by_stages},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        write_two_paths();
        assert_runs("%s --path cpu --size 8x8 --frames 1 --timings u.csv", runs[i][0]);
        assert_contains(assert_runs("mv u.run.json t.run.json; baton report t.csv")->out,
                        runs[i][1]);
    }

    // A view's has no options.
    assert_runs(
        "echo '{\"format\": 1, \"presenter\": \"swapchain\", \"options\": {}}' > t.run.json");
    assert_contains(assert_runs("baton report t.csv")->out, by_stages);
    assert_contains(
        assert_runs("sed -i s/swapchain/offscreen/ t.run.json; baton report t.csv")->out,
        by_frames);
}

// The copy path takes a lag of 1 by itself, and a benchmark's rows say so.
TEST(a_benchmarks_paths_are_compared_whatever_their_own_lag)
{
    assert_runs("rm -f *; (echo " HEADER ",workload,in_flight,lag,round; "
                "echo 5,copy,8,8,0,300,1,1,1,1,1,5,plain,2,1,1; echo "
                "15,cpu,8,8,0,900,1,1,1,1,1,5,plain,2,0,1; "
                "echo 25,copy,8,8,0,200,1,1,1,1,1,5,plain,2,1,1; echo "
                "35,cpu,8,8,0,800,1,1,1,1,1,5,plain,2,1,1"
                ") > t.csv; baton report t.csv");
    assert_runs("grep -q 'at 8x8, copy is fastest, at 300' t.html && "
                "grep -q 'lag 1), copy is fastest, at 200' t.html");
}

TEST(policies_are_compared_without_the_waves_that_a_csv_lacks)
{
    assert_runs("rm -f *; (echo " HEADER ",workload,in_flight,lag,round,isolate,beside; "
                "echo 1,vulkan,8,8,0,9,1,1,1,1,1,100,effects,1,0,1,none,nothing; "
                "echo 2,vulkan,8,8,0,9,1,1,1,1,1,900,effects,1,0,1,none,background; "
                "echo 3,vulkan,8,8,0,9,1,1,1,1,1,200,effects,1,0,1,green:32,background) > t.csv");
    assert_contains(
        assert_runs("baton report t.csv")->out,
        "within 100 µs beside nothing, and 200 µs beside background work under green:32");
    assert_exits(1, "grep -Eiw 'nan|inf' t.html");
}

TEST(a_csv_saved_another_way_gives_the_same_figures)
{
    static const char *const changes[] = {
        "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'",
        "tr '\\n' '\\r'",
        "sed 's/[^,]*/\"&\"/g; 1s/^/\\xef\\xbb\\xbf/'",
        "sed 's/,/;/g; s/\\./,/g; 1i sep=;'",
        "sed 's/,/\\t/g; s/\\.00//g'",
        "sed 's/,/ , /g; 1s/.*/\\U&/; 1i Friday, second run\\n'",
        "sed 's/1000.50/\"1,000.50\"/; s/^/\"my, \"\"own\"\"\",/; s/$/,,/; $a ,,,,'",
        "sed 's/,,/,NA,/'",
        "{ read -r header; echo $header; tac; }",
        "sed -n 'p; 1,3H; 3{x; p}'",
        "head -c -1",
        "cat - <(printf 5,vulkan,64,3)",
        "cat - <(printf 5,vulkan,64,36,82000.00,900.00,9.00,10.00,2.00,3.00,1.00,2)",
    };
    write_two_paths();
    assert_runs("baton report t.csv --json clean.json");
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_runs(
            "%s < t.csv > u.csv; ! cmp -s t.csv u.csv && baton report u.csv --json u.json && "
            "cmp clean.json u.json",
            changes[i]);
    assert_contains(assert_runs("baton report u.csv")->err, "line 7 has no line end");
}

TEST(what_cannot_be_read_is_named_and_leaves_the_older_report)
{
    static const char *const cases[][2] = {
        {"sed 's/1000.50/\"1,000\"/'",
         "line 3 has \"1,000\" for frame_us, which may have a thousands"},
        {"sed 's/,/;/g; s/1000.50/1.000/'", "may have a thousands separator"},
        {"sed 's/1000.50/inf/'", "\"inf\" for frame_us, which is not a plain number"},
        {"sed 's/^1,cpu,64/1,cpu,-64/'", "not a whole number"},
        {"sed 's/^1,cpu/1,metal/'", "\"metal\" for path"},
        {"sed 's/^1,cpu/1,\"cpu/'", "a quote in line 3"},
        {"sed 's/,40.25//'", "line 3 has 11 cells, where the header has 12"},
        {"sed 's/1000.50/1000,50/'", "line 3 has 13 cells"},
        {"sed 's/^2,/1,/'", "lines 3 and 4 are both frame 1"},
        {"cut -d, -f1-11", "no column named latency_us"},
        {"sed 's/cpu_us/post_us/'", "two columns named post_us"},
        {"iconv -t UTF-16", "UTF-16"},
        {"head -1", "no frames"},
        {"tail -n +2", "no header"},
    };
    write_two_paths();
    assert_runs("echo before > u.html");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell("%s < t.csv > u.csv; baton report u.csv", cases[i][0]), 2,
                       cases[i][1]);
    assert_refusal(shell("cp t.csv u.csv; echo '{\"format\": 1' > u.run.json; baton report u.csv"),
                   2, "u.run.json: line 2 is not valid JSON");
    assert_refusal(shell("echo '{\"format\": 2}' > u.run.json; baton report u.csv"), 2, "format 1");
    assert_refusal(shell("baton report none.csv"), 2, "No such file");
    assert_refusal(shell("baton report"), 2, "needs a CSV");
    assert_refusal(shell("baton report t.csv u.html"), 2, "--report");
    assert_string_equal(shell("cat u.html; ls -A | grep -E 'baton-|none'")->out, "before\n");
}

TEST(neither_input_is_ever_overwritten)
{
    static const char *const cases[] = {"t.csv", "t.csv --report t.csv", "t.csv --json t.run.json",
                                        "t.csv --json - >> t.csv", "- --report t.html < t.csv"};
    assert_runs("rm -f *; " RENDER
                "--frames 3 --timings t.csv; ln -s t.csv t.html; cat t.* > copy");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell("baton report %s", cases[i]), 2, "would be overwritten");
    assert_runs("cat t.* | cmp - copy");
}

TEST(a_descriptions_text_stays_text)
{
    write_two_paths();
    assert_runs(
        "printf '\\xef\\xbb\\xbf{\"format\": 1, \"gpu\": \"<u>a\", \"driver\": 7, \"options\": [], "
        "\"arguments\": [\"<u>b\", null], \"environment\": {\"<u>c\": \"<u>d\"}}' > t.run.json");
    assert_runs("baton report t.csv && ! grep '<u>' t.html");
    assert_string_equal(shell("grep -o '&#60;u&#62;.' t.html | cut -c12 | xargs")->out,
                        "a c d b\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_and_a_benchmark_give_their_own_figures_again),
        cmocka_unit_test(a_csv_alone_gives_a_report_that_claims_no_more),
        cmocka_unit_test(the_first_releases_description_is_enough),
        cmocka_unit_test(the_description_says_whether_frames_were_paced),
        cmocka_unit_test(a_benchmarks_paths_are_compared_whatever_their_own_lag),
        cmocka_unit_test(policies_are_compared_without_the_waves_that_a_csv_lacks),
        cmocka_unit_test(a_csv_saved_another_way_gives_the_same_figures),
        cmocka_unit_test(what_cannot_be_read_is_named_and_leaves_the_older_report),
        cmocka_unit_test(neither_input_is_ever_overwritten),
        cmocka_unit_test(a_descriptions_text_stays_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
