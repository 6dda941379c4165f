// Faults that people meet in interop code, looked for in the program, on the stand-in driver.
// test_library.c has those of the library alone.
#include "hardware/gpu_test.h"
#include "support/desktop.h"
#include "support/paths.h"
#include "support/run.h"

#define ALL_PATHS "vulkan gl inline copy cpu"
#define FIRST_GPU "5a5a5a5a-5a5a-5a5a-5a5a-5a5a5a5a5a5a"
#define SECOND_GPU "5b5b5b5b-5b5b-5b5b-5b5b-5b5b5b5b5b5b"

static int import_count;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#define IMPORT_MEMORY(prefix)                                                                   \
    baton_result prefix##baton_platform_cuda_import_memory(                                     \
        const baton_context *context, intptr_t handle, CUDA_EXTERNAL_MEMORY_HANDLE_DESC import, \
        CUexternalMemory *out)
IMPORT_MEMORY(__real_);
IMPORT_MEMORY(__wrap_);

IMPORT_MEMORY(__wrap_)
{
    import_count++;
    return __real_baton_platform_cuda_import_memory(context, handle, import, out);
}
// NOLINTEND(bugprone-reserved-identifier)

static int write_all_pictures(void **state)
{
    const int status = write_pictures(state);
    write_quarters_png("quarters.png", 400, 400);
    return status;
}

// The stand-in also checks each import's size and flags, and each hand-off's barriers and waits.
TEST(every_pixel_is_right_at_awkward_sizes)
{
    assert_runs("baton render scene.hdr --size 1x1 --path vulkan --frames 4 --verify");
    check_paths_agree(ALL_PATHS, "scene.hdr --size 1x1", 1);
    check_paths_agree(ALL_PATHS, "scene.hdr --size 128x4", 1);
    check_paths_agree(ALL_PATHS, "scene.hdr --size 515x201 --blur gauss:3 --sharpen 1", 1);
    check_paths_agree(ALL_PATHS, "scene.hdr --size 1921x1081 --plain", 1);
}

TEST(small_slots_do_not_overwrite_each_other)
{
    const char *run = "baton render --size 64x64 --frames 6 --in-flight 3 --lag 2 --path";
    assert_runs("%s vulkan -o v%%d.png && %s cpu -o c%%d.png", run, run);
    assert_runs("for i in 0 1 2 3 4 5; do cmp v$i.png c$i.png || exit; done; ! cmp v0.png v1.png");
}

TEST(verify_notices_a_missing_wait_for_a_slow_render)
{
    const char *run = "baton_missing_wait render --path vulkan --size 320x180 --frames 20 --verify";
    assert_runs("%s", run);
    const struct outcome *outcome =
        assert_exits(1, "STAND_IN_FORGIVES_RACES=1 MISSING_WAIT=cuda %s", run);
    assert_contains(outcome->err, "is stale");
}

// lavapipe is slow to draw and present, and the stand-in's kernels end before their launch returns.
TEST(cuda_never_overwrites_a_slot_that_is_being_read)
{
    static const char *const ways[] = {"", "--graph", "--isolate green:8 --background 50"};
    for (int slots = 1; slots <= 3; slots++) {
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            assert_runs("baton render --path vulkan --size 96x54 --plain --frames 12 --verify "
                        "--in-flight %d --lag %d %s",
                        slots, slots - 1, ways[i]);
    }
}

// Under green the kernels are on another stream than the map, and the unmap must follow them.
TEST(opengl_shows_the_current_frame)
{
    assert_runs(
        "baton render scene.hdr --size 32x18 --path gl --frames 9 --verify --isolate green:8");
}

static void submit_frames(struct engine *engine, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(engine_make_frame(engine, (struct frame_request){0}));
    assert_ok(engine_finish(engine, NULL));
}

// The stand-in aborts if a timeline's value does not rise.
TEST(a_resize_keeps_the_path_and_the_timelines_and_imports_each_image_once)
{
    static struct run run;
    assert_opens(&run, "render", "--size", "32x18", "--verify");
    submit_frames(run.engine, 30);

    import_count = 0;
    assert_ok(change_size(run.engine, (struct extent){47, 21}));
    submit_frames(run.engine, 30);
    assert_int_equal(engine_settings(run.engine).size.width, 47);
    assert_int_equal(engine_settings(run.engine).path, PATH_VULKAN);
    assert_int_equal(import_count, 2 * DEFAULT_IN_FLIGHT);
    assert_ok(run_close(&run, STATUS_OK));
}

