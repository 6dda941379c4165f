#include "files/cube.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "files/cube_header.h"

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

// The table grows as its rows come, so a size that the file does not live up to costs nothing.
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
    TRY(cube_read_header(text, out, &gives_video_levels));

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
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return FAIL_NO_MEMORY();
    const locale_t callers = uselocale(plain);
    const enum status status = read_lut(&(struct cube_text){stream, .path = path}, out);
    uselocale(callers);
    freelocale(plain);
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
