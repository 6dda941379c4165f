// The keys and the HUD in the real window, on lavapipe.
#include <unistd.h>

#include "base/text.h"
#include "engine/program_controls.h"
#include "support/desktop.h"
#include "support/drop.h"
#include "support/shell.h"

#define WIDTH 700
#define HEIGHT 400

static void launch_on_quarters(const char *arguments)
{
    char all[256];
    snprintf(all, sizeof all, "quarters.png --plain --size %dx%d %s", WIDTH, HEIGHT, arguments);
    assert_runs("rm -f baton-*");
    write_quarters_png("quarters.png", 200, 200);
    window_launch(all);
}

static bool is_bare(struct image image)
{
    return shows_quarters(image) && !shows_hud(image);
}

// Only the help reaches below the panel and the controls.
static bool has_help(struct image image)
{
    return count_accent_pixels(image, WIDTH / 2, HEIGHT * 3 / 4, WIDTH, HEIGHT) > 100;
}

static bool has_no_help(struct image image)
{
    return !has_help(image);
}

static bool has_message(struct image image)
{
    return count_accent_pixels(image, 0, HEIGHT - 40, 20, HEIGHT) > 20;
}

TEST(hud_and_help_come_and_go)
{
    launch_on_quarters("");
    check_window_shows("cpu", WIDTH, HEIGHT);
    window_press("h");
    window_await(WIDTH, HEIGHT, is_bare);
    window_press("F1");
    window_await(WIDTH, HEIGHT, has_help);
    window_press("F1 h");
    window_await(WIDTH, HEIGHT, shows_hud);
    window_await(WIDTH, HEIGHT, has_no_help);
    window_do("windowsize $WINDOW 1 1 sleep 0.3 key F1 s 1 sleep 0.3 windowsize $WINDOW 700 400");
    window_await(WIDTH, HEIGHT, has_help);
    free(window_quit());
}

// The red quarter's edge is still under the pointer, sharp, and the bars have gone.
static bool is_zoomed_in(struct image image)
{
    return !memcmp(image_pixel(image, 0, 0), "\xff\0\0", 3) &&
           !memcmp(image_pixel(image, WIDTH / 2 - 8, 0), "\xff\0\0", 3) &&
           !memcmp(image_pixel(image, WIDTH / 2, 0), "\0\xff\0", 3);
}

TEST(a_picture_zooms_but_is_saved_whole)
{
    launch_on_quarters("--hud off");
    window_await(WIDTH, HEIGHT, is_bare);
    window_do("mousemove --window $WINDOW 350 100 click --repeat 12 --delay 1 4");
    window_await(WIDTH, HEIGHT, is_zoomed_in);
    window_press("p");
    window_await_message("baton-001.png");
    const struct image saved = image_load("baton-001.png");
    assert_true(shows_quarters(saved));
    free(saved.rgba);
    window_await(WIDTH, HEIGHT, is_zoomed_in);
    window_press("0");
    window_await(WIDTH, HEIGHT, shows_quarters);
    free(window_quit());
}

TEST(a_path_that_is_not_available_says_why_and_the_current_one_runs_on)
{
    launch_on_quarters("");
    window_press("2");
    window_await_message("the gl path is not available");
    window_await(WIDTH, HEIGHT, has_message);
    window_press("Tab");
    window_await_message("the inline path is not available");
    check_window_shows("cpu", WIDTH, HEIGHT);
    free(window_quit());
}

// Saves what the keys lead to.
static struct image screenshot_after(const char *keys, int number)
{
    char name[32];
    snprintf(name, sizeof name, "baton-%03d.png", number);
    window_press(keys);
    window_press("p");
    window_await_message(name);
    return image_load(name);
}

// Frees the screenshot.
static void assert_same_as_render(struct image screenshot, const char *arguments)
{
    assert_runs("baton render --verify %s -o expected.png", arguments);
    const struct image expected = image_load("expected.png");
    const double stamps = 5.0 / (expected.width * expected.height);
    assert_near(share_within(screenshot, expected, 0), 1, stamps * 1.01);
    free(screenshot.rgba);
    free(expected.rgba);
}

