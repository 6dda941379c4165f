// Reading .cube files: tables made up at random and written in every style, and faulty ones.
#include <ctype.h>
#include <locale.h>

#include "files/cube.h"
#include "support/shell.h"

#define PATH "my look 色.cube"
#define ROUNDS 500
#define TWO_ROWS "0 0 0\n1 1 1\n"
#define EIGHT_ROWS TWO_ROWS TWO_ROWS TWO_ROWS TWO_ROWS
#define PICK(seed, ...) \
    pick(seed, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

struct writer {
    FILE *file;
    uint32_t *seed;
    const char *line_end;
    int lines;
};

static const char *pick(uint32_t *seed, const char *const *choices, size_t count)
{
    return choices[next_random(seed) % count];
}

static uint32_t row_count(const struct lut *lut, const struct lut_table *table)
{
    return table == &lut->cube ? table->size * table->size * table->size : table->size;
}

static void fill_table(const struct lut *lut, struct lut_table *table, bool is_adobe,
                       uint32_t *seed)
{
    for (int channel = 0; channel < 3; channel++) {
        const bool is_new = is_adobe || channel == 0;
        table->low[channel] = is_new ? random_unit(seed) - 0.9f : table->low[0];
        table->high[channel] = is_new ? 0.2f + 9 * random_unit(seed) : table->high[0];
    }
    table->entries = calloc(row_count(lut, table) + 1, sizeof *table->entries);
    require(table->entries, "out of memory");
    for (uint32_t i = 0; i < 3 * row_count(lut, table); i++)
        table->entries[i / 3][i % 3] =
            ldexpf(random_unit(seed) - 0.3f, (int)(next_random(seed) % 40) - 30);
}

// Adobe's dialect has only one table.
static struct lut random_lut(bool is_adobe, uint32_t *seed)
{
    const uint32_t tables = 1 + next_random(seed) % (is_adobe ? 2 : 3);
    struct lut lut = {0};
    lut.curves.size = tables & 1 ? 2 + next_random(seed) % 40 : 0;
    lut.cube.size = tables & 2 ? 2 + next_random(seed) % 4 : 0;
    fill_table(&lut, &lut.curves, is_adobe, seed);
    fill_table(&lut, &lut.cube, is_adobe, seed);
    return lut;
}

// A line's end is written with the next line, so that the last can go without.
static void start_line(struct writer *writer)
{
    if (writer->lines++ > 0)
        fputs(writer->line_end, writer->file);
}

static void write_line(struct writer *writer, const char *keyword, const float *values, int count)
{
    uint32_t *seed = writer->seed;
    while (next_random(seed) % 8 == 0) {
        start_line(writer);
        fputs(PICK(seed, "", " \t", "#", "# LUT_3D_SIZE 9", "  # 0,5 \xe9"), writer->file);
    }
    start_line(writer);
    fputs(PICK(seed, "", "", " ", "\t"), writer->file);
    for (; *keyword; keyword++)
        fputc(next_random(seed) % 4 ? *keyword : tolower(*keyword), writer->file);
    for (int i = 0; i < count; i++) {
        fputs(PICK(seed, " ", " ", "\t", "   "), writer->file);
        fprintf(writer->file, PICK(seed, "%.9g", "%.8e", "%+.8E", "%.30f"), values[i]);
    }
    fputs(PICK(seed, "", "", " ", "# 1 2 3", "\t# note"), writer->file);
}

static void write_keywords(struct writer *writer, const struct lut *lut, bool is_adobe)
{
    const struct lut_table *curves = &lut->curves;
    const struct lut_table *cube = &lut->cube;
    const struct lut_table *first = curves->size ? curves : cube;
    const struct {
        bool is_wanted;
        int count;
        const char *keyword;
        const float *values;
    } lines[] = {
        {true, 0, PICK(writer->seed, "TITLE \"A #1 look\"", "TITLE Été 2, 3", "TITLE", ""), NULL},
        {curves->size, 1, "LUT_1D_SIZE", (float[]){(float)curves->size}},
        {cube->size, 1, "LUT_3D_SIZE", (float[]){(float)cube->size}},
        {is_adobe, 3, "DOMAIN_MIN", first->low},
        {is_adobe, 3, "DOMAIN_MAX", first->high},
        {!is_adobe && curves->size, 2, "LUT_1D_INPUT_RANGE",
         (float[]){curves->low[0], curves->high[0]}},
        {!is_adobe && cube->size, 2, "LUT_3D_INPUT_RANGE", (float[]){cube->low[0], cube->high[0]}},
    };
    // There are seven, a prime, so any step visits them all.
    const size_t step = 1 + next_random(writer->seed) % (COUNT_OF(lines) - 1);
    const size_t start = next_random(writer->seed);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const size_t at = (start + i * step) % COUNT_OF(lines);
        if (lines[at].is_wanted)
            write_line(writer, lines[at].keyword, lines[at].values, lines[at].count);
    }
}

