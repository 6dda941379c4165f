// Pictures as other programs save them.
#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

// The command makes the file `name` of smooth.png, or of cutout.png if it names that.
static const struct recipe {
    const char *name;
    const char *command;
    int tolerance;
} recipes[] = {
    {"interlaced.png", "convert smooth.png -strip -interlace PNG", 0},
    {"deep.png", "convert smooth.png -strip -define png:bit-depth=16", 0},
    {"a.bmp", "convert smooth.png", 0},
    {"a.tga", "convert cutout.png -orient TopLeft", 0},
    {"a.ppm", "convert smooth.png -depth 16", 0},
    {"lzw.tif", "convert smooth.png -compress LZW -define tiff:rows-per-strip=7", 0},
    {"tiles.tif", "convert smooth.png -compress Zip -define tiff:tile-geometry=32x16", 0},
    {"planes.tif", "convert cutout.png -interlace Plane -compress None", 0},
    {"deep.tif", "convert cutout.png -depth 16 -define tiff:endian=msb", 0},
    {"float.tif",
     "convert smooth.png -depth 32 -define quantum:format=floating-point -compress Zip", 0},
    {"palette.tif", "convert smooth.png +dither -type Palette", 16},
    {"jpeg.tif", "convert smooth.png -compress JPEG -quality 98", 4},
    {"lossless.webp", "cwebp -quiet -lossless -exact cutout.png -o", 0},
    {"lossy.webp", "cwebp -quiet -q 98 smooth.png -o", 6},
    {"progressive.jpg", "cjpeg -quality 98 -progressive < smooth.ppm >", 5},
    {"restarts.jpg", "cjpeg -quality 98 -restart 1 -sample 4x1 < smooth.ppm >", 10},
    {"arithmetic.jpg", "cjpeg -quality 98 -arithmetic < smooth.ppm >", 5},
    {"rgb.jpg", "cjpeg -quality 98 -rgb < smooth.ppm >", 3},
    {"inks.jpg", "convert smooth.png -colorspace CMYK -quality 98", 4},
    {"a.heic", "heif-enc -q 95 smooth.png -o", 6},
    {"a.avif", "heif-enc -A -q 95 smooth.png -o", 6},
    {"deep.heic", "heif-enc -q 95 deep.png -o", 6},
    {"deep.avif", "heif-enc -A -b 12 -q 95 deep.png -o", 6},
    {"a.exr", "baton render --path cpu smooth.png -o", 0},
    {"piz.exr", "exrmaketiled -z piz -t 32 16 a.exr", 0},
    {"dwa.exr", "exrmaketiled -z dwaa a.exr", 4},
};

static int write_samples(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_smooth_png("smooth.png", 70, 50);
    write_cutout_png("cutout.png", 70, 50, 0x00ff00);
    assert_runs("convert smooth.png smooth.ppm && cjpeg smooth.ppm > plain.jpg");
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        assert_runs("%s %s", recipes[i].command, recipes[i].name);
    return 0;
}

TEST(each_gives_the_picture_that_was_saved)
{
    for (const struct recipe *each = recipes; each < recipes + COUNT_OF(recipes); each++)
        assert_reads_as(each->name, strstr(each->command, "cutout") ? "cutout.png" : "smooth.png",
                        each->tolerance);
}

TEST(each_is_refused_when_cut_short)
{
    for (const struct recipe *each = recipes; each < recipes + COUNT_OF(recipes); each++) {
        size_t size = 0;
        char *whole = read_file(each->name, &size);
        for (size_t tenths = 1; tenths < 10; tenths++) {
            char name[64];
            snprintf(name, sizeof name, "cut-%s", each->name);
            write_file(name, whole, size * tenths / 10);
            assert_refused(name, "truncated");
        }
        free(whole);
    }
    assert_refusal(shell("baton render cut-a.heic"), 2, "cut-a.heic: cannot read this HEIC file");
}

