#include "files/cube.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "files/cube_text.h"
#include "os/system.h"

// Video puts black at 64 and white at 940 of 1023.
static float from_video_level(float level)
{
    return (float)((level * 1023.0 - 64) / (940 - 64));
}

// The keywords ------------------------------------------------------------------------------------

enum keyword {
    CURVES_SIZE,
    CUBE_SIZE,
    CURVES_RANGE,
    CUBE_RANGE,
    DOMAIN_MIN,
    DOMAIN_MAX,
    VIDEO_IN,
    VIDEO_OUT,
    KEYWORD_COUNT,
};

static const struct {
    const char *name;
    int value_count;
} keywords[KEYWORD_COUNT] = {
    [CURVES_SIZE] = {"LUT_1D_SIZE", 1},         [CUBE_SIZE] = {"LUT_3D_SIZE", 1},
    [CURVES_RANGE] = {"LUT_1D_INPUT_RANGE", 2}, [CUBE_RANGE] = {"LUT_3D_INPUT_RANGE", 2},
    [DOMAIN_MIN] = {"DOMAIN_MIN", 3},           [DOMAIN_MAX] = {"DOMAIN_MAX", 3},
    [VIDEO_IN] = {"LUT_IN_VIDEO_RANGE", 0},     [VIDEO_OUT] = {"LUT_OUT_VIDEO_RANGE", 0},
};

// Keywords come in any order, so they are all gathered before any is given its meaning.
struct header {
    struct cube_text *text;
    unsigned long line_of[KEYWORD_COUNT]; // 0 for a keyword that the file lacks.
    float values_of[KEYWORD_COUNT][3];
};

static enum status read_keyword(struct header *header)
{
    struct cube_text *text = header->text;
    if (cube_text_take_word(text, "TITLE") || cube_text_take_word(text, "BMD_TITLE"))
        return STATUS_OK;
    for (int keyword = 0; keyword < KEYWORD_COUNT; keyword++) {
        if (!cube_text_take_word(text, keywords[keyword].name))
            continue;
        if (header->line_of[keyword])
            return FAIL_HERE(text, "%s is already on line %lu", keywords[keyword].name,
                             header->line_of[keyword]);
        header->line_of[keyword] = text->line_number;
        return cube_text_take_numbers(text, keywords[keyword].value_count,
                                      header->values_of[keyword]);
    }
    return FAIL_HERE(text, "\"%.40s\" starts with no .cube keyword; put # before a comment",
                     text->rest);
}

static enum status set_size(const struct header *header, enum keyword keyword, int limit,
                            struct lut_table *table)
{
    const float size = header->values_of[keyword][0];
    if (header->line_of[keyword] && (size < 2 || size > (float)limit || size != floorf(size)))
        return FAIL_AT(header->text, header->line_of[keyword],
                       "%s must be a whole number from 2 to %d, not %.8g", keywords[keyword].name,
                       limit, size);
    table->size = (uint32_t)size;
    return STATUS_OK;
}

// The effect divides by a range's width, on a GPU that may take the smallest floats for zero.
static enum status check_range(const struct header *header, enum keyword keyword, float low,
                               float high)
{
    if (low >= high)
        return FAIL_AT(header->text, header->line_of[keyword],
                       "the minimum, %g, must be below the maximum, %g", low, high);
    if (!isnormal(high - low) || !isnormal(1 / (high - low)))
        return FAIL_AT(header->text, header->line_of[keyword],
                       "the range from %g to %g is too %s for a float", low, high,
                       high - low < 1 ? "narrow" : "wide");
    return STATUS_OK;
}

// Resolve's way: a range for each table, the same in every channel.
static enum status set_range(const struct header *header, enum keyword keyword,
                             struct lut_table *table)
{
    const float low = header->values_of[keyword][0];
    const float high = header->values_of[keyword][1];
    if (table->size == 0 && (low != 0 || high != 1))
        return FAIL_AT(header->text, header->line_of[keyword],
                       "%s is for a table that the file does not have", keywords[keyword].name);
    for (int channel = 0; channel < 3; channel++) {
        table->low[channel] = low;
        table->high[channel] = high;
    }
    return check_range(header, keyword, low, high);
}

// Adobe's way: a range for each channel of the input.
static enum status set_domain(const struct header *header, enum keyword range,
                              struct lut_table *first)
{
    const enum keyword keyword = header->line_of[DOMAIN_MAX] ? DOMAIN_MAX : DOMAIN_MIN;
    for (int channel = 0; header->line_of[keyword] && channel < 3; channel++) {
        const float low = header->values_of[DOMAIN_MIN][channel];
        const float high = header->values_of[DOMAIN_MAX][channel];
        if (header->line_of[range] && (low != first->low[channel] || high != first->high[channel]))
            return FAIL_AT(header->text, header->line_of[range],
                           "%s disagrees with DOMAIN_MIN and DOMAIN_MAX; keep one or the other",
                           keywords[range].name);
        TRY(check_range(header, keyword, low, high));
        first->low[channel] = low;
        first->high[channel] = high;
    }
    return STATUS_OK;
}

