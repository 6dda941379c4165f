// The real window on Weston, with lavapipe and llvmpipe.
#include "support/images.h"
#include "support/shell.h"

// Its desktop is 480x270, at a scale of 2. Once it has been idle for that long, it shows no window.
// It runs on X because a headless Weston has no seat, without which GLFW 3.4 crashes.
#define ON_WESTON(idle_seconds)                                                               \
    "export XDG_RUNTIME_DIR=$PWD; weston --backend=x11-backend.so --use-pixman --socket=own " \
    "--no-config --width=480 --height=270 --scale=2 --idle-time=" #idle_seconds               \
    " &> weston.log & "                                                                       \
    "trap \"kill $!; wait\" EXIT; until [ -S own ]; do sleep 0.1; done; unset DISPLAY; "      \
    "export WAYLAND_DISPLAY=own XDG_SESSION_TYPE=wayland LD_LIBRARY_PATH=" WAYLAND_GLFW "; "

static const char *const presenters[] = {"swapchain", "readback"};

TEST(a_large_picture_fits_a_scaled_desktop)
{
    write_quarters_png("wide.png", 900, 500);
    // Nine tenths of the desktop's width, in pixels.
    assert_runs(ON_WESTON(0) "baton wide.png --frames 10 --timings t.csv");
    assert_string_equal(shell("tail -1 t.csv | cut -d, -f3,4")->out, "864,480\n");
}

TEST(vsync_holds_frames_to_the_display)
{
    write_quarters_png("small.png", 8, 8);
    for (size_t i = 0; i < COUNT_OF(presenters); i++) {
        assert_runs(ON_WESTON(0) "WAYLAND_DEBUG=client baton small.png --frames 20 --validate "
                                 "--present %s 2> protocol.log",
                    presenters[i]);
        // Each frame waited for the compositor's word on the last. A few words are for other
        // things.
        assert_in_range(strtol(shell("grep -c 'wl_callback.*done' protocol.log")->out, NULL, 10),
                        19, 999);
    }
}

TEST(a_window_out_of_sight_still_hears_a_signal)
{
    write_quarters_png("small.png", 8, 8);
    for (size_t i = 0; i < COUNT_OF(presenters); i++) {
        // The summary comes only with an orderly end.
        const struct outcome *outcome = assert_exits(
            124, ON_WESTON(1) "timeout -k 20 4 baton small.png --timings t.csv --present %s",
            presenters[i]);
        assert_contains(outcome->out, "frames of");
        assert_runs("tail -2 t.csv | awk -F, 'NR == 1 { exit $6 < 90000 }'"); // It was hidden.
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_picture_fits_a_scaled_desktop),
        cmocka_unit_test(vsync_holds_frames_to_the_display),
        cmocka_unit_test(a_window_out_of_sight_still_hears_a_signal),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
