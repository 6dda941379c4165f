// baton render as a user runs it, on lavapipe.
#include "support/desktop.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu "

TEST(plain_keeps_every_grey_level_and_alpha)
{
    const struct image image = image_blank(256, 3);
    for (int x = 0; x < 256; x++) {
        const uint8_t level = (uint8_t)x;
        memcpy(image_pixel(image, x, 0), (uint8_t[]){level, level, level, 255}, 4);
        memcpy(image_pixel(image, x, 1), (uint8_t[]){level, 0, 255 - level, 255}, 4);
        memcpy(image_pixel(image, x, 2), (uint8_t[]){10, 20, 30, level}, 4);
    }
    image_save(image, "levels.png");
    assert_runs(RENDER "levels.png --plain --validate -o out.png");
    assert_int_equal(largest_difference_of_files("levels.png", "out.png"), 0);
}

static int red_of_white(const char *options)
{
    write_file("white.pgm", "P5 1 1 255 \xff", 12);
    assert_runs(RENDER "white.pgm %s -o out.png", options);
    const struct image image = image_load("out.png");
    const int red = image.rgba[0];
    free(image.rgba);
    return red;
}

TEST(named_effects_survive_plain_in_any_order)
{
    assert_int_equal(red_of_white("--plain --tonemap reinhard"), 188);
    assert_int_equal(red_of_white("--tonemap=aces --plain"), 206);
    assert_int_equal(red_of_white("--plain --tonemap agx"), 202);
    assert_int_equal(red_of_white("--plain --tonemap neutral"), 240);
    assert_int_equal(red_of_white("--exposure -2 --plain"), 137);
    assert_runs("printf 'LUT_1D_SIZE 2\\n1 1 1\\n0 0 0' > invert.cube");
    assert_int_equal(red_of_white("--exposure -2 --plain --lut invert.cube"), 255 - 137);
    assert_in_range(red_of_white("--plain --exposure auto"), 117, 118);
}

TEST(a_finished_picture_gets_only_the_effects_that_are_named)
{
    assert_int_equal(red_of_white(""), 255);
    assert_int_equal(red_of_white("--tonemap reinhard"), 188);
    assert_in_range(red_of_white("--exposure auto"), 117, 118);
    write_scene_jpeg("photo.jpg", 99, 50);
    assert_runs(RENDER "photo.jpg -o out.png");
    assert_int_equal(largest_difference_of_files("photo.jpg", "out.png"), 0);
}

TEST(scene_light_is_developed_and_an_exr_keeps_it)
{
    write_scene_hdr("scene.hdr", 99, 50);
    assert_runs(RENDER "scene.hdr -o default.png && " RENDER "scene.hdr -o named.png "
                       "--plain --exposure auto --bloom 0.04 --tonemap neutral");
    assert_int_equal(largest_difference_of_files("default.png", "named.png"), 0);

    assert_runs(RENDER "scene.hdr --plain -o same.exr && " RENDER "same.exr -o out.png");
    assert_int_equal(largest_difference_of_files("default.png", "out.png"), 0);
    assert_runs(RENDER "scene.hdr -o exposed.exr --validate && " RENDER
                       "exposed.exr --plain --tonemap neutral -o out.png");
    assert_in_range(largest_difference_of_files("default.png", "out.png"), 0, 1);
    assert_contains(assert_runs(RENDER "scene.hdr --sharpen 1 -o out.exr")->err,
                    "before --tonemap");
}

TEST(size_fits_the_picture_between_bars)
{
    write_quarters_png("quarters.png", 64, 64);
    assert_runs(RENDER "quarters.png --plain --size 201x100 -o out.png");
    const struct image image = image_load("out.png");
    assert_int_equal(image.width, 201);
    assert_true(shows_quarters(image));
    assert_memory_equal(image_pixel(image, 49, 50), "\0\0\0\xff", 4);
    assert_memory_equal(image_pixel(image, 50, 0), "\xff\0\0\xff", 4);
    free(image.rgba);
}

TEST(built_in_scene_is_the_default_and_repeats_exactly)
{
    assert_runs(RENDER "--validate");
    const struct image image = image_load("baton.png");
    assert_true(image.width == 1280 && image.height == 720 && shows_showcase(image));
    free(image.rgba);

    assert_runs(RENDER "--size 160x90 --frames 12 -o 'each %%04d.png' --in-flight 3 --lag 2");
    assert_runs(RENDER "--size 160x90 --frames 12 -o last.png --in-flight 1");
    assert_string_equal(shell("ls each* | wc -l")->out, "12\n");
    assert_int_equal(largest_difference_of_files("each 0011.png", "last.png"), 0);
    assert_true(largest_difference_of_files("each 0000.png", "last.png") > 50);
}