// With one row more or fewer than is right, if `extra_rows` says so. Returns the number of lines.
static int write_lut(const struct lut *lut, bool is_adobe, int extra_rows, uint32_t *seed)
{
    struct writer writer = {fopen(PATH, "wb"), seed, PICK(seed, "\n", "\r\n", "\r"), 0};
    require(writer.file, "cannot write %s", PATH);
    fputs(PICK(seed, "", "\xef\xbb\xbf"), writer.file);
    write_keywords(&writer, lut, is_adobe);

    const struct lut_table *last = lut->cube.size ? &lut->cube : &lut->curves;
    for (uint32_t i = 0; last == &lut->cube && i < lut->curves.size; i++)
        write_line(&writer, "", lut->curves.entries[i], 3);
    for (uint32_t i = 0; i < row_count(lut, last) + extra_rows; i++)
        write_line(&writer, "", last->entries[i], 3);
    fputs(PICK(seed, "", writer.line_end), writer.file);
    assert_int_equal(fclose(writer.file), 0);
    return writer.lines;
}

static void assert_same_table(const struct lut_table *a, const struct lut_table *b, uint32_t rows)
{
    assert_int_equal(a->size, b->size);
    if (rows == 0)
        return;
    assert_memory_equal(a->low, b->low, sizeof a->low);
    assert_memory_equal(a->high, b->high, sizeof a->high);
    assert_memory_equal(a->entries, b->entries, rows * sizeof *a->entries);
}

static struct lut load_text(const char *text)
{
    write_file(PATH, text, strlen(text));
    struct lut lut;
    assert_ok(lut_load(PATH, &lut));
    return lut;
}

static void assert_file_refused(const char *path, const char *cause)
{
    struct lut lut;
    assert_int_equal(lut_load(path, &lut), STATUS_BAD_INPUT);
    assert_true(!lut.curves.entries && !lut.cube.entries);
    const char *message = failure_take();
    assert_ptr_equal(strstr(message, path), message);
    assert_contains(message, cause);
}

static void assert_refused(const char *text, const char *cause)
{
    write_file(PATH, text, strlen(text));
    assert_file_refused(PATH, cause);
}

TEST(a_table_comes_back_exactly_however_it_is_written)
{
    uint32_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct lut written = random_lut(round % 2, &seed);
        write_lut(&written, round % 2, 0, &seed);
        struct lut read;
        assert_ok(lut_load(PATH, &read));
        assert_same_table(&read.curves, &written.curves, row_count(&read, &read.curves));
        assert_same_table(&read.cube, &written.cube, row_count(&read, &read.cube));
        lut_free(&read);
        lut_free(&written);
    }
}