// Stretching the table's range has the effect of squeezing every pixel into video's levels.
static enum status take_video_levels(const struct header *header, struct lut_table *first)
{
    for (int channel = 0; header->line_of[VIDEO_IN] && channel < 3; channel++) {
        first->low[channel] = from_video_level(first->low[channel]);
        first->high[channel] = from_video_level(first->high[channel]);
        TRY(check_range(header, VIDEO_IN, first->low[channel], first->high[channel]));
    }
    return STATUS_OK;
}

static enum status describe_tables(const struct header *header, struct lut *out)
{
    if (!header->line_of[CURVES_SIZE] && !header->line_of[CUBE_SIZE])
        return FAIL_HERE(header->text, "expected %s or %s by here, before any rows",
                         keywords[CUBE_SIZE].name, keywords[CURVES_SIZE].name);
    TRY(set_size(header, CURVES_SIZE, LUT_MAX_CURVE_SIZE, &out->curves));
    TRY(set_size(header, CUBE_SIZE, LUT_MAX_CUBE_SIZE, &out->cube));
    TRY(set_range(header, CURVES_RANGE, &out->curves));
    TRY(set_range(header, CUBE_RANGE, &out->cube));

    struct lut_table *first = out->curves.size ? &out->curves : &out->cube;
    TRY(set_domain(header, out->curves.size ? CURVES_RANGE : CUBE_RANGE, first));
    return take_video_levels(header, first);
}

// Gives each table its size and its range, but no entries, and leaves `text` at the first row.
static enum status read_header(struct cube_text *text, struct lut *out, bool *gives_video_levels)
{
    struct header header = {
        text,
        .values_of = {[CURVES_RANGE] = {0, 1}, [CUBE_RANGE] = {0, 1}, [DOMAIN_MAX] = {1, 1, 1}},
    };
    TRY(cube_text_next_line(text));
    if (text->line_number == 0)
        return FAIL(STATUS_BAD_INPUT, "%s: the file is empty", text->path);
    while (text->rest && !cube_text_is_at_number(text)) {
        TRY(read_keyword(&header));
        TRY(cube_text_next_line(text));
    }
    *gives_video_levels = header.line_of[VIDEO_OUT] != 0;
    return describe_tables(&header, out);
}

// The rows ----------------------------------------------------------------------------------------

struct rows {
    struct cube_text *text;
    uint32_t done, expected; // Of both tables together.
};

static enum status read_row(struct rows *rows, bool has_video_levels, float out[3])
{
    struct cube_text *text = rows->text;
    if (!text->rest)
        return FAIL_HERE(text, "the file ends after %u of %u rows: truncated, or its size is wrong",
                         rows->done, rows->expected);
    if (!cube_text_is_at_number(text))
        return FAIL_HERE(text, "\"%.40s\" is not a row; keywords go before the first", text->rest);
    TRY(cube_text_take_numbers(text, 3, out));
    for (int channel = 0; has_video_levels && channel < 3; channel++) {
        out[channel] = from_video_level(out[channel]);
        if (!isfinite(out[channel]))
            return FAIL_HERE(text, "number %d is too large for a video level", channel + 1);
    }
    rows->done++;
    return cube_text_next_line(text);
}

// The table grows as rows are read, so a file that claims more rows than it has costs no memory.
static enum status read_table(struct rows *rows, uint32_t count, bool has_video_levels,
                              struct lut_table *table)
{
    for (uint32_t row = 0, capacity = 0; row < count; row++) {
        if (row == capacity) {
            capacity = 2 * row + 1 < count ? 2 * row + 1 : count;
            void *grown = realloc(table->entries, capacity * sizeof *table->entries);
            if (!grown)
                return FAIL_NO_MEMORY();
            table->entries = grown;
        }
        table->entries[row][3] = 0;
        TRY(read_row(rows, has_video_levels, table->entries[row]));
    }
    return STATUS_OK;
}

static enum status read_lut(struct cube_text *text, struct lut *out)
{
    bool gives_video_levels = false;
    TRY(read_header(text, out, &gives_video_levels));

    const uint32_t cube_rows = out->cube.size * out->cube.size * out->cube.size;
    struct rows rows = {text, .expected = out->curves.size + cube_rows};
    TRY(read_table(&rows, out->curves.size, gives_video_levels && cube_rows == 0, &out->curves));
    TRY(read_table(&rows, cube_rows, gives_video_levels, &out->cube));
    if (text->rest)
        return FAIL_HERE(text, "\"%.40s\" comes after all %u rows that the size calls for",
                         text->rest, rows.expected);
    return STATUS_OK;
}

enum status lut_read(FILE *stream, const char *path, struct lut *out)
{
    *out = (struct lut){0};
    // Other locales want a decimal comma, and in Turkish "title" is not the lower case of "TITLE".
    void *locale = os_use_plain_locale();
    const enum status status = read_lut(&(struct cube_text){stream, .path = path}, out);
    os_restore_locale(locale);
    if (status != STATUS_OK)
        lut_free(out);
    return status;
}

enum status lut_load(const char *path, struct lut *out)
{
    *out = (struct lut){0};
    FILE *stream = open_input(path);
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));
    const enum status status = lut_read(stream, path, out);
    fclose(stream);
    return status;
}

void lut_free(struct lut *lut)
{
    free(lut->curves.entries);
    free(lut->cube.entries);
    *lut = (struct lut){0};
}