TEST(verify_passes_for_every_slot_count_and_lag)
{
    write_quarters_png("quarters.png", 6, 4);
    static const int runs[][2] = {{1, 0}, {2, 0}, {2, 1}, {3, 2}, {8, 0}, {8, 7}};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_contains(assert_runs(RENDER "quarters.png --frames 260 --verify --validate "
                                           "--in-flight %d --lag %d",
                                    runs[i][0], runs[i][1])
                            ->out,
                        "none stale");
    assert_runs(RENDER "--size 1x1 --frames 3 --verify --validate");
}

TEST(jpeg_output_and_odd_names_work)
{
    write_quarters_png("-in ü.png", 64, 64);
    assert_runs(RENDER "--plain -o '100%%s ü.JPG' -- '-in ü.png'");
    assert_runs("head -c 2 '100%%s ü.JPG' | cmp - <(printf '\\377\\330')");
}

TEST(with_no_display_a_window_becomes_a_picture)
{
    const struct outcome *outcome =
        assert_runs("rm -f baton.png; env -u DISPLAY -u WAYLAND_DISPLAY baton --size 32x20");
    assert_contains(outcome->err, "no display");
    assert_contains(outcome->err, "using the cpu path");
    const struct image image = image_load("baton.png");
    assert_int_equal(image.width, 32);
    free(image.rgba);
    assert_refusal(shell("baton render ./baton.png"), 2, "overwritten");
}

TEST(timings_have_a_row_for_each_frame)
{
    assert_runs("CUDA_NOTE=$'a\"b\\xff' " RENDER "--size 64x36 --frames 5 --lag 1 --timings t.csv");
    assert_string_equal(shell("head -1 t.csv")->out,
                        "frame,path,width,height,start_us,frame_us,cpu_us,render_us,post_us,"
                        "handoff_us,present_us,latency_us\n");
    // The first frame has no frame before it, so its frame_us is empty.
    assert_runs("grep -Eq '^0,cpu,64,36,0.00,(,[0-9]+\\.[0-9]+){6}$' t.csv");
    assert_string_equal(shell("grep -Ec '^[1-4],cpu,64,36(,[0-9]+\\.[0-9]+){8}$' t.csv")->out,
                        "4\n");
    assert_runs("awk -F, 'NR > 1 && $12 < $8 + $9 + $11 { exit 1 }' t.csv");
    assert_runs("python3 -c 'import json; run = json.load(open(\"t.run.json\")); "
                "assert run[\"options\"][\"lag\"] == 1 and len(run[\"uuid\"]) == 36; "
                "assert run[\"environment\"][\"CUDA_NOTE\"] == \"a\\\"b\\ufffd\"'");
}

TEST(a_long_run_shows_progress_on_a_terminal_and_stops_whole)
{
    const struct outcome *outcome = assert_exits(
        128 + 15, "script -qec 'timeout --foreground --preserve-status 3 " RENDER
                  "--size 64x36 --frames 1000000 --timings long.csv -o long.png' /dev/null");
    assert_contains(outcome->out, "of 1000000");
    assert_runs("awk -F, 'NF != 12 { exit 1 } END { exit NR < 3 }' long.csv && test -s long.png");
    assert_exits(
        128 + 1,
        RENDER "--frames 1000000 --timings hup.csv & sleep 2; kill -HUP $!; kill -HUP $!; wait $!");
    assert_runs("test -s hup.csv && ! ls -A | grep baton-");
    assert_string_equal(assert_runs(RENDER "--size 64x36 --frames 200")->err, "");
}

TEST(device_is_chosen_by_index_or_uuid)
{
    assert_runs(RENDER "--size 8x8 --device 0 --timings t.csv");
    assert_runs(RENDER "--size 8x8 --device GPU-$(grep uuid t.run.json | cut -d'\"' -f4)");
    assert_runs(RENDER "--size 8x8 --device 00");
    assert_refusal(shell(RENDER "--device 7"), 3, "0 is llvmpipe");
}

TEST(what_is_not_available_exits_3_with_the_reason)
{
    assert_refusal(shell("baton render --path vulkan"), 3, "the vulkan path is not available: ");
    const struct outcome *gl = shell("baton render --path gl");
    assert_refusal(gl, 3, "the gl path is not available: ");
#if BATON_WITH_CUDA
    assert_contains(gl->err, "llvmpipe");
    assert_contains(gl->err, "hybrid graphics");
    assert_contains(gl->err, "WSL");
#endif
    assert_refusal(shell("__EGL_VENDOR_LIBRARY_FILENAMES=/none baton render --path gl"), 3,
                   "EGL finds no device");
    assert_refusal(shell("baton render --path inline"), 3, "the inline path is not available: ");
    assert_refusal(shell("baton render --path copy"), 3, "the copy path is not available: ");
    assert_refusal(shell("VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none baton render"), 3,
                   "no Vulkan driver");
    assert_refusal(shell("VK_LAYER_PATH=/none baton render --validate"), 3,
                   "vulkan-validationlayers");
}

