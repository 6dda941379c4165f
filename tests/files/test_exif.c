// EXIF orientation, in files made up at random and then damaged.
#include "files/picture_load.h"
#include "support/images.h"
#include "support/picture_files.h"
#include "support/shell.h"

#define ORIENTATION_TAG 0x0112
#define PNG_END_BYTES 12

enum {
    WIDTH = 7,
    HEIGHT = 4,
    ROUNDS = 200
};

// As the standard has it: where the first stored row belongs, and then the first stored column.
static const char *const sides[9] = {NULL, "TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};

static const char *const plain_files[] = {"plain.jpg", "plain.png"};

struct tiff {
    struct blob blob;
    bool is_big_endian;
    size_t orientation_at; // Its entry's offset.
};

static int write_samples(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_scene_jpeg("plain.jpg", WIDTH, HEIGHT);
    image_save(image_load("plain.jpg"), "plain.png");
    return 0;
}

static void add_number(struct tiff *tiff, uint32_t value, int length)
{
    for (int i = 0; i < length; i++)
        blob_add_bits(&tiff->blob, value >> 8 * (tiff->is_big_endian ? length - 1 - i : i), 8);
}

static void add_entry(struct tiff *tiff, uint32_t tag, uint32_t value, bool is_long)
{
    add_number(tiff, tag, 2);
    add_number(tiff, is_long ? 4 : 3, 2);
    add_number(tiff, 1, 4);
    add_number(tiff, value, is_long ? 4 : 2);
    add_number(tiff, 0, is_long ? 0 : 2);
}

// The orientation lies amid other tags, and a thumbnail's directory follows with one of its own.
static struct tiff random_tiff(uint32_t orientation, bool is_big_endian, uint32_t *seed)
{
    struct tiff tiff = {.is_big_endian = is_big_endian};
    blob_add(&tiff.blob, is_big_endian ? "MM\0*" : "II*\0", 4);
    const uint32_t directory = 8 + next_random(seed) % 40;
    add_number(&tiff, directory, 4);
    tiff.blob.size = directory;

    const uint32_t count = 1 + next_random(seed) % 12;
    const uint32_t place = next_random(seed) % count;
    tiff.orientation_at = directory + 2 + 12 * place;
    add_number(&tiff, count, 2);
    for (uint32_t i = 0; i < count; i++)
        add_entry(&tiff, ORIENTATION_TAG - place + i,
                  i == place ? orientation : next_random(seed) % 9, next_random(seed) % 2);
    add_number(&tiff, (uint32_t)tiff.blob.size + 4, 4);
    add_number(&tiff, 1, 2);
    add_entry(&tiff, ORIENTATION_TAG, 3, false);
    add_number(&tiff, 0, 4);
    return tiff;
}

// A JPEG gets XMP first, under the same marker. A PNG gets its chunk last.
static struct blob with_exif(const char *path, const struct blob *tiff)
{
    size_t size = 0;
    char *plain = read_file(path, &size);
    const bool is_png = plain[1] == 'P';
    const size_t split = is_png ? size - PNG_END_BYTES : 2;
    struct blob file = {0};
    blob_add(&file, plain, split);
    if (is_png) {
        add_png_chunk(&file, "eXIf", tiff);
    } else {
        static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
        struct blob exif = {"Exif", .size = 6};
        blob_add(&exif, tiff->data, tiff->size);
        add_jpeg_segment(&file, 0xe1, xmp, sizeof xmp);
        add_jpeg_segment(&file, 0xe1, exif.data, exif.size);
    }
    blob_add(&file, plain + split, size - split);
    free(plain);
    return file;
}

// Moves a place in the upright picture to so many pixels from one of its sides.
static void measure_from(char side, size_t distance, struct extent size, size_t *x, size_t *y)
{
    if (side == 'L' || side == 'R')
        *x = side == 'L' ? distance : size.width - 1 - distance;
    else
        *y = side == 'T' ? distance : size.height - 1 - distance;
}

static void assert_is_turned(const char *path, const struct blob *tiff, uint32_t orientation)
{
    const struct blob file = with_exif(path, tiff);
    write_file("turned", file.data, file.size);
    struct picture stored;
    struct picture upright;
    assert_ok(picture_load(path, FLOATS_AUTO, &stored));
    assert_ok(picture_load("turned", FLOATS_AUTO, &upright));
    assert_int_equal(upright.size.width, orientation < 5 ? WIDTH : HEIGHT);
    assert_int_equal(upright.size.height, orientation < 5 ? HEIGHT : WIDTH);
    for (size_t i = 0; i < extent_pixels(stored.size); i++) {
        size_t x = 0;
        size_t y = 0;
        measure_from(sides[orientation][0], i / WIDTH, upright.size, &x, &y);
        measure_from(sides[orientation][1], i % WIDTH, upright.size, &x, &y);
        assert_memory_equal(&upright.pixels[4 * (y * upright.size.width + x)],
                            &stored.pixels[4 * i], 4 * sizeof *stored.pixels);
    }
    picture_free(&stored);
    picture_free(&upright);
}

static void assert_both_are_turned(const struct tiff *tiff, uint32_t orientation)
{
    for (size_t i = 0; i < COUNT_OF(plain_files); i++)
        assert_is_turned(plain_files[i], &tiff->blob, orientation);
}

TEST(all_eight_orientations_come_upright_in_either_byte_order)
{
    uint32_t seed = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint32_t orientation = 1 + round % 8;
        const struct tiff tiff = random_tiff(orientation, round / 8 % 2, &seed);
        assert_both_are_turned(&tiff, orientation);
    }
}

