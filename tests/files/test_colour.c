// What a file says of its colours, against lcms2 and against values from the standards.
#include <lcms2.h>
#include <tiffio.h>

#include "files/picture_load.h"
#include "reference/encoding.h"
#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

#define RENDER "baton render --path cpu "

static void save_profile(cmsHPROFILE profile, const char *path)
{
    assert_true(cmsSaveProfileToFile(profile, path));
    cmsCloseProfile(profile);
}

// A press whose inks are neither pure nor black.
static int print_inks(const cmsUInt16Number inks[], cmsUInt16Number lab[], void *unused)
{
    (void)unused;
    const double c = inks[0] / 65535., m = inks[1] / 65535., y = inks[2] / 65535.;
    const double paper = 1 - inks[3] / 65535.;
    const cmsCIELab colour = {(100 - 35 * c - 40 * m - 10 * y) * paper, (45 * m - 25 * c) * paper,
                              (60 * y - 30 * c) * paper};
    cmsFloat2LabEncodedV2(lab, &colour);
    return true;
}

static cmsHPROFILE press_profile(void)
{
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 2.1);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsPipeline *table = cmsPipelineAlloc(NULL, 4, 3);
    cmsStage *grid = cmsStageAllocCLut16bit(NULL, 3, 4, 3, NULL);
    assert_true(cmsStageSampleCLut16bit(grid, print_inks, NULL, 0) &&
                cmsPipelineInsertStage(table, cmsAT_END, grid) &&
                cmsWriteTag(profile, cmsSigAToB0Tag, table));
    cmsPipelineFree(table);
    return profile;
}

static cmsHPROFILE rgb_profile(cmsCIExyYTRIPLE primaries, cmsToneCurve *curve)
{
    return cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &primaries,
                               (cmsToneCurve *[]){curve, curve, curve});
}

static int write_samples(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    uint16_t steps[1024];
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i] = (uint16_t)lrintf(65535 * srgb_decode((float)i / 1023));
    cmsToneCurve *srgb = cmsBuildTabulatedToneCurve16(NULL, COUNT_OF(steps), steps);
    cmsToneCurve *power = cmsBuildGamma(NULL, 1.8);
    save_profile(rgb_profile((cmsCIExyYTRIPLE){{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}, srgb),
                 "p3.icc");
    save_profile(rgb_profile((cmsCIExyYTRIPLE){{.6401, .33, 1}, {.3, .6, 1}, {.15, .06, 1}}, srgb),
                 "rounded-srgb.icc");
    save_profile(cmsCreate_sRGBProfile(), "srgb.icc");
    save_profile(cmsCreateGrayProfile(cmsD50_xyY(), power), "grey.icc");
    save_profile(press_profile(), "press.icc");
    cmsFreeToneCurve(srgb);
    cmsFreeToneCurve(power);
    write_smooth_png("smooth.png", 70, 50);
    return 0;
}

// lcms2's own conversion of the file's samples, which ImageMagick hands over as they are stored.
static void save_converted(const char *path, const char *profile_path, const char *layout,
                           cmsUInt32Number type)
{
    assert_runs("convert %s -depth 8 %s:samples", path, layout);
    char *samples = read_file("samples", &(size_t){0});
    cmsHPROFILE from = cmsOpenProfileFromFile(profile_path, "r");
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, type, to, TYPE_RGBA_8, INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
    const struct image image = image_blank(70, 50);
    memset(image.rgba, 255, (size_t)4 * 70 * 50);
    cmsDoTransform(transform, samples, image.rgba, 70 * 50);
    image_save(image, "expected.png");
    cmsDeleteTransform(transform);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    free(samples);
    assert_true(largest_difference_of_files("expected.png", "smooth.png") > 20);
}