TEST(bad_input_gets_one_line_and_leaves_the_output_alone)
{
    static const char *const cases[][2] = {
        {"--frobnicate", "--frobnicate"},
        {"--size 0x5", "--size"},
        {"--size 16385x1", "16384"},
        {"--size 10", "--size"},
        {"--size 5x5x5", "--size"},
        {"--frames 0", "--frames"},
        {"--frames -1", "--frames"},
        {"--frames 99999999999999999999", "--frames"},
        {"--frames", "--frames needs"},
        {"--in-flight 9", "1 to 8"},
        {"--lag 2", "--in-flight"},
        {"--bloom nan", "--bloom"},
        {"--bloom 0,5", "--bloom"},
        {"--exposure 1e9", "--exposure"},
        {"--tonemap filmic", "agx"},
        {"--blur box", "--blur"},
        {"--blur box:0", "1 to 64"},
        {"--blur disc:65", "1 to 64"},
        {"--blur none:3", "--blur"},
        {"--sharpen 1.5", "--sharpen"},
        {"--lut absent.cube", "absent.cube"},
        {"--lut kept.csv", "kept.csv"},
        {"--lut picture.png", "export it as .cube"},
        {"--kernel absent.cu", "absent.cu"},
        {"--kernel /dev/zero", "1 MiB"},
        {"--path metal", "vulkan"},
        {"--cycle 0", "--cycle"},
        {"--hud 1", "on or off"},
        {"--vsync yes", "on or off"},
        {"--device fast", "UUID"},
        {"--plain=1", "no value"},
        {"absent.png", "absent.png"},
        {"$'two\\nlines.png'", "two lines"},
        {"a.png b.png", "one picture"},
        {"--timings no/t.csv", "no/t.csv"},
        {"-o no/out.png", "no/out.png"},
        {"-o a.gif", ".jpg"},
        {"--timings picture.png", ".csv"},
        {"-o dangling.png", "link"},
    };
    assert_runs("echo before | tee kept.png > kept.csv; ln -s nothing.png dangling.png");
    write_quarters_png("picture.png", 2, 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refusal(shell("baton render -o kept.png --timings kept.csv %s", cases[i][0]), 2,
                       cases[i][1]);
    assert_exits(3, "baton render -o kept.png --timings kept.csv --path vulkan");
    assert_string_equal(shell("cat kept.*; ls -A | grep baton-")->out, "before\nbefore\n");
    assert_refusal(shell("baton -o kept.png"), 2, "baton render");
}

TEST(a_failed_write_exits_1_and_leaves_the_output_alone)
{
    assert_refusal(
        shell("echo before > kept.png; " ON_SMALL_DISK("8192") RENDER "--size 320x180 -o kept.png"),
        1, "cannot write kept.png");
    assert_string_equal(shell("cat kept.png; ls -A | grep baton-")->out, "before\n");
    assert_refusal(shell(RENDER "--size 8x8 --timings /dev/full"), 1, "No space left");
}

TEST(a_picture_can_go_down_a_named_pipe)
{
    assert_runs("mkfifo pipe.png && { cat pipe.png > piped.png & } && "
                "baton render --size 8x8 -o pipe.png && wait && "
                "baton render --size 8x8 -o direct.png && cmp piped.png direct.png");
}

TEST(help_and_version_go_to_stdout)
{
    assert_contains(assert_runs("baton --help")->out, "--in-flight N");
    assert_runs("baton help | cmp - <(baton --help) && baton help render | grep -q EXR");
    assert_string_equal(assert_runs("baton --version")->out, "baton " BATON_VERSION "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_keeps_every_grey_level_and_alpha),
        cmocka_unit_test(named_effects_survive_plain_in_any_order),
        cmocka_unit_test(a_finished_picture_gets_only_the_effects_that_are_named),
        cmocka_unit_test(scene_light_is_developed_and_an_exr_keeps_it),
        cmocka_unit_test(size_fits_the_picture_between_bars),
        cmocka_unit_test(built_in_scene_is_the_default_and_repeats_exactly),
        cmocka_unit_test(verify_passes_for_every_slot_count_and_lag),
        cmocka_unit_test(jpeg_output_and_odd_names_work),
        cmocka_unit_test(with_no_display_a_window_becomes_a_picture),
        cmocka_unit_test(timings_have_a_row_for_each_frame),
        cmocka_unit_test(a_long_run_shows_progress_on_a_terminal_and_stops_whole),
        cmocka_unit_test(device_is_chosen_by_index_or_uuid),
        cmocka_unit_test(what_is_not_available_exits_3_with_the_reason),
        cmocka_unit_test(bad_input_gets_one_line_and_leaves_the_output_alone),
        cmocka_unit_test(a_failed_write_exits_1_and_leaves_the_output_alone),
        cmocka_unit_test(a_picture_can_go_down_a_named_pipe),
        cmocka_unit_test(help_and_version_go_to_stdout),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
