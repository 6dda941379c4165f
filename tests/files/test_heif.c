// HEIC and AVIF files that libheif misreads, or calls invalid.
#include <libheif/heif.h>

#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

// If it is set, decoding gives this error (ld --wrap).
static struct heif_error forced_error;

#define DECODER(name)                                                                         \
    struct heif_error name(const struct heif_image_handle *handle, struct heif_image **image, \
                           enum heif_colorspace space, enum heif_chroma chroma,               \
                           const struct heif_decoding_options *options)
DECODER(real_decode) __asm__("__real_heif_decode_image");
DECODER(decode_unless_forced) __asm__("__wrap_heif_decode_image");

DECODER(decode_unless_forced)
{
    return forced_error.code ? forced_error : real_decode(handle, image, space, chroma, options);
}

TEST(grey_of_a_narrow_range_runs_from_black_to_white)
{
    assert_runs("convert -size 64x64 gradient: -depth 8 full.png && "
                "convert full.png -fx '(16 + 219 * u) / 255' -depth 8 narrow.png && "
                "heif-enc -A -q 100 narrow.png -o grey.avif");
    write_changed("grey.avif", "nclx", 10, "\0", 1);
    assert_reads_as("changed", "full.png", 2);
    write_changed("grey.avif", "nclx", 10, "\x80", 1);
    assert_reads_as("changed", "narrow.png", 1);
}

// The turn takes the place of a property that the colours have, and the alpha has not.
TEST(alpha_is_turned_with_the_colours_at_any_depth)
{
    static const char *const turns[][2] = {{"irot\1", "-rotate 270"},
                                           {"irot\2", "-rotate 180"},
                                           {"irot\3", "-rotate 90"},
                                           {"imir\0", "-flip"},
                                           {"imir\1", "-flop"}};
    write_smooth_png("smooth.png", 96, 64);
    assert_runs(
        "convert smooth.png -alpha on -channel A -fx '(i + 2 * j) / 224' +channel PNG64:deep.png "
        "&& "
        "convert deep.png PNG32:in.png && heif-enc -A -q 100 in.png -o 0.avif && "
        "heif-enc -A -q 100 -b 12 deep.png -o 1.avif");
    for (size_t i = 0; i < 2 * COUNT_OF(turns); i++) {
        write_changed(i % 2 ? "1.avif" : "0.avif", "colrnclx", 0, turns[i / 2][0], 5);
        assert_runs("cp changed kept && convert in.png %s PNG32:upright.png", turns[i / 2][1]);
        assert_reads_as("changed", "upright.png", 6);
        assert_runs("cmp changed kept");
    }
}

TEST(a_deep_picture_may_be_mirrored)
{
    write_smooth_png("smooth.png", 96, 64);
    assert_runs("convert smooth.png PNG48:deep.png && convert smooth.png -flop upright.png && "
                "heif-enc -A -q 95 -b 12 deep.png -o deep.avif");
    write_changed("deep.avif", "colrnclx", 0, "imir\1", 5);
    assert_reads_as("changed", "upright.png", 6);
}

// In a photo from iOS 18, one auxiliary image belongs to two others. Here it is the alpha.
// Two references become one, and a free box takes up the 12 bytes saved, so that no offset moves.
TEST(a_photo_that_needs_a_newer_libheif_says_so)
{
    write_cutout_png("cutout.png", 128, 128, 0);
    assert_runs(
        "heif-enc -t 64 cutout.png -o a.heic && python3 -c \"import struct; "
        "d = bytearray(open('a.heic', 'rb').read()); at = d.find(b'auxl') - 4; "
        "first = d[at + 12:at + 14]; second = d[d.find(b'thmb') + 4:][:2]; "
        "d[at:at + 28] = struct.pack('>I4s2sH2s2s', 16, b'auxl', d[at + 8:at + 10], 2, "
        "first, second); at = d.find(b'iref') - 4; "
        "size = struct.unpack_from('>I', d, at)[0] - 12; struct.pack_into('>I', d, at, size); "
        "d[at + size:at + size] = struct.pack('>I4s4x', 12, b'free'); open('shared.heic', "
        "'wb').write(d)\"");
    if (heif_get_version_number() < 0x01120000) {
        assert_refused("shared.heic", "that takes version 1.18");
    } else {
        assert_runs("heif-dec a.heic decoded.png");
        assert_reads_as("shared.heic", "decoded.png", 0);
    }
}

TEST(a_missing_decoder_is_named_as_old_and_new_libraries_report_it)
{
    static const int errors[][2] = {
        {heif_error_Unsupported_feature, heif_suberror_Unsupported_codec},
        {11, heif_suberror_Unspecified}};
    assert_runs("convert -size 64x64 xc:red PNG24:red.png && heif-enc red.png");
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        forced_error = (struct heif_error){errors[i][0], errors[i][1], ""};
        assert_refused("red.heic", "install its plug-in");
    }
    forced_error.code = heif_error_Ok;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grey_of_a_narrow_range_runs_from_black_to_white),
        cmocka_unit_test(alpha_is_turned_with_the_colours_at_any_depth),
        cmocka_unit_test(a_deep_picture_may_be_mirrored),
        cmocka_unit_test(a_photo_that_needs_a_newer_libheif_says_so),
        cmocka_unit_test(a_missing_decoder_is_named_as_old_and_new_libraries_report_it),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
