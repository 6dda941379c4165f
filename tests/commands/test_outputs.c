// Where a run's files go, and that no way of naming them or of ending loses anything.
#include <signal.h>

#include "support/captures.h"
#include "support/images.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu --size 16x9 "
#define ENDLESS RENDER "--frames 100000000 "
#define AWAIT_FRAMES                                                                          \
    "for _ in {1..600}; do [ -e t.csv ] && [ $(wc -l < t.csv) -gt 3 ] && break; sleep 0.05; " \
    "done; "

static void assert_timings_are_whole(void)
{
    assert_runs("awk -F, 'NF != 12 { exit 1 } END { exit NR < 3 }' t.csv");
    assert_runs("[ -z \"$(tail -c1 t.csv)\" ] && ! ls -A | grep baton-");
}

static void assert_captures_are_whole(void)
{
    assert_timings_are_whole();
    assert_runs("tail -1 r.html | grep -qx '</html>' && rm t.csv r.html");
}

TEST(an_input_is_never_overwritten)
{
    static const char *const cases[] = {
        "in3.png -o in3.png",
        "in3.png -o ./in3.png",
        "in3.png -o soft.png",
        "soft.png -o in3.png",
        "in3.png -o hard.png",
        "in3.png -o in%d.png --frames 4",
        "in3.png -o link%02d.png",
        "in3.png --timings soft.csv",
        "- -o in3.png < in3.png",
        "in3.png -o - >> in3.png",
        "--lut look.json --json look.json",
        "-o look.png --json look.json",
    };
    write_smooth_png("in3.png", 20, 10);
    assert_runs("cp in3.png copy && ln in3.png hard.png && ln -s in3.png soft.png && "
                "ln -s in3.png link00.png && ln -s in3.png soft.csv && "
                "cp $BATON_ASSETS/dusk.cube look.json && ln -s look.json look.png");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell(RENDER "%s", cases[i]), 2, "would be overwritten");
    assert_runs(RENDER "in3.png -o in%%d.png --frames 3 && cmp in3.png copy");
}

TEST(only_a_frame_number_is_a_pattern_and_the_summary_names_what_was_written)
{
    static const char *const cases[][2] = {
        {"my%20dog.png", "my%20dog.png"},
        {"100%%.png", "100%.png"},
        {"%%d.png", "%d.png"},
        {"%5d%s%n.png", "%5d%s%n.png"},
        {"a%d.png", "a0.png to a1.png"},
        {"%%%03d.png", "%000.png to %001.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *summary = assert_runs(RENDER "--frames 2 -o '%s'", cases[i][0])->out;
        assert_contains(summary, "; wrote ");
        char expected[64];
        snprintf(expected, sizeof expected, "wrote %s\n", cases[i][1]);
        assert_string_equal(strstr(summary, "wrote "), expected);
        assert_runs("for name in %s; do [ $name = to ] || [ -s $name ] || exit; done", cases[i][1]);
    }
}

TEST(the_standard_streams_carry_files)
{
    write_smooth_png("in.png", 16, 9);
    const struct outcome *outcome = assert_runs("cat in.png | " RENDER "- -o - | cat > out.png");
    assert_contains(outcome->err, "1 frame of 16x9");
    assert_int_equal(largest_difference_of_files("in.png", "out.png"), 0);

    assert_runs("ln -s /dev/stdout link.png && " RENDER "in.png -o link.png | cmp - out.png");

    assert_runs("echo kept > log; " RENDER "--frames 3 -o /dev/null --timings /dev/stdout >> log");
    assert_string_equal(shell("cut -d, -f1 log | xargs")->out, "kept frame 0 1 2\n");
    assert_runs("test -c /dev/null && " RENDER "--json - | python3 -m json.tool > /dev/null");
    assert_refusal(shell(RENDER "-o - --timings -"), 2, "only one");
}

TEST(a_picture_that_cannot_be_written_whole_leaves_the_old_one)
{
    write_smooth_png("in.png", 16, 9);
    static const char *const names[] = {"old.png", "old.jpg", "old.exr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_runs("name=%s; " RENDER "in.png -o $name && cp $name copy", names[i]);
        const struct outcome *outcome =
            shell("name=%s; set -o pipefail; " ON_SMALL_DISK("$(($(stat -c %%s copy) - 1))") RENDER
                  "in.png -o $name 2>&1 | cat",
                  names[i]);
        assert_int_equal(outcome->status, 1);
        assert_contains(outcome->out, "cannot write");
        assert_runs("cmp %s copy", names[i]);
    }
}

TEST(a_reader_that_leaves_ends_the_run_with_its_other_files)
{
    assert_exits(128 + SIGPIPE, "set -o pipefail; " ENDLESS "--timings /dev/stdout --report r.html "
                                "-o last.png | head -5 > t.csv");
    assert_captures_are_whole();
    assert_runs("test -s last.png");
}

TEST(a_signal_that_asks_for_the_end_leaves_every_capture)
{
    const int signals[] = {SIGHUP, SIGUSR1, SIGALRM, SIGXCPU, SIGRTMIN};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_exits(128 + signals[i],
                     "ulimit -c 0; " ENDLESS "--timings t.csv --report r.html & " AWAIT_FRAMES
                     "kill -%d $!; wait $!",
                     signals[i]);
        assert_captures_are_whole();
    }
}

