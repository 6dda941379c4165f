// Reading picture files that are built byte by byte, whole and damaged.
#include <unistd.h>

#include <stb_image_write.h>

#include "files/picture_load.h"
#include "reference/encoding.h"
#include "support/images.h"
#include "support/picture_files.h"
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

static struct picture load_sized(const char *path, uint32_t width, uint32_t height)
{
    struct picture picture;
    assert_ok(picture_load(path, FLOATS_AUTO, &picture));
    assert_true(extent_equal(picture.size, (struct extent){width, height}));
    return picture;
}

static void assert_is_the_sample(const char *path)
{
    struct picture picture = load_sized(path, WIDTH, HEIGHT);
    for (size_t i = 0; i < sizeof rgb; i++)
        assert_near(half_to_float(picture.pixels[i / 3 * 4 + i % 3]),
                    srgb_decode((float)rgb[i] / 255), 5e-4);
    assert_near(half_to_float(picture.pixels[3]), 1, 0);
    picture_free(&picture);
}

TEST(lossless_formats_give_the_same_linear_pixels)
{
    for (size_t file = 0; file < COUNT_OF(lossless); file++)
        assert_is_the_sample(lossless[file]);
}

TEST(the_contents_decide_the_format_whatever_the_name)
{
    const char *name = "café 写真 صورة 100%s.jpg";
    for (size_t file = 0; file < COUNT_OF(lossless); file++) {
        assert_runs("cp %s '%s'", lossless[file], name);
        assert_is_the_sample(name);
    }
}

TEST(a_ppm_may_be_text)
{
    struct blob file = {0};
    blob_print(&file, "P3\r\n# comment\r\n%d %d\r\n255", WIDTH, HEIGHT);
    for (size_t i = 0; i < sizeof rgb; i++)
        blob_print(&file, "%s%d", i % 3 ? " " : "\r\n", rgb[i]);
    write_file("text.ppm", file.data, file.size);
    assert_is_the_sample("text.ppm");
    write_file("text.ppm", file.data, file.size - 4);
    assert_refused("text.ppm", "truncated");
}

// To the last bit of a half, which 8 bits of a 16-bit sample would miss.
static void check_png(const struct png_recipe *png)
{
    const struct blob file = make_png(png);
    write_file("kind.png", file.data, file.size);
    struct picture picture = load_sized("kind.png", png->size.width, png->size.height);
    for (size_t i = 0; i < 4 * extent_pixels(png->size); i++) {
        const float stored = png_channel(png, i / 4, i % 4);
        require(picture.pixels[i] == half_from_float(i % 4 == 3 ? stored : srgb_decode(stored)),
                "colour type %d, %d bits: value %zu differs", png->colour, png->bits, i);
    }
    picture_free(&picture);
}

TEST(every_kind_of_png_gives_all_its_bits)
{
    static const struct {
        enum png_colour colour;
        int fewest_bits, most_bits;
    } kinds[] = {{PNG_GREY, 1, 16},
                 {PNG_PALETTE, 1, 8},
                 {PNG_GREY_ALPHA, 8, 16},
                 {PNG_RGB, 8, 16},
                 {PNG_RGBA, 8, 16}};
    uint32_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        for (int bits = kinds[i].fewest_bits; bits <= kinds[i].most_bits; bits *= 2) {
            struct png_recipe png = random_png(kinds[i].colour, bits, &seed);
            check_png(&png);
            png.is_interlaced = true;
            check_png(&png);
        }
    }
}

static void check_flat_jpeg(struct jpeg_recipe jpeg, const int expected[3])
{
    for (int is_progressive = 0; is_progressive <= 1; is_progressive++) {
        jpeg.is_progressive = is_progressive;
        const struct blob file = make_flat_jpeg(&jpeg);
        write_file("kind.jpg", file.data, file.size);
        struct picture picture = load_sized("kind.jpg", 8, 8);
        for (size_t i = 0; i < 4 * extent_pixels(picture.size); i++)
            assert_near(255 * srgb_encode(half_to_float(picture.pixels[i])),
                        i % 4 == 3 ? 255 : expected[i % 4], 1.1);
        picture_free(&picture);
    }
}