static void check_runs_on(const char *uuid, const char *settings, const char *options)
{
    assert_runs("VK_DRIVER_FILES=$LAVAPIPE:$VK_DRIVER_FILES VK_LOADER_DISABLE_SELECT=1 "
                "NODEVICE_SELECT=1 STAND_IN_HAS_TWO_GPUS=1 %s baton render scene.jpg --size 8x8 "
                "--path vulkan --timings t.csv %s && grep -q %s t.run.json",
                settings, options, uuid);
}

// Vulkan lists lavapipe and then two GPUs of one name, and CUDA has those in the other order.
TEST(gpus_are_matched_by_uuid)
{
    check_runs_on(SECOND_GPU, "", "");
    check_runs_on(FIRST_GPU, "", "--device " FIRST_GPU);
    check_runs_on(FIRST_GPU, "CUDA_VISIBLE_DEVICES=1", "");
    assert_refusal(
        shell("STAND_IN_HAS_TWO_GPUS=1 CUDA_VISIBLE_DEVICES=0 baton render --path vulkan "
              "--device " FIRST_GPU),
        3, "CUDA does not see Stand-in (CUDA_VISIBLE_DEVICES is \"0\")");
    assert_refusal(shell("CUDA_VISIBLE_DEVICES= baton render --path vulkan"), 3,
                   "CUDA_VISIBLE_DEVICES");
}

TEST(a_switch_to_a_foreign_opengl_names_it_and_runs_on)
{
    const struct outcome *outcome =
        assert_runs("STAND_IN_REFUSES_GL=1 baton render scene.jpg --size 8x8 --cycle 2 --frames 4");
    assert_contains(outcome->err, "OpenGL runs on llvmpipe");
    assert_contains(outcome->err, "PRIME offload");
    assert_contains(outcome->out, "4 frames of 8x8 on the vulkan and inline paths");
}

TEST(inline_does_without_textures_where_they_are_refused)
{
    assert_runs("STAND_IN_REFUSES_TEXTURES=1 baton render scene.jpg --size 33x17 --path inline "
                "--bloom 0.5 -o by_hand.png && "
                "baton render scene.jpg --size 33x17 --path inline --bloom 0.5 -o textures.png && "
                "cmp by_hand.png textures.png");
}

// The swapchain is BGRA, and the picture has a red quarter. The window has --validate on, and its
// presents wait for CUDA's signals.
TEST(the_vulkan_path_shows_resizes_and_quits)
{
    check_window_life("--path vulkan --present swapchain", "");
}

TEST(the_fallback_shows_resizes_and_quits)
{
    check_window_life("--path copy", "");
}

TEST(a_tiny_or_minimised_window_keeps_running)
{
    window_launch("quarters.png --plain --size 700x500 --path vulkan --timings t.csv");
    check_window_shows("vulkan", 700, 500);
    window_do("windowsize --sync $WINDOW 160 28");
    window_press("p");
    window_await_message("wrote baton-001.png");
    window_do("windowsize --sync $WINDOW 1 1");
    window_press("p");
    window_await_message("wrote baton-002.png");
    window_do("windowminimize --sync $WINDOW");
    window_do("windowactivate --sync $WINDOW windowsize $WINDOW 700 500");
    check_window_shows("vulkan", 700, 500);
    free(window_quit());
    assert_runs("grep -q ,vulkan,160,28, t.csv && grep -q ,vulkan,1,1, t.csv");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pixel_is_right_at_awkward_sizes),
        cmocka_unit_test(small_slots_do_not_overwrite_each_other),
        cmocka_unit_test(verify_notices_a_missing_wait_for_a_slow_render),
        cmocka_unit_test(cuda_never_overwrites_a_slot_that_is_being_read),
        cmocka_unit_test(opengl_shows_the_current_frame),
        cmocka_unit_test(a_resize_keeps_the_path_and_the_timelines_and_imports_each_image_once),
        cmocka_unit_test(gpus_are_matched_by_uuid),
        cmocka_unit_test(inline_does_without_textures_where_they_are_refused),
        cmocka_unit_test(a_switch_to_a_foreign_opengl_names_it_and_runs_on),
        cmocka_unit_test_teardown(the_vulkan_path_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(the_fallback_shows_resizes_and_quits, window_kill),
        cmocka_unit_test_teardown(a_tiny_or_minimised_window_keeps_running, window_kill),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, write_all_pictures, leave_scratch_folder);
}
