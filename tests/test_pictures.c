// Reading picture files, whole and damaged.
#include <stb_image_write.h>

#include "files/picture_load.h"
#include "reference/encoding.h"
#include "support/images.h"
#include "support/shell.h"

enum {
    WIDTH = 12,
    HEIGHT = 5
};

static uint8_t rgb[3 * WIDTH * HEIGHT];

static const char *const lossless[] = {"a.png", "a.bmp", "runs.tga", "raw.tga", "a.ppm"};
static const char *const others[] = {"a.jpg", "runs.hdr", "flat.hdr"};

static int write_samples(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    uint32_t seed = 7;
    for (size_t i = 0; i < sizeof rgb; i++) // Some runs, and some noise.
        rgb[i] = i / 18 % 2 ? 200 : (uint8_t)next_random(&seed);

    uint8_t ppm[sizeof rgb + 32];
    const int header = snprintf((char *)ppm, 32, "P6\n# comment\n%d %d\n255\n", WIDTH, HEIGHT);
    memcpy(ppm + header, rgb, sizeof rgb);
    write_file("a.ppm", ppm, (size_t)header + sizeof rgb);
    write_scene_jpeg("a.jpg", WIDTH, HEIGHT);
    write_scene_hdr("runs.hdr", WIDTH, HEIGHT);
    write_scene_hdr("flat.hdr", 4, HEIGHT); // Too narrow for runs.
    bool is_written = stbi_write_png("a.png", WIDTH, HEIGHT, 3, rgb, 0) &&
                      stbi_write_bmp("a.bmp", WIDTH, HEIGHT, 3, rgb) &&
                      stbi_write_tga("runs.tga", WIDTH, HEIGHT, 3, rgb);
    stbi_write_tga_with_rle = 0;
    is_written = is_written && stbi_write_tga("raw.tga", WIDTH, HEIGHT, 3, rgb);
    return is_written ? 0 : -1;
}

static void assert_refused(const char *path, const char *cause)
{
    struct picture picture;
    assert_int_equal(picture_load(path, &picture), STATUS_BAD_INPUT);
    assert_null(picture.pixels);
    const char *message = failure_take();
    assert_contains(message, path);
    assert_contains(message, cause);
}

TEST(lossless_formats_give_the_same_linear_pixels)
{
    for (size_t file = 0; file < COUNT_OF(lossless); file++) {
        struct picture picture;
        assert_ok(picture_load(lossless[file], &picture));
        assert_true(extent_equal(picture.size, (struct extent){WIDTH, HEIGHT}));
        for (size_t i = 0; i < sizeof rgb; i++)
            assert_near(half_to_float(picture.pixels[i / 3 * 4 + i % 3]),
                        srgb_decode((float)rgb[i] / 255), 5e-4);
        assert_near(half_to_float(picture.pixels[3]), 1, 0);
        free(picture.pixels);
    }
}

TEST(hdr_is_linear_and_saturates)
{
    assert_true(stbi_write_hdr("sun.hdr", 2, 1, 3, (float[]){0.25f, 0.5f, 1, 1e9f, 1e9f, 1e9f}));
    struct picture picture;
    assert_ok(picture_load("sun.hdr", &picture));
    assert_near(half_to_float(picture.pixels[0]), 0.25, 0);
    assert_near(half_to_float(picture.pixels[4]), 65504, 0);
    free(picture.pixels);
}

TEST(deep_pnm_has_its_high_byte_first)
{
    static const char file[] = "P5 2 1 1023 \x02\x00\x03\xff";
    write_file("deep.pgm", file, sizeof file - 1);
    struct picture picture;
    assert_ok(picture_load("deep.pgm", &picture));
    assert_near(half_to_float(picture.pixels[2]), srgb_decode(512 / 1023.f), 2e-4);
    assert_near(half_to_float(picture.pixels[4]), 1, 0);
    free(picture.pixels);
}

static void check_every_truncation(const char *path)
{
    struct picture picture;
    assert_ok(picture_load(path, &picture));
    free(picture.pixels);

    size_t size = 0;
    char *whole = read_file(path, &size);
    for (size_t length = 0; length < size; length++) {
        write_file("cut", whole, length);
        assert_refused("cut", length < 18 ? "" : "truncated");
    }
    free(whole);
}

TEST(a_file_cut_anywhere_is_refused)
{
    for (size_t i = 0; i < COUNT_OF(lossless); i++)
        check_every_truncation(lossless[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        check_every_truncation(others[i]);
}

TEST(what_is_no_picture_is_refused_with_the_cause)
{
    write_file("text.png", "This is a line of text, not a picture.", 38);
    write_file("huge.ppm", "P6 20000 3 255 ", 15);
    assert_refused("text.png", "not a PNG, JPEG");
    assert_refused("huge.ppm", "16384");
    assert_refused("absent.png", "No such file");
    assert_refused("/tmp", "directory");
    assert_refused("/dev/null", "empty");
    assert_refused("/dev/zero", "not a PNG");
}

static void check_changed_byte(const char *path, size_t offset, char value, const char *cause)
{
    size_t size = 0;
    char *file = read_file(path, &size);
    assert_int_not_equal(file[offset], value);
    file[offset] = value;
    write_file("changed", file, size);
    free(file);
    assert_refused("changed", cause);
}

TEST(what_would_be_misread_is_refused_by_name)
{
    check_changed_byte("a.png", 60, 1, "damaged");
    check_changed_byte("a.bmp", 30, 1, "compressed BMP");
    check_changed_byte("a.bmp", 14, 12, "OS/2");
    check_changed_byte("raw.tga", 17, 0x10, "right-to-left");
    check_changed_byte("a.jpg", 155, '\xc9', "arithmetic");
}

TEST(a_fitted_picture_keeps_its_proportions)
{
    const struct picture_fit wide = picture_fit((struct extent){200, 100}, (struct extent){50, 45});
    assert_memory_equal(&wide, (&(struct picture_fit){{0, 10}, {50, 25}, {4, 4}}), sizeof wide);
    const struct picture_fit same = picture_fit((struct extent){20, 10}, (struct extent){30, 10});
    assert_memory_equal(&same, (&(struct picture_fit){{5, 0}, {20, 10}, {0, 0}}), sizeof same);
    assert_int_equal(picture_fit((struct extent){9000, 1}, (struct extent){3, 3}).size[1], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_give_the_same_linear_pixels),
        cmocka_unit_test(hdr_is_linear_and_saturates),
        cmocka_unit_test(deep_pnm_has_its_high_byte_first),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(what_is_no_picture_is_refused_with_the_cause),
        cmocka_unit_test(what_would_be_misread_is_refused_by_name),
        cmocka_unit_test(a_fitted_picture_keeps_its_proportions),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