TEST(grey_colour_and_cmyk_jpegs_may_be_progressive)
{
    check_flat_jpeg((struct jpeg_recipe){1, .values = {90}}, (int[]){90, 90, 90});
    check_flat_jpeg((struct jpeg_recipe){3, .values = {100, 128, 178}}, (int[]){170, 64, 100});
    // Adobe stores the light that each ink lets through.
    check_flat_jpeg((struct jpeg_recipe){4, {250, 100, 50, 204}, .is_adobe = true},
                    (int[]){200, 80, 40});
}

TEST(hdr_is_linear_and_saturates)
{
    assert_true(stbi_write_hdr("sun.hdr", 2, 1, 3, (float[]){0.25f, 0.5f, 1, 1e9f, 1e9f, 1e9f}));
    struct picture picture = load_sized("sun.hdr", 2, 1);
    assert_near(half_to_float(picture.pixels[0]), 0.25, 0);
    assert_near(half_to_float(picture.pixels[4]), 65504, 0);
    picture_free(&picture);
}

TEST(deep_pnm_has_its_high_byte_first)
{
    static const char file[] = "P5 2 1 1023 \x02\x00\x03\xff";
    write_file("deep.pgm", file, sizeof file - 1);
    struct picture picture = load_sized("deep.pgm", 2, 1);
    assert_near(half_to_float(picture.pixels[2]), srgb_decode(512 / 1023.f), 2e-4);
    assert_near(half_to_float(picture.pixels[4]), 1, 0);
    picture_free(&picture);
}

// A PNG's or a JPEG's end marker holds no pixels, so what lacks only that is the same picture.
static void check_every_truncation(const char *path)
{
    struct picture whole_picture;
    assert_ok(picture_load(path, FLOATS_AUTO, &whole_picture));
    const size_t end_bytes = strstr(path, ".png") ? 12 : strstr(path, ".jpg") ? 2 : 0;

    size_t size = 0;
    char *whole = read_file(path, &size);
    for (size_t length = 0; length < size - end_bytes; length++) {
        write_file("cut", whole, length);
        assert_refused("cut", length < 18 ? "" : "truncated");
    }
    write_file("cut", whole, size - end_bytes);
    struct picture picture = load_sized("cut", whole_picture.size.width, HEIGHT);
    assert_memory_equal(picture.pixels, whole_picture.pixels, 8 * extent_pixels(picture.size));
    picture_free(&picture);
    picture_free(&whole_picture);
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
    assert_refused("text.png", "not a PNG, JPEG");
    assert_refused("absent.png", "No such file");
    assert_refused("/tmp", "directory");
    assert_refused("/dev/null", "empty");
    assert_refused("/dev/zero", "not a PNG");
}

#define CHECK_START(literal, cause) check_start(literal, sizeof(literal) - 1, cause)

// The rest of the file is 3 GB of hole. Were it read, the refusal would be for its length.
static void check_start(const char *start, size_t size, const char *cause)
{
    write_file("start.png", start, size);
    assert_int_equal(truncate("start.png", (off_t)3 << 30), 0);
    assert_refused("start.png", cause);
}

TEST(other_formats_are_refused_by_name)
{
    CHECK_START("8BPS", "Photoshop files cannot be read; export this one as PNG or EXR");
    CHECK_START("\0\0\0\x0cJXL \r\n\x87\n", "JPEG XL");
}