TEST(profiles_give_what_lcms_does)
{
    static const struct {
        const char *name, *options, *profile, *layout;
        cmsUInt32Number type;
    } cases[] = {
        {"p3.jpg", "", "p3.icc", "rgb", TYPE_RGB_8},
        {"p3.png", "", "p3.icc", "rgb", TYPE_RGB_8},
        {"p3.tif", "", "p3.icc", "rgb", TYPE_RGB_8},
        {"p3.webp", "-define webp:lossless=true", "p3.icc", "rgb", TYPE_RGB_8},
        {"grey.jpg", "-colorspace Gray", "grey.icc", "gray", TYPE_GRAY_8},
        {"grey.png", "-colorspace Gray -depth 8", "grey.icc", "gray", TYPE_GRAY_8},
        {"inks.jpg", "-colorspace CMYK", "press.icc", "cmyk", TYPE_CMYK_8},
        {"inks.tif", "-colorspace CMYK", "press.icc", "cmyk", TYPE_CMYK_8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_runs("convert smooth.png %s -profile %s %s", cases[i].options, cases[i].profile,
                    cases[i].name);
        save_converted(cases[i].name, cases[i].profile, cases[i].layout, cases[i].type);
        assert_reads_as(cases[i].name, "expected.png", 1);
    }
    // WebP has no grey pixels.
    assert_runs("cwebp -quiet -lossless grey.png -o a.webp && "
                "webpmux -set icc grey.icc a.webp -o grey.webp");
    save_converted("grey.png", "grey.icc", "gray", TYPE_GRAY_8);
    assert_reads_as("grey.webp", "expected.png", 1);
}

TEST(what_means_srgb_comes_out_exactly)
{
    const struct image image = image_blank(256, 256);
    uint32_t seed = 1;
    for (size_t i = 0; i < (size_t)4 * 256 * 256; i++)
        image.rgba[i] = i % 4 == 3 ? 255 : (uint8_t)(next_random(&seed) >> 8);
    image_save(image, "noise.png");
    assert_runs("convert noise.png gamma.png && grep -q cHRM gamma.png && "
                "convert noise.png -profile srgb.icc srgb.tif && "
                "convert noise.png -profile rounded-srgb.icc rounded.tif");
    assert_reads_as("gamma.png", "noise.png", 0);
    assert_reads_as("srgb.tif", "noise.png", 0);
    assert_reads_as("rounded.tif", "noise.png", 0);
}

TEST(a_profile_of_no_use_counts_as_srgb_with_a_notice)
{
    assert_runs("convert smooth.png smooth.ppm && head -c 300 p3.icc > cut.icc");
    static const char *const profiles[] = {"cut.icc", "smooth.png", "press.icc"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        assert_runs("cjpeg -icc %s smooth.ppm > odd.jpg", profiles[i]);
        assert_contains(assert_runs(RENDER "odd.jpg -o out.png")->err, "taken for sRGB");
        assert_int_equal(largest_difference_of_files("odd.jpg", "out.png"), 0);
    }
}

struct expected_light {
    float rgb[3];
    bool is_scene_light;
    float tolerance; // As a share of the largest of the three.
};

static void assert_first_pixel(const char *path, struct expected_light expected)
{
    struct picture picture;
    assert_ok(picture_load(path, FLOATS_AUTO, &picture));
    const float *rgb = expected.rgb;
    for (int i = 0; i < 3; i++)
        assert_near(half_to_float(picture.pixels[i]), rgb[i],
                    expected.tolerance * fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]));
    assert_int_equal(picture.is_scene_light, expected.is_scene_light);
    picture_free(&picture);
}

// One 16-bit pixel, with a chunk after the header.
static void write_tagged_png(const float rgb[3], const char *name, struct blob data)
{
    enum {
        HEADER_END = 33
    };
    struct png_recipe png = {{1, 1}, PNG_RGB, .bits = 16};
    for (int i = 0; i < 3; i++)
        png.samples[0][i] = (uint16_t)lrintf(65535 * rgb[i]);
    const struct blob plain = make_png(&png);
    struct blob file = {0};
    blob_add(&file, plain.data, HEADER_END);
    add_png_chunk(&file, name, &data);
    blob_add(&file, plain.data + HEADER_END, plain.size - HEADER_END);
    write_file("tagged.png", file.data, file.size);
}