TEST(a_value_that_means_nothing_leaves_the_picture_as_stored)
{
    static const uint32_t values[] = {0, 9, 0x0600, 0xffff};
    uint32_t seed = 2;
    for (size_t i = 0; i < 2 * COUNT_OF(values); i++) {
        const struct tiff tiff = random_tiff(values[i / 2], i % 2, &seed);
        assert_both_are_turned(&tiff, 1);
    }
}

TEST(a_damaged_field_leaves_the_picture_as_stored)
{
    uint32_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        struct tiff tiff = random_tiff(6, next_random(&seed) % 2, &seed);
        // The signature; the high byte of the directory's offset; the entry's tag, type and count.
        const size_t offsets[] = {next_random(&seed) % 4, tiff.is_big_endian ? 4 : 7,
                                  tiff.orientation_at + next_random(&seed) % 8};
        tiff.blob.data[offsets[round % 3]] ^= 0x80 | next_random(&seed);
        assert_both_are_turned(&tiff, 1);
    }
}

TEST(exif_that_is_cut_short_counts_if_the_entry_is_whole)
{
    uint32_t seed = 4;
    for (int is_big_endian = 0; is_big_endian <= 1; is_big_endian++) {
        struct tiff tiff = random_tiff(8, is_big_endian, &seed);
        while (tiff.blob.size-- > 0)
            assert_both_are_turned(&tiff, tiff.blob.size >= tiff.orientation_at + 12 ? 8 : 1);
    }
}

TEST(a_png_chunk_counts_only_with_the_right_checksum)
{
    uint32_t seed = 5;
    const struct tiff tiff = random_tiff(6, true, &seed);
    struct blob file = with_exif("plain.png", &tiff.blob);
    file.data[file.size - PNG_END_BYTES - 1] ^= 1;
    write_file("damaged.png", file.data, file.size);
    assert_reads_as("damaged.png", "plain.png", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_orientations_come_upright_in_either_byte_order),
        cmocka_unit_test(a_value_that_means_nothing_leaves_the_picture_as_stored),
        cmocka_unit_test(a_damaged_field_leaves_the_picture_as_stored),
        cmocka_unit_test(exif_that_is_cut_short_counts_if_the_entry_is_whole),
        cmocka_unit_test(a_png_chunk_counts_only_with_the_right_checksum),
    };
    return cmocka_run_group_tests(tests, write_samples, leave_scratch_folder);
}