TEST(a_row_too_many_or_too_few_is_refused_with_its_line)
{
    uint32_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const bool is_short = round / 2 % 2;
        struct lut lut = random_lut(round % 2, &seed);
        const int lines = write_lut(&lut, round % 2, is_short ? -1 : 1, &seed);
        char cause[64];
        snprintf(cause, sizeof cause, "line %d: %s", lines, is_short ? "the file ends" : "\"");
        assert_file_refused(PATH, cause);
        lut_free(&lut);
    }
}

TEST(ranges_default_to_0_and_1_and_a_domain_is_the_first_tables)
{
    struct lut lut =
        load_text("LUT_3D_SIZE 2\nLUT_1D_SIZE 2\nDOMAIN_MAX 2 3 4\n" TWO_ROWS EIGHT_ROWS);
    for (int channel = 0; channel < 3; channel++) {
        assert_true(lut.curves.low[channel] == 0 && lut.curves.high[channel] == 2 + channel);
        assert_true(lut.cube.low[channel] == 0 && lut.cube.high[channel] == 1);
    }
    lut_free(&lut);
}

// Where an input lands between the first entry, 0, and the last, 1.
static float place_of(const struct lut_table *table, float input)
{
    return (input - table->low[1]) / (table->high[1] - table->low[1]);
}

TEST(video_range_applies_at_the_two_ends_of_the_chain)
{
    struct lut lut =
        load_text("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\n" TWO_ROWS
                  "0.0625611 0.9188661 0\n1 1 1\n" TWO_ROWS TWO_ROWS TWO_ROWS);
    assert_near(place_of(&lut.curves, 0), 64 / 1023., 1e-6);
    assert_near(place_of(&lut.curves, 1), 940 / 1023., 1e-6);
    assert_near(lut.curves.entries[1][0], 1, 0);
    assert_near(place_of(&lut.cube, 1), 1, 0);
    assert_near(lut.cube.entries[0][0], 0, 1e-6);
    assert_near(lut.cube.entries[0][1], 1, 1e-6);
    lut_free(&lut);

    lut = load_text("LUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n" TWO_ROWS);
    assert_near(place_of(&lut.curves, 0), 0, 0);
    assert_near(lut.curves.entries[0][2], -64 / 876., 1e-6);
    lut_free(&lut);
}

// Turkish has a decimal comma, and an i whose capital is not I.
TEST(the_locale_changes_nothing_and_is_left_as_it_was)
{
    assert_runs("mkdir locales && localedef -i tr_TR -f UTF-8 locales/tr_TR.UTF-8");
    setenv("LOCPATH", "locales", 1);
    assert_non_null(setlocale(LC_ALL, "tr_TR.UTF-8"));
    struct lut lut = load_text("title x\nlut_1d_size 2\n0.5 0 0\n1 1 1\n");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    unsetenv("LOCPATH");
    assert_near(lut.curves.entries[0][0], 0.5, 0);
    lut_free(&lut);
}

TEST(sizes_go_up_to_the_limits)
{
    assert_runs(
        "(printf '#%%9000s\\n'; echo LUT_1D_SIZE 65536; seq -f '0 0 %%g' 65536) > long.cube");
    struct lut lut;
    assert_ok(lut_load("long.cube", &lut));
    assert_near(lut.curves.entries[LUT_MAX_CURVE_SIZE - 1][2], 65536, 0);
    lut_free(&lut);

    assert_refused("LUT_3D_SIZE 256\n" TWO_ROWS, "after 2 of 16777216 rows");
    assert_refused("LUT_3D_SIZE 257\n", "line 1: LUT_3D_SIZE must be a whole number from 2 to 256");
    assert_refused("LUT_1D_SIZE 65537\n", "from 2 to 65536, not 65537");
    assert_refused("LUT_3D_SIZE 4294967298\n" EIGHT_ROWS, "from 2 to 256");
    assert_refused("LUT_1D_SIZE 1\n0 0 0\n", "not 1");
    assert_refused("LUT_1D_SIZE 2.5\n" TWO_ROWS, "not 2.5");
}