TEST(effect_keys_match_their_options_and_screenshots_have_no_hud)
{
    assert_runs("rm -f baton-*; echo kept > baton-001.png");
    write_scene_hdr("scene.hdr", 520, 300);
    window_launch("scene.hdr");
    assert_same_as_render(screenshot_after("v", 2), "scene.hdr");
    assert_same_as_render(screenshot_after("b", 3), "scene.hdr --bloom 0");
    assert_same_as_render(screenshot_after("e b t t", 4), "scene.hdr --exposure 0 --tonemap agx");
    assert_same_as_render(screenshot_after("e t t t", 5), "scene.hdr");

    const struct image split = screenshot_after("s Right Right Left", 6);
    assert_runs(
        "baton render scene.hdr -o after.png; baton render scene.hdr --plain -o before.png");
    const struct image sides[] = {image_load("before.png"), image_load("after.png")};
    for (int x = 0; x < split.width; x++)
        assert_memory_equal(image_pixel(split, x, 99), image_pixel(sides[x >= 270], x, 99), 4);
    free(split.rgba);
    free(sides[0].rgba);
    free(sides[1].rgba);
    free(window_quit());
    assert_string_equal(shell("cat baton-001.png")->out, "kept\n");
}

// The corner's hidden colour is green, and the middle of the disc is orange.
static bool shows_cutout_over_black(struct image image)
{
    return !memcmp(image_pixel(image, 290, 10), "\0\0\0", 3) &&
           image_pixel(image, 100, 100)[0] >= 150;
}

TEST(a_window_lays_a_picture_over_black_and_a_screenshot_keeps_its_alpha)
{
    assert_runs("rm -f baton-*");
    write_cutout_png("cutout.png", 300, 200, 0x00ff00);
    window_launch("cutout.png --hud off");
    window_await(300, 200, shows_cutout_over_black);
    assert_same_as_render(screenshot_after("v", 1), "cutout.png");
    window_await(300, 200, shows_cutout_over_black);
    free(window_quit());
}

TEST(blur_lut_and_sharpening_keys_match_their_options)
{
    assert_runs("rm -f baton-*");
    write_scene_hdr("scene.hdr", 260, 150);
    window_launch("scene.hdr --plain --lut $BATON_ASSETS/dusk.cube");
    assert_same_as_render(screenshot_after("g", 1),
                          "scene.hdr --plain --lut $BATON_ASSETS/dusk.cube --blur box:8");
    assert_same_as_render(screenshot_after("l g Up", 2), "scene.hdr --plain --blur gauss:9");
    assert_same_as_render(screenshot_after("g Down Down a", 3),
                          "scene.hdr --plain --blur disc:7 --sharpen 0.5");
    assert_same_as_render(screenshot_after("g a l k", 4),
                          "scene.hdr --plain --lut $BATON_ASSETS/dusk.cube");
    window_await_message("there is no kernel");
    free(window_quit());
}

// In a window that is 900 wide, each control's row runs from 664 to 887.
static void click_control(enum program_control id, int along)
{
    // The click before freezes the pointer until the window manager answers.
    window_do("mousemove_relative --sync 0 1");
    window_do(phrase("mousemove --window $WINDOW %d %u click 1", 664 + along, 24 + 26 * id).text);
}

TEST(sliders_match_their_options)
{
    assert_runs("rm -f baton-*");
    write_scene_hdr("scene.hdr", 900, 400);
    window_launch("scene.hdr");
    window_await(900, 400, shows_hud);
    click_control(PROGRAM_EXPOSURE, 0);
    click_control(PROGRAM_BLOOM, 223);
    click_control(PROGRAM_BLUR, 10);
    click_control(PROGRAM_SHARPEN, 223);
    assert_same_as_render(screenshot_after("v", 1),
                          "scene.hdr --exposure -6 --bloom 1 --blur gauss:3 --sharpen 1");

    for (enum program_control id = PROGRAM_BLOOM; id <= PROGRAM_SHARPEN; id++)
        click_control(id, 0);
    click_control(PROGRAM_AUTO_EXPOSURE, 0); // Last, or it would start from the blurred frame.
    assert_same_as_render(screenshot_after("v", 2), "scene.hdr --bloom 0");
    assert_same_as_render(screenshot_after("e b g h", 3),
                          "scene.hdr --exposure -6 --bloom 1 --blur box:3");
    click_control(PROGRAM_BLUR, 0); // It is hidden now.
    assert_same_as_render(screenshot_after("v", 4),
                          "scene.hdr --exposure -6 --bloom 1 --blur box:3");
    free(window_quit());
}

TEST(pause_stops_the_scene)
{
    assert_runs("rm -f baton-*");
    window_launch("--size 160x90");
    const struct image shots[] = {screenshot_after("space", 1), screenshot_after("h sleep 0.3", 2),
                                  screenshot_after("space sleep 0.3", 3)};
    free(window_quit());
    assert_near(share_within(shots[0], shots[1], 0), 1, 5.01 / (160 * 90));
    assert_true(share_within(shots[0], shots[2], 0) < 0.9);
    for (size_t i = 0; i < COUNT_OF(shots); i++)
        free(shots[i].rgba);
}