TEST(a_huge_size_is_refused_from_the_header)
{
    write_changed("a.exr", "displayWindow", 32, "\xff\xff\xff\x3f", 4);
    assert_refused("changed", "1073741824x50 is beyond");
    write_changed("a.exr", "dataWindow", 29, "\xff\xff\xff\x3f", 4);
    assert_refused("changed", "1073741824x50 is beyond");
    assert_runs("convert -size 70x50 xc:white white.tif");
    write_changed("white.tif", "\x01\x01\x03", 8, "\xff\xff", 2);
    assert_refused("changed", "70x65535 is beyond");
    assert_runs("convert -size 64x64 xc:red PNG24:square.png && heif-enc square.png -o square.heic "
                "&& heif-enc -A square.png -o square.avif");
    write_changed("square.heic", "ispe", 8, "\0\0\x50\0", 4);
    assert_refused("changed", "20480x64 is beyond");
    write_changed("square.avif", "ispe", 8, "\0\0\x50\0", 4);
    assert_refused("changed", "20480x64 is beyond");
}

// OpenEXR reads 16 bytes of a window, whatever its length says, and so finds the attribute within.
TEST(an_exr_that_hides_a_second_window_is_refused)
{
    assert_runs("python3 -c \"import struct; d = open('a.exr', 'rb').read(); "
                "start = d.find(b'dataWindow'); length = start + 17; end = length + 20; "
                "e = d[:length] + struct.pack('<5i', 16 + end - start, 0, 0, 0, 49) + d[start:]; "
                "open('two.exr', 'wb').write(e)\"");
    assert_refused("two.exr", "damaged");
}

TEST(a_tiff_keeps_its_alpha_or_is_refused)
{
    assert_runs("convert cutout.png +dither -colors 200 -depth 8 -type PaletteAlpha few.tif && "
                "convert few.tif PNG32:few.png && "
                "convert cutout.png alpha.tif && convert smooth.png opaque.tif");
    assert_reads_as("few.tif", "few.png", 0);
    write_changed("alpha.tif", "\x52\x01\x03", 1, "\xfd", 1); // No ExtraSamples tag.
    assert_reads_as("changed", "cutout.png", 0);
    write_changed("opaque.tif", "\x06\x01\x03", 1, "\xfd", 1); // No Photometric tag.
    assert_refused("changed", "what its samples are");
}

TEST(a_tiff_in_lab_is_refused)
{
    assert_runs("convert smooth.png -colorspace Lab lab.tif");
    assert_refused("lab.tif", "in Lab");
}

TEST(a_tgas_fourth_byte_is_alpha_unless_it_is_padding)
{
    assert_runs("convert smooth.png -alpha transparent -orient TopLeft padded.tga && "
                "convert cutout.png -orient TopLeft real.tga");
    write_changed("padded.tga", "", 17, "\x20", 1); // No alpha bits.
    assert_reads_as("changed", "smooth.png", 0);
    write_changed("real.tga", "", 17, "\x20", 1);
    assert_reads_as("changed", "cutout.png", 0);
}

TEST(jpegs_as_cameras_write_them_are_the_same_picture)
{
    static const char *const edits[] = {
        // A webcam's frame leaves out the standard Huffman tables.
        "d[:d.find(b'\\xff\\xc4')] + d[d.find(b'\\xff\\xda'):]",
        "d.replace(b'\\xff\\xdb', b'junk\\xff\\xff\\xff\\xdb')",
        "d[:-2] + b'\\0' * 9 + d[-2:]",
        "d[:-2]",
        "d + b'a video, or a second picture' + d[:99]",
        // Some panoramas give a scan's last coefficient as 0.
        "d.replace(b'\\x03\\x11\\0\\x3f\\0', b'\\x03\\x11\\0\\0\\0')",
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_runs("python3 -c \"d = open('plain.jpg', 'rb').read(); e = %s; assert e != d; "
                    "open('odd.jpg', 'wb').write(e)\"",
                    edits[i]);
        assert_reads_as("odd.jpg", "plain.jpg", 0);
    }
}

