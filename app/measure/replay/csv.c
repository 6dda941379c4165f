#include "measure/replay/csv.h"

#include <errno.h>

#include "base/text.h"
#include "base/utf8.h"

static bool skip_if(FILE *stream, int wanted)
{
    const int next = getc(stream);
    if (next != wanted)
        ungetc(next, stream);
    return next == wanted;
}

static bool is_separator(const struct csv_line *line, int byte)
{
    return line->separator ? byte == line->separator : byte == ',' || byte == ';' || byte == '\t';
}

// Returns the byte that ended the cell, or EOF.
static int read_cell(struct csv *csv, struct csv_line *line)
{
    char *cell = line->cells[line->count++];
    size_t length = 0;
    bool is_quoted = false;
    int byte = 0;
    while ((byte = getc(csv->stream)) > 0) {
        if (byte == '\r') {
            skip_if(csv->stream, '\n');
            byte = '\n';
        }
        csv->next_line += byte == '\n';
        if (!is_quoted && (byte == '\n' || is_separator(line, byte)))
            break;
        if (byte == '"' && (is_quoted ? !skip_if(csv->stream, '"') : length == 0))
            is_quoted = !is_quoted;
        else if (length + 1 < sizeof *line->cells && (length > 0 || byte != ' '))
            cell[length++] = (char)byte;
        if (length == strlen(UTF8_MARK) && !memcmp(cell, UTF8_MARK, length))
            length = 0;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    cell[length] = '\0';
    line->has_text |= length > 0;
    return byte;
}

enum status csv_read_line(struct csv *csv, struct csv_line *out)
{
    *out = (struct csv_line){.separator = csv->separator, .number = csv->next_line + 1};
    int ending = 0;
    while ((ending = read_cell(csv, out)) > 0 && ending != '\n') {
        out->separator = ending;
        if (out->count == CSV_MAX_CELLS)
            return FAIL(STATUS_BAD_INPUT, "line %lu has more than %d cells", out->number,
                        CSV_MAX_CELLS);
    }
    if (ferror(csv->stream))
        return FAIL(STATUS_BAD_INPUT, "%s", strerror(errno));
    if (ending == 0)
        return FAIL(STATUS_BAD_INPUT,
                    "line %lu has a zero byte: if this is a workbook or UTF-16, save it as a CSV "
                    "in UTF-8",
                    out->number);
    if (ending == EOF && csv->next_line >= out->number)
        return FAIL(STATUS_BAD_INPUT, "a quote in line %lu runs to the end of the file",
                    out->number);
    out->is_last = ending == EOF;
    return STATUS_OK;
}
