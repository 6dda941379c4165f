// TIFFs and PFMs as scientific programs write them.
#include <tiffio.h>

#include "reference/encoding.h"
#include "support/images.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu --plain "

struct tiff_row {
    int width, channels, bits, format, compression;
    int unspecified; // How many of the channels are extra samples of no stated meaning.
    const void *data;
};

// It is called grey. The row is given as it is, whatever the compression is said to be.
static void write_tiff(const char *path, struct tiff_row row)
{
    TIFF *tiff = TIFFOpen(path, "w");
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, row.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, row.channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, row.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, row.format);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, row.compression ? row.compression : COMPRESSION_NONE);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (row.unspecified > 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, row.unspecified, (uint16_t[4]){0});
    const tmsize_t bytes = (tmsize_t)row.width * row.channels * row.bits / 8;
    assert_int_equal(TIFFWriteRawStrip(tiff, 0, (void *)row.data, bytes), bytes);
    TIFFClose(tiff);
}

static void assert_first_grey(const char *arguments, int level, const char *said)
{
    const char *err = assert_runs(RENDER "%s -o out.png", arguments)->err;
    if (said)
        assert_contains(err, said);
    else
        assert_string_equal(err, "");
    const struct image out = image_load("out.png");
    assert_int_equal(out.rgba[0], level);
    free(out.rgba);
}

TEST(a_tiff_may_have_any_depth_in_any_layout)
{
    static const char *const depths[] = {
        "4", "10", "12", "14", "24", "32", "64 -define quantum:format=floating-point"};
    static const char *const layouts[] = {"", "-define tiff:endian=msb", "-interlace Plane",
                                          "-define tiff:tile-geometry=16x16"};
    write_cutout_png("cutout.png", 37, 21, 0x00ff00);
    assert_runs("convert cutout.png -channel RGBA -fx 'round(15 * u) / 15' PNG32:steps.png");
    for (size_t i = 0; i < COUNT_OF(depths) * COUNT_OF(layouts); i++) {
        assert_runs("convert steps.png -type TrueColorAlpha -compress Zip -define tiff:predictor=1 "
                    "-depth %s %s %zu.tif",
                    depths[i / COUNT_OF(layouts)], layouts[i % COUNT_OF(layouts)], i);
        char name[32];
        snprintf(name, sizeof name, "%zu.tif", i);
        assert_reads_as(name, "steps.png", 0);
    }
}

TEST(three_bands_are_colours)
{
    const float expected[] = {1, srgb_decode(0.2f), 0, 1};
    for (int unspecified = 0; unspecified <= 2; unspecified += 2) {
        write_tiff("bands.tif", (struct tiff_row){1, 3, 8, SAMPLEFORMAT_UINT,
                                                  .unspecified = unspecified, .data = "\xff\x33"});
        assert_light_at("bands.tif", 0, 0, expected, 1e-4f);
    }
    write_tiff("bands.tif", (struct tiff_row){1, 4, 8, SAMPLEFORMAT_UINT, .unspecified = 3,
                                              .data = "\xff\x33\0\x10"});
    assert_light_at("bands.tif", 0, 0, expected, 1e-4f);
    assert_first_grey("bands.tif", 255, "the first three of its 4 bands");
}

TEST(floats_say_how_they_were_read_and_can_be_read_the_other_way)
{
    write_tiff("dim.tif",
               (struct tiff_row){2, 1, 64, SAMPLEFORMAT_IEEEFP, .data = (double[]){0.18, 1}});
    write_tiff("bright.tif",
               (struct tiff_row){2, 1, 32, SAMPLEFORMAT_IEEEFP, .data = (float[]){0.18f, 1.3f}});
    assert_first_grey("dim.tif", 46, "--floats linear");
    assert_first_grey("dim.tif --floats linear", 118, NULL);
    assert_first_grey("bright.tif", 118, "--floats srgb");
    assert_first_grey("bright.tif --floats srgb", 46, NULL);
    write_file("grey.pfm", "Pf\n1 1\n-1.0\n\xec\x51\x38\x3e", 16); // 0.18.
    assert_first_grey("grey.pfm", 118, "--floats srgb");
    assert_first_grey("grey.pfm --floats srgb", 46, NULL);
}

TEST(a_pfm_has_either_byte_order_and_its_bottom_row_first)
{
    write_smooth_png("smooth.png", 31, 20);
    for (int is_big = 0; is_big <= 1; is_big++) {
        assert_runs("convert smooth.png -endian %s a.pfm && " RENDER
                    "a.pfm --floats srgb -o out.png",
                    is_big ? "MSB" : "LSB");
        assert_int_equal(largest_difference_of_files("smooth.png", "out.png"), 0);
    }
    assert_runs("head -c -1 a.pfm > cut.pfm");
    assert_refused("cut.pfm", "truncated");
}

TEST(a_sound_tiff_of_a_rare_kind_is_not_called_damaged)
{
    static const double zeros[2];
    write_tiff("rare.tif",
               (struct tiff_row){1, 1, 8, SAMPLEFORMAT_UINT, COMPRESSION_JP2000, .data = zeros});
    assert_refused("rare.tif", "this libtiff cannot decode it");
    write_tiff("rare.tif", (struct tiff_row){1, 1, 24, SAMPLEFORMAT_IEEEFP, .data = zeros});
    assert_refused("rare.tif", "this many bits is not supported");
    write_tiff("rare.tif", (struct tiff_row){1, 1, 64, SAMPLEFORMAT_COMPLEXIEEEFP, .data = zeros});
    assert_refused("rare.tif", "complex numbers is not supported");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiff_may_have_any_depth_in_any_layout),
        cmocka_unit_test(three_bands_are_colours),
        cmocka_unit_test(floats_say_how_they_were_read_and_can_be_read_the_other_way),
        cmocka_unit_test(a_pfm_has_either_byte_order_and_its_bottom_row_first),
        cmocka_unit_test(a_sound_tiff_of_a_rare_kind_is_not_called_damaged),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