TEST(a_faulty_row_is_named)
{
    assert_refused("LUT_1D_SIZE 2\n0 0,5 0\n", "line 2: \"0,5\" has a comma");
    assert_refused("LUT_1D_SIZE 2\nNaN 0 0\n", "line 2: \"NaN\" is not a finite number");
    assert_refused("LUT_1D_SIZE 2\n0 -inf 0\n", "\"-inf\" is not a finite number");
    assert_refused("LUT_1D_SIZE 2\n0 0 1e39\n", "\"1e39\" is not a finite number");
    assert_refused("LUT_1D_SIZE 2\n0 0\xc2\xa0.5\n", "\"0?\?.5\" is not a finite number");
    assert_refused("LUT_1D_SIZE 2\n0 0 0\n1 1", "line 3: expected 3 numbers, found 2");
    assert_refused("LUT_1D_SIZE 2\n0 0 0 1\n", "expected 3 numbers, found 4");
    assert_refused("LUT_1D_SIZE 2\n0 0 0\nDOMAIN_MAX 2 2 2\n", "keywords go before");
    assert_refused("LUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 3e38 0\n", "number 2 is too large");
}

TEST(a_faulty_keyword_is_named)
{
    assert_refused(TWO_ROWS, "line 1: expected LUT_3D_SIZE or LUT_1D_SIZE");
    assert_refused("LUT_2D_SIZE 2\n", "\"LUT_2D_SIZE 2\" starts with no .cube keyword");
    assert_refused("LUT_1D_SIZE 2\nLUT_1D_SIZE 3\n", "line 2: LUT_1D_SIZE is already on line 1");
    assert_refused("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n", "line 2: the minimum, 1, must be below");
    assert_refused("LUT_3D_INPUT_RANGE 2 1\nLUT_3D_SIZE 2\n", "line 1: the minimum, 2, must be");
    assert_refused("LUT_1D_SIZE 2\nDOMAIN_MAX 1 1 1e-40\n", "too narrow");
    assert_refused("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -3e38 3e38\n", "too wide");
    assert_refused("LUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n", "a table that the file does not");
    assert_refused("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nDOMAIN_MAX 2 2 3\n", "disagrees");
}

TEST(what_is_no_cube_file_is_refused_with_the_cause)
{
    assert_runs(
        "for order in LE BE; do printf '\\xef\\xbb\\xbf\\nLUT_1D_SIZE 2' | "
        "iconv -f UTF-8 -t UTF-16$order > $order.cube; done; printf %%09000d 1 > wide.cube");
    assert_file_refused("LE.cube", "is UTF-16; save it as UTF-8");
    assert_file_refused("BE.cube", "is UTF-16; save it as UTF-8");
    assert_file_refused("wide.cube", "line 1: over 4095 bytes");
    assert_file_refused("/dev/zero", "binary");
    assert_file_refused("/dev/null", "empty");
    assert_file_refused("/tmp", "directory");
    assert_file_refused("absent.cube", "No such file");
}

TEST(the_shipped_look_is_what_its_script_makes)
{
    assert_runs("python3 $BATON_ASSETS/make_dusk.py | cmp - $BATON_ASSETS/dusk.cube");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_comes_back_exactly_however_it_is_written),
        cmocka_unit_test(a_row_too_many_or_too_few_is_refused_with_its_line),
        cmocka_unit_test(ranges_default_to_0_and_1_and_a_domain_is_the_first_tables),
        cmocka_unit_test(video_range_applies_at_the_two_ends_of_the_chain),
        cmocka_unit_test(the_locale_changes_nothing_and_is_left_as_it_was),
        cmocka_unit_test(sizes_go_up_to_the_limits),
        cmocka_unit_test(a_faulty_row_is_named),
        cmocka_unit_test(a_faulty_keyword_is_named),
        cmocka_unit_test(what_is_no_cube_file_is_refused_with_the_cause),
        cmocka_unit_test(the_shipped_look_is_what_its_script_makes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