// The columns of the usual matrices from Display P3 and from Rec. 2020 to Rec. 709.
#define P3_RED {1.2249f, -0.0421f, -0.0196f}
#define REC2020_GREEN {-0.5876f, 1.1329f, -0.1006f}
#define GREY(value) {value, value, value}

// ITU-R BT.2408 puts 203 nits at 58% of PQ's range and 75% of HLG's.
static const struct {
    uint8_t primaries, transfer;
    float stored[3];
    struct expected_light expected;
} coded[] = {
    {12, 13, {1, 0, 0}, {P3_RED, false, 0.002f}},
    {9, 8, {0, 1, 0}, {REC2020_GREEN, false, 0.002f}},
    {1, 8, GREY(0.5f), {GREY(0.5f), false, 0.002f}},
    {9, 16, GREY(0.5807f), {GREY(1), true, 0.002f}},
    {9, 16, GREY(1), {GREY(10000 / 203.f), true, 0.002f}},
    {9, 18, GREY(0.75f), {GREY(1), true, 0.002f}},
};

TEST(code_points_mean_the_same_in_png_and_avif)
{
    for (size_t i = 0; i < COUNT_OF(coded); i++) {
        struct expected_light expected = coded[i].expected;
        write_tagged_png(coded[i].stored, "cICP",
                         (struct blob){{coded[i].primaries, coded[i].transfer, 0, 1}, .size = 4});
        assert_first_pixel("tagged.png", expected);

        assert_runs("convert tagged.png -strip -scale 64x64 PNG48:flat.png && "
                    "heif-enc flat.png -b 12 -q 100 -o flat.avif");
        write_changed("flat.avif", "nclx", 5,
                      (char[]){(char)coded[i].primaries, 0, (char)coded[i].transfer}, 3);
        expected.tolerance = 0.02f; // By way of YCbCr.
        assert_first_pixel("changed", expected);
    }
}

TEST(a_heic_may_have_a_profile_as_a_phones_does)
{
    assert_runs(
        "convert -size 64x64 xc:red -profile p3.icc PNG24:red.png && heif-enc -q 100 red.png");
    assert_first_pixel("red.heic", (struct expected_light){P3_RED, false, 0.02f});
}

static struct blob png_numbers(const uint32_t *numbers, size_t count)
{
    struct blob data = {0};
    for (size_t i = 0; i < count; i++)
        blob_add_bits(&data, numbers[i], 32);
    return data;
}

TEST(a_png_may_give_its_gamma_or_its_primaries)
{
    write_tagged_png((float[])GREY(0.5f), "gAMA", png_numbers((uint32_t[]){100000}, 1));
    assert_first_pixel("tagged.png", (struct expected_light){GREY(0.5f), false, 0.001f});
    write_tagged_png((float[])GREY(0.5f), "gAMA", png_numbers((uint32_t[]){55556}, 1));
    assert_first_pixel("tagged.png", (struct expected_light){GREY(0.2872f), false, 0.001f});
    // ImageMagick 6 writes this, and means sRGB.
    write_tagged_png((float[])GREY(0.1f), "gAMA", png_numbers((uint32_t[]){45455}, 1));
    assert_first_pixel("tagged.png", (struct expected_light){GREY(0.01002f), false, 0.002f});
    static const uint32_t p3[] = {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000};
    write_tagged_png((float[]){1, 0, 0}, "cHRM", png_numbers(p3, COUNT_OF(p3)));
    assert_first_pixel("tagged.png", (struct expected_light){P3_RED, false, 0.002f});
}

static void write_green_radiance(const char *lines)
{
    assert_runs("printf '#?RADIANCE\\n%sFORMAT=32-bit_rle_rgbe\\n\\n-Y 1 +X 1\\n\\0\\200\\0\\201' "
                "> green.hdr",
                lines);
}