TEST(a_turn_is_made_once)
{
    assert_runs(
        "convert smooth.png -rotate 90 upright.png && "
        "convert smooth.png -orient RightTop turned.tif && "
        "convert smooth.png -flop mirrored.png && convert smooth.png -orient TopLeft upright.tga");
    assert_reads_as("turned.tif", "upright.png", 0);
    write_changed("upright.tga", "", 17, "\x30", 1);
    assert_reads_as("changed", "mirrored.png", 0);
}

TEST(a_gif_is_its_first_frame)
{
    assert_runs(
        "convert cutout.png +dither -channel A -threshold 50%% +channel -colors 99 few.gif && "
        "convert few.gif -background black -alpha background PNG32:few.png && "
        "convert few.gif smooth.png -interlace GIF film.gif && head -c 600 few.gif > cut.gif");
    assert_reads_as("few.gif", "few.png", 0);
    assert_reads_as("film.gif", "few.png", 0);
    assert_refused("cut.gif", "truncated");

    assert_runs("convert -size 2x2 xc:red xc:blue +append -repage 9x9+1+1 part.gif");
    write_changed("part.gif", "", 11, "\1", 1); // The background's colour.
    assert_light_at("changed", 0, 0, (float[]){0, 0, 0, 0}, 0);
    assert_light_at("changed", 1, 1, (float[]){1, 0, 0, 1}, 0);
}

TEST(a_bmp_may_have_runs)
{
    assert_runs("convert smooth.png -crop 69x50+0+0 +repage -colorspace Gray -depth 8 grey.png && "
                "convert grey.png runs.bmp && test $(od -An -j30 -N4 -tu4 runs.bmp) = 1 && "
                "head -c -99 runs.bmp > cut.bmp");
    assert_reads_as("runs.bmp", "grey.png", 0);
    assert_refused("cut.bmp", "truncated");

    // Five by two, in four bits: three single pixels, a run of two, a jump to the next row's third,
    // and one more.
    static const char nibbles[] =
        "BM\0\0\0\0\0\0\0\0\x42\0\0\0\x28\0\0\0\5\0\0\0\2\0\0\0\1\0\4\0\2\0\0\0"
        "\0\0\0\0\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
        "\0\0\xff\0"
        "\0\xff\0\0"
        "\xff\0\0\0"
        "\0\3\x12\x10"
        "\2\x21"
        "\0\0"
        "\0\2\2\0"
        "\1\x20"
        "\0\1";
    static const int channels[] = {0, 0, 2, 0, 0, 1, 2, 1, 2, 1};
    write_file("nibbles.bmp", nibbles, sizeof nibbles - 1);
    for (uint32_t i = 0; i < COUNT_OF(channels); i++) {
        float colour[4] = {[3] = 1};
        colour[channels[i]] = 1;
        assert_light_at("nibbles.bmp", i % 5, i / 5, colour, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gives_the_picture_that_was_saved),
        cmocka_unit_test(each_is_refused_when_cut_short),
        cmocka_unit_test(a_huge_size_is_refused_from_the_header),
        cmocka_unit_test(an_exr_that_hides_a_second_window_is_refused),
        cmocka_unit_test(a_tiff_keeps_its_alpha_or_is_refused),
        cmocka_unit_test(jpegs_as_cameras_write_them_are_the_same_picture),
        cmocka_unit_test(a_turn_is_made_once),
        cmocka_unit_test(a_tiff_in_lab_is_refused),
        cmocka_unit_test(a_tgas_fourth_byte_is_alpha_unless_it_is_padding),
        cmocka_unit_test(a_gif_is_its_first_frame),
        cmocka_unit_test(a_bmp_may_have_runs),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
