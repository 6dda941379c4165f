// --trace, --report and --json, and that every capture is valid however its run ends.
#include "base/text.h"
#include "gpu/vulkan/gpu.h"
#include "support/captures.h"
#include "support/images.h"
#include "support/run.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu --size 32x18 "
#define EVERY_CAPTURE " --timings t.csv --trace trace.json --report r.html --json r.json "

// Python's float() takes no decimal comma, and a comma would also add a cell.
static void check_python_reads_them(void)
{
    assert_runs("python3 -c 'import csv, json\n"
                "rows = list(csv.reader(open(\"t.csv\")))\n"
                "assert len(rows) > 2 and all(len(row) == len(rows[0]) for row in rows)\n"
                "assert all(float(cell) >= 0 for row in rows[2:] for cell in row[4:12])\n"
                "for name in \"t.run.json\", \"trace.json\", \"r.json\":\n"
                "    json.load(open(name, encoding=\"utf-8\"), parse_constant=lambda _: 1 / 0)'");
    assert_runs("tail -1 r.html | grep -qx '</html>' && ! ls -A | grep baton-");
}

TEST(the_trace_has_each_stage_and_arrow_of_each_frame)
{
    assert_runs(RENDER "--frames 300 --in-flight 3 --lag 1 --trace trace.json --validate");
    const struct trace_counts counts = check_trace("trace.json");
    assert_true(counts.renders == 300 && counts.effects == 300 && counts.presents == 300);
    assert_int_equal(counts.arrows, 3 * 300);
    assert_runs("grep -q '\"rendered = 300, to CPU\"' trace.json");
}

TEST(the_report_agrees_with_the_timings)
{
    assert_runs(RENDER "--frames 201" EVERY_CAPTURE);
    json_t *results = load_json("r.json");
    const json_t *group = json_array_get(json_object_get(results, "groups"), 0);
    const json_t *cpu = json_array_get(json_object_get(group, "paths"), 0);
    static const char *const columns[] = {"frame_us",   "cpu_us",     "render_us", "post_us",
                                          "handoff_us", "present_us", "latency_us"};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        assert_near(number_at(cpu, columns[i]), csv_mean("t.csv", columns[i], 1), 0.02);

    static const struct {
        const char *key;
        int rank;
    } ranks[] = {{"p50_us", 100}, {"p95_us", 190}, {"p99_us", 198}, {"worst_us", 200}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        const double sorted = strtod(
            shell("tail -n +3 t.csv | cut -d, -f6 | sort -g | sed -n %dp", ranks[i].rank)->out,
            NULL);
        assert_near(number_at(cpu, ranks[i].key), sorted, 0.0005 * sorted);
    }
    assert_contains(shell("grep '<h1>' r.html")->out, text_at(results, "finding"));
    assert_exits(1, "grep -Ei '\\<(nan|inf)\\>|<script|http:|https:|src=|href=|url\\(' r.html");
    json_decref(results);
}

TEST(too_few_frames_give_a_report_that_says_so)
{
    assert_runs(RENDER "--report r.html --json r.json");
    assert_contains(shell("grep '<h1>' r.html")->out, "more --frames");
    // A late frame is shown straight after the one before it, which says nothing of the pace.
    assert_runs(RENDER "--frames 2 --lag 1 --report r.html");
    assert_contains(shell("grep '<h1>' r.html")->out, "more --frames");
    assert_exits(1, "grep -Eiw 'nan|inf' r.html r.json");
}

TEST(captures_have_decimal_points_in_a_locale_with_commas)
{
    const char *german = "LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8";
    assert_runs("mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8");
    assert_string_equal(shell("%s env printf %%.1f 1", german)->out, "1,0");
    assert_runs("%s " RENDER "--frames 5 --bloom 0.5" EVERY_CAPTURE, german);
    check_python_reads_them();
    assert_runs("%s baton --size 64x36 --frames 5" EVERY_CAPTURE, german);
    check_python_reads_them();
    assert_runs("%s baton bench --size 8x8 --rounds 2 --frames 3 --timings t.csv --json r.json",
                german);
    check_python_reads_them();
}