TEST(a_crash_or_a_kill_leaves_timings_that_give_the_report)
{
    const int signals[] = {SIGKILL, SIGSEGV, SIGABRT, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_exits(128 + signals[i],
                     "set -m; ulimit -c 0; rm -f t.* r.html; " ENDLESS
                     "--timings t.csv --trace t.json --report r.html & " AWAIT_FRAMES
                     "sleep 0.%zu; kill -%d $!; wait $!",
                     3 + i, signals[i]);
        assert_timings_are_whole();
        assert_true(check_trace("t.json").presents >= 3);
        assert_runs(
            "! test -e r.html && baton report t.csv --report r.html && grep -q llvmpipe r.html");
        assert_captures_are_whole();
    }
}

// The fourth picture's pipe has no reader, so the run stalls there.
TEST(a_run_that_stalls_has_its_frames_on_the_disk)
{
    assert_exits(128 + SIGKILL, "rm -f t.*; mkfifo stall3.png; " ENDLESS
                                "-o stall%%d.png --fps 100 --timings t.csv "
                                "--trace t.json & " AWAIT_FRAMES "sleep 1; kill -KILL $!; wait $!");
    assert_int_equal(csv_rows("t.csv"), 4);
    assert_int_equal(check_trace("t.json").presents, 4);
    json_t *description = load_json("t.run.json");
    assert_true(number_at(description, "missed_percent") >= 0);
    json_decref(description);
    assert_runs("rm t.*");
}

TEST(a_window_whose_connection_is_killed_leaves_the_timings)
{
    static const char *const presenters[] = {"readback", "swapchain"};
    for (size_t i = 0; i < COUNT_OF(presenters); i++) {
        assert_exits(0,
                     "baton --size 64x36 --vsync off --present %s --timings t.csv & " AWAIT_FRAMES
                     "xkill -id $(xdotool search --name Baton); wait $!",
                     presenters[i]);
        assert_timings_are_whole();
        assert_runs("rm t.csv");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(only_a_frame_number_is_a_pattern_and_the_summary_names_what_was_written),
        cmocka_unit_test(the_standard_streams_carry_files),
        cmocka_unit_test(a_picture_that_cannot_be_written_whole_leaves_the_old_one),
        cmocka_unit_test(a_reader_that_leaves_ends_the_run_with_its_other_files),
        cmocka_unit_test(a_signal_that_asks_for_the_end_leaves_every_capture),
        cmocka_unit_test(a_crash_or_a_kill_leaves_timings_that_give_the_report),
        cmocka_unit_test(a_run_that_stalls_has_its_frames_on_the_disk),
        cmocka_unit_test(a_window_whose_connection_is_killed_leaves_the_timings),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