TEST(a_capture_starts_and_stops)
{
    launch_on_quarters("--timings first.csv");
    window_await(WIDTH, HEIGHT, shows_hud);
    window_press("c");
    window_await_message("to first.csv");
    window_press("b c");
    window_await_message("capturing timings");
    window_press("p");
    window_await_message("baton-001.png");
    window_press("c");
    window_await_message("to baton-001.csv");
    window_await_message("wrote the report to baton-001.html");
    window_press("v c p");
    window_await_message("baton-002.png");
    char *log = window_quit(); // That ends the second capture.
    assert_contains(log, "wrote the report to baton-002.html");
    free(log);
    // Each report has the frames of its own capture, and no others.
    assert_runs("grep -q '<h1>On a picture with effects at 700x400, the cpu path' baton-001.html");
    assert_runs("grep -q 'Vsync was on' baton-001.html && ! grep -q 'Vsync was on' baton-002.html");
    assert_runs("grep -c '<h1>' baton-002.html && test ! -e first.html");
    assert_runs("grep -Eq '^[1-9][0-9]*,cpu,700,400(,[0-9.]+){8}$' baton-001.csv");
    assert_runs("head -1 first.csv | cmp - <(head -1 baton-001.csv)");
    assert_runs("grep -q '\"bloom\": 0.04' baton-001.run.json");
}

TEST(a_file_that_cannot_be_written_is_a_message)
{
    assert_runs("mkdir gone");
    require(chdir("gone") == 0, "no folder");
    window_launch("--size 64x64");
    require(chdir("..") == 0, "no folder");
    assert_runs("mv gone/window.log . && rmdir gone");
    window_press("p");
    window_await_message("cannot write baton-001.png");
    window_press("c");
    window_await_message("cannot write baton-001.csv");
    free(window_quit());
}

TEST(a_dropped_picture_opens_and_a_bad_one_leaves_the_scene)
{
    write_quarters_png("dropped ü.png", 90, 90);
    write_file("bad.png", "not a picture", 13);
    window_launch("--plain --hud off --size 700x400");
    window_drop("dropped ü.png");
    window_await(WIDTH, HEIGHT, is_bare);
    assert_runs("mkfifo pipe.png");
    window_drop("pipe.png");
    window_await_message("not an ordinary file");
    window_drop("bad.png");
    window_await_message("bad.png");
    window_await(WIDTH, HEIGHT, has_message);
    window_await(WIDTH, HEIGHT, shows_quarters);
    free(window_quit());
}

TEST(a_dropped_picture_decides_the_effects_that_the_user_has_not_set)
{
    assert_runs("rm -f baton-*");
    write_scene_hdr("scene.hdr", 260, 150);
    write_smooth_png("photo.png", 260, 150);
    window_launch("photo.png --bloom 0.5");
    window_drop("scene.hdr");
    assert_same_as_render(screenshot_after("v", 1), "scene.hdr --bloom 0.5");
    window_drop("photo.png");
    assert_same_as_render(screenshot_after("v", 2), "photo.png --bloom 0.5");
    assert_same_as_render(screenshot_after("t t", 3), "photo.png --bloom 0.5 --tonemap aces");
    window_drop("scene.hdr");
    assert_same_as_render(screenshot_after("v", 4), "scene.hdr --bloom 0.5 --tonemap aces");
    free(window_quit());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(hud_and_help_come_and_go, window_kill),
        cmocka_unit_test_teardown(a_path_that_is_not_available_says_why_and_the_current_one_runs_on,
                                  window_kill),
        cmocka_unit_test_teardown(effect_keys_match_their_options_and_screenshots_have_no_hud,
                                  window_kill),
        cmocka_unit_test_teardown(a_picture_zooms_but_is_saved_whole, window_kill),
        cmocka_unit_test_teardown(sliders_match_their_options, window_kill),
        cmocka_unit_test_teardown(pause_stops_the_scene, window_kill),
        cmocka_unit_test_teardown(a_capture_starts_and_stops, window_kill),
        cmocka_unit_test_teardown(a_file_that_cannot_be_written_is_a_message, window_kill),
        cmocka_unit_test_teardown(a_dropped_picture_opens_and_a_bad_one_leaves_the_scene,
                                  window_kill),
        cmocka_unit_test_teardown(a_dropped_picture_decides_the_effects_that_the_user_has_not_set,
                                  window_kill),
        cmocka_unit_test_teardown(
            a_window_lays_a_picture_over_black_and_a_screenshot_keeps_its_alpha, window_kill),
        cmocka_unit_test_teardown(blur_lut_and_sharpening_keys_match_their_options, window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