TEST(scene_light_has_its_primaries_and_exposure)
{
    const struct expected_light wide = {REC2020_GREEN, true, 0.002f};
    write_green_radiance("EXPOSURE=2\\nEXPOSURE= 4e0\\n");
    assert_first_pixel("green.hdr", (struct expected_light){{0, 0.125f, 0}, true, 0});
    write_green_radiance("PRIMARIES=.708 .292 .17 .797 .131 .046 .3127 .329\\n");
    assert_first_pixel("green.hdr", wide);
    write_green_radiance("");
    assert_runs(RENDER "green.hdr --plain -o green.exr && exrstdattr -chromaticities "
                       ".708 .292 .17 .797 .131 .046 .3127 .329 green.exr wide.exr");
    assert_first_pixel("green.exr", (struct expected_light){{0, 1, 0}, true, 0});
    assert_first_pixel("wide.exr", wide);
}

// One pixel of floats. It frees the curve.
static void write_profiled_tiff(float rgb[3], cmsToneCurve *curve)
{
    save_profile(rgb_profile((cmsCIExyYTRIPLE){{.64, .33, 1}, {.3, .6, 1}, {.15, .06, 1}}, curve),
                 "float.icc");
    cmsFreeToneCurve(curve);
    size_t size = 0;
    char *profile = read_file("float.icc", &size);
    TIFF *tiff = TIFFOpen("float.tif", "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 1);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 3);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)size, profile);
    assert_int_equal(TIFFWriteScanline(tiff, rgb, 0, 0), 1);
    TIFFClose(tiff);
    free(profile);
}

TEST(highlights_outlive_a_profile_whose_curve_is_a_formula_or_a_table)
{
    const struct expected_light light = {{8, 2, 0.5f}, true, 0.001f};
    write_profiled_tiff((float[]){8, 2, 0.5f}, cmsBuildGamma(NULL, 1));
    assert_first_pixel("float.tif", light);
    write_profiled_tiff((float[]){8, 2, 0.5f}, cmsBuildTabulatedToneCurve16(
                                                   NULL, 4, (uint16_t[]){0, 21845, 43690, 65535}));
    assert_first_pixel("float.tif", light);
    write_profiled_tiff((float[]){sqrtf(8), sqrtf(2), sqrtf(0.5f)}, cmsBuildGamma(NULL, 2));
    assert_first_pixel("float.tif", light);
}

TEST(saved_files_say_what_they_hold)
{
    assert_runs("for kind in png jpg exr; do " RENDER "smooth.png -o out.$kind || exit; done");
    assert_runs("grep -q sRGB out.png");
    assert_contains(assert_runs("identify -format '%%[profile:icc]' out.jpg")->out, "sRGB");
    assert_contains(assert_runs("exrheader out.exr")->out, "red   (0.64 0.33)");
    assert_reads_as("out.jpg", "out.jpg", 0);
}

// Stray memory in a file would differ, as addresses do from run to run.
TEST(saved_files_are_the_same_in_every_run)
{
    assert_runs("for kind in png jpg exr; do for run in 1 2; do " RENDER
                "smooth.png -o $run.$kind || exit; done; cmp 1.$kind 2.$kind || exit; done");
    assert_runs("convert 1.jpg saved.icc && "
                "test $(stat -c %%s saved.icc) = $(od -An -N4 -tu4 --endian=big saved.icc)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles_give_what_lcms_does),
        cmocka_unit_test(what_means_srgb_comes_out_exactly),
        cmocka_unit_test(a_profile_of_no_use_counts_as_srgb_with_a_notice),
        cmocka_unit_test(code_points_mean_the_same_in_png_and_avif),
        cmocka_unit_test(a_heic_may_have_a_profile_as_a_phones_does),
        cmocka_unit_test(a_png_may_give_its_gamma_or_its_primaries),
        cmocka_unit_test(scene_light_has_its_primaries_and_exposure),
        cmocka_unit_test(highlights_outlive_a_profile_whose_curve_is_a_formula_or_a_table),
        cmocka_unit_test(saved_files_say_what_they_hold),
        cmocka_unit_test(saved_files_are_the_same_in_every_run),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