TEST(a_window_has_a_trace_and_a_report)
{
    assert_runs("baton --size 64x36 --frames 30 --validate" EVERY_CAPTURE);
    assert_int_equal(check_trace("trace.json").presents, 30);
    assert_runs("grep -q 'Vsync was on' r.html && grep -q 'wait for the display' trace.json");
}

TEST(names_stay_text)
{
    const char *name = "<img src=x onerror=\"a\">&amp;,\\\xff.png";
    write_quarters_png(name, 8, 8);
    assert_runs("CUDA_X='</dd><b id=x>' " RENDER "./\\<img* --frames 3" EVERY_CAPTURE);
    check_python_reads_them();
    assert_runs("python3 -c 'import html.parser, json\n"
                "name = \"./<img src=x onerror=\\\"a\\\">&amp;,\\\\\\ufffd.png\"\n"
                "parser, text = html.parser.HTMLParser(), []\n"
                "parser.handle_data = text.append\n"
                "parser.feed(open(\"r.html\", encoding=\"utf-8\").read())\n"
                "assert name in \"\".join(text) and \"</dd><b id=x>\" in text\n"
                "results = json.load(open(\"r.json\", encoding=\"utf-8\"))\n"
                "assert results[\"run\"][\"options\"][\"image\"] == name'");
}

TEST(a_signal_ends_a_run_with_whole_files)
{
    static const struct {
        const char *name;
        int number;
    } signals[] = {{"INT", 2}, {"TERM", 15}};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_exits(128 + signals[i].number,
                     "rm -f t.* trace.json r.*; timeout --preserve-status -s %s 2 " RENDER
                     "--frames 100000000" EVERY_CAPTURE,
                     signals[i].name);
        check_python_reads_them();
        assert_int_equal(check_trace("trace.json").presents, csv_rows("t.csv"));
    }
}

TEST(a_bad_name_is_found_before_the_run)
{
    static const char *const cases[][2] = {
        {"--trace no/t.json", "no/t.json"},
        {"--report no/r.html", "no/r.html"},
        {"--json no/r.json", "no/r.json"},
        {"--report .", "Is a directory"},
        {"--trace kept.png", ".json"},
        {"--report kept.png", ".html"},
        {"--trace=", "--trace"},
        {"--trace a.json --json ./a.json", "both be"},
        {"--timings a.csv --trace a.run.json", "both be"},
    };
    assert_runs("echo before > kept.png");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell(RENDER "--frames 100000000 %s", cases[i][0]), 2, cases[i][1]);
    assert_string_equal(shell("cat kept.png; ls -A | grep -E '^a\\.|baton-'")->out, "before\n");
    assert_runs("mkdir other && " RENDER "--trace a.json --json other/a.json");
}

TEST(a_full_disk_names_the_file_and_spares_the_rest)
{
    static const char *const options[] = {"--trace", "--report", "--json"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        assert_refusal(
            shell("rm -f t.csv; " RENDER "--frames 50 --timings t.csv %s /dev/full", options[i]), 1,
            "cannot write /dev/full: No space left");
        assert_runs("test -s t.csv");
    }
    assert_refusal(shell("rm r.* trace.json; " ON_SMALL_DISK("204800") RENDER
                         "--frames 100000000" EVERY_CAPTURE),
                   1, "cannot write trace.json");
    assert_true(check_trace("trace.json").presents > 0);
    assert_runs("test -s t.csv && test -s r.html && ! ls -A | grep baton-");
}

TEST(a_disk_that_fills_within_a_row_leaves_the_rows_before)
{
    static const char *const outputs[] = {"t.csv", "- > t.csv"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_refusal(shell("rm -f t.csv; " ON_SMALL_DISK("5003") RENDER
                             "--frames 100000000 -o /dev/null --timings %s",
                             outputs[i]),
                       1, "File too large");
        assert_runs("awk -F, 'NF != 12 || NR > 1 && $1 != NR - 2 { exit 1 }' t.csv && "
                    "[ -z \"$(tail -c1 t.csv)\" ] && (($(stat -c %%s t.csv) > 4900))");
    }
}