TEST(a_side_beyond_the_limit_is_refused_from_the_header)
{
    struct blob png = {"\x89PNG\r\n\x1a\n", .size = 8};
    add_png_chunk(&png, "IHDR", &(struct blob){"\x7f\xff\xff\xff\0\0\0\x02\x08", .size = 13});
    blob_add(&png, "\0\0\0\0IDAT", 8);
    check_start((char *)png.data, png.size, "2147483647x2 is beyond");
    CHECK_START("\xff\xd8\xff\xc0\0\x0b\x08\xff\xff\x40\x01\x01\x01\x11\0"
                "\xff\xda\0\x08\x01\x01\0\0\x3f\0",
                "16385x65535 is beyond");
    CHECK_START("RIFF\x20\0\0\0WEBPVP8X\x0a\0\0\0\x02\0\0\0\xff\xff\0\x01\0\0",
                "65536x2 is beyond");
    CHECK_START("BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x01\0\0\0\0\0\0\x80",
                "1x2147483648 is beyond");
    CHECK_START("\0\0\x02\0\0\0\0\0\0\0\0\0\x01\x40\x01\0\x18", "16385x1 is beyond");
    CHECK_START("P6 20000 3 255 ", "20000x3 is beyond the limit of 16384");
    CHECK_START("#?RGBE\n\n-Y 99999999 +X 8\n", "8x99999999 is beyond");
}

TEST(a_side_at_the_limit_is_read)
{
    image_save(image_blank(MAX_SIDE, 1), "wide.png");
    struct picture picture = load_sized("wide.png", MAX_SIDE, 1);
    picture_free(&picture);
}

static void check_changed_byte(const char *path, size_t offset, char value, const char *cause)
{
    write_changed(path, "", offset, &value, 1);
    assert_refused("changed", cause);
}

TEST(what_would_be_misread_is_refused_by_name)
{
    check_changed_byte("a.png", 60, 1, "damaged");
    check_changed_byte("a.bmp", 30, 4, "BMP that is compressed");
    CHECK_START("BM\0\0\0\0\0\0\0\0\x1a\x03\0\0\x0c\0\0\0\x01\0\x01\0\x01\0\x08\0", "OS/2");
    check_changed_byte("a.jpg", 155, '\xc3', "lossless");
    check_changed_byte("a.jpg", 158, 12, "not 8-bit");
    struct blob apple = {"\x89PNG\r\n\x1a\n", .size = 8};
    add_png_chunk(&apple, "CgBI", &(struct blob){.size = 4});
    check_start((char *)apple.data, apple.size, "Apple");
    CHECK_START("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 2 +X 2\n", "XYZE");
    CHECK_START("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 2\n", "-Y +X order");
}

TEST(a_fitted_picture_keeps_its_proportions)
{
    const struct picture_fit wide = picture_fit((struct extent){200, 100}, (struct extent){50, 45});
    assert_memory_equal(&wide, (&(struct picture_fit){{0, 10}, {50, 25}}), sizeof wide);
    const struct picture_fit same = picture_fit((struct extent){20, 10}, (struct extent){30, 10});
    assert_memory_equal(&same, (&(struct picture_fit){{5, 0}, {20, 10}}), sizeof same);
    assert_int_equal(picture_fit((struct extent){9000, 1}, (struct extent){3, 3}).size[1], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_give_the_same_linear_pixels),
        cmocka_unit_test(the_contents_decide_the_format_whatever_the_name),
        cmocka_unit_test(a_ppm_may_be_text),
        cmocka_unit_test(every_kind_of_png_gives_all_its_bits),
        cmocka_unit_test(grey_colour_and_cmyk_jpegs_may_be_progressive),
        cmocka_unit_test(hdr_is_linear_and_saturates),
        cmocka_unit_test(deep_pnm_has_its_high_byte_first),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(what_is_no_picture_is_refused_with_the_cause),
        cmocka_unit_test(other_formats_are_refused_by_name),
        cmocka_unit_test(a_side_beyond_the_limit_is_refused_from_the_header),
        cmocka_unit_test(a_side_at_the_limit_is_read),
        cmocka_unit_test(what_would_be_misread_is_refused_by_name),
        cmocka_unit_test(a_fitted_picture_keeps_its_proportions),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