TEST(a_disk_with_no_room_for_the_first_frame_keeps_the_older_files)
{
    assert_runs("echo before | tee t.csv t.run.json > trace.json");
    assert_exits(1, ON_SMALL_DISK("400") RENDER "-o /dev/null --timings t.csv --trace trace.json");
    assert_string_equal(shell("cat t.csv t.run.json trace.json; ls -A | grep baton-")->out,
                        "before\nbefore\nbefore\n");
}

TEST(a_window_outlives_a_capture_that_fails)
{
    assert_refusal(
        shell("baton --path cpu --size 64x36 --frames 60 --trace /dev/full --timings t.csv"), 1,
        "cannot write /dev/full");
    assert_int_equal(csv_rows("t.csv"), 60);
}

// SIGKILL can stop a write between two pages.
TEST(no_event_of_a_trace_crosses_a_page)
{
    assert_runs(RENDER "--frames 100 --trace trace.json");
    assert_runs(
        "python3 -c 'import re\n"
        "events = list(re.finditer(rb\"{.ph.*,\\n\", open(\"trace.json\", \"rb\").read()))\n"
        "assert len(events) > 1000\n"
        "assert all(e.start() // 4096 == (e.end() - 1) // 4096 for e in events)'");
}

// The reader comes late, so the frames have to wait for it.
TEST(a_slow_pipe_gets_every_frame_of_a_trace)
{
    write_quarters_png("small.png", 2, 2);
    assert_runs("set -o pipefail; " RENDER
                "small.png --frames 2500 --trace - | (sleep 3; cat) > trace.json");
    assert_int_equal(check_trace("trace.json").presents, 2500);
}

static char names_seen[1024];

static VkResult see_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    (void)device;
    APPEND(names_seen, "%s;", info->pObjectName);
    return VK_SUCCESS;
}

static void see_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label)
{
    (void)commands;
    APPEND(names_seen, "%s;", label->pLabelName);
}

static void see_label_end(VkCommandBuffer commands)
{
    (void)commands;
    APPEND(names_seen, "end;");
}

TEST(vulkan_objects_and_stages_have_names)
{
    static struct run run;
    assert_opens(&run, "render", "--path", "cpu", "--size", "8x8");
    vkSetDebugUtilsObjectNameEXT = see_name;
    vkCmdBeginDebugUtilsLabelEXT = see_label;
    vkCmdEndDebugUtilsLabelEXT = see_label_end;
    assert_ok(change_size(run.engine, (struct extent){9, 9}));
    assert_ok(engine_make_frame(run.engine, (struct frame_request){0}));
    assert_ok(engine_finish(run.engine, NULL));
    assert_ok(run_close(&run, STATUS_OK));
    assert_contains(names_seen, "input;output;output;render;end;present;end;");
}

#if BATON_WITH_NVTX
TEST(a_profiler_sees_a_range_for_each_call)
{
    assert_string_equal(assert_runs("NVTX_INJECTION64_PATH=" NVTX_SPY " " RENDER "--frames 2")->err,
                        "(make frame 0)(show frame 0)(make frame 1)(show frame 1)"
                        "(wait for frame 0)(wait for frame 1)");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trace_has_each_stage_and_arrow_of_each_frame),
        cmocka_unit_test(the_report_agrees_with_the_timings),
        cmocka_unit_test(too_few_frames_give_a_report_that_says_so),
        cmocka_unit_test(captures_have_decimal_points_in_a_locale_with_commas),
        cmocka_unit_test(a_window_has_a_trace_and_a_report),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_signal_ends_a_run_with_whole_files),
        cmocka_unit_test(a_bad_name_is_found_before_the_run),
        cmocka_unit_test(a_full_disk_names_the_file_and_spares_the_rest),
        cmocka_unit_test(a_disk_that_fills_within_a_row_leaves_the_rows_before),
        cmocka_unit_test(a_disk_with_no_room_for_the_first_frame_keeps_the_older_files),
        cmocka_unit_test(a_window_outlives_a_capture_that_fails),
        cmocka_unit_test(no_event_of_a_trace_crosses_a_page),
        cmocka_unit_test(a_slow_pipe_gets_every_frame_of_a_trace),
        cmocka_unit_test(vulkan_objects_and_stages_have_names),
#if BATON_WITH_NVTX
        cmocka_unit_test(a_profiler_sees_a_range_for_each_call),
#endif
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
