#include "measure/replay/rows.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/frame.h"
#include "base/text.h"
#include "measure/replay/csv.h"

#define LARGEST_NUMBER 1e15
#define DIGITS "0123456789"

enum column {
    COLUMN_FRAME,
    COLUMN_PATH,
    COLUMN_WIDTH,
    COLUMN_HEIGHT,
    COLUMN_START,
    COLUMN_INTERVAL, // The times are in the order of `enum measure`.
    COLUMN_CPU,
    COLUMN_RENDER,
    COLUMN_POST,
    COLUMN_HANDOFF,
    COLUMN_PRESENT,
    COLUMN_LATENCY,
    COLUMN_WORKLOAD, // A file may lack this column and those after it.
    COLUMN_IN_FLIGHT,
    COLUMN_LAG,
    COLUMN_ROUND,
    COLUMN_ISOLATE,
    COLUMN_BESIDE,
    COLUMN_PASS,
    COLUMN_COUNT,
};

static const char *const column_names[] = {
    "frame",     "path",    "width",      "height",     "start_us",   "frame_us", "cpu_us",
    "render_us", "post_us", "handoff_us", "present_us", "latency_us", "workload", "in_flight",
    "lag",       "round",   "isolate",    "beside",     "pass_us",    NULL};
_Static_assert(COUNT_OF(column_names) == COLUMN_COUNT + 1, "each column has a name");

struct reader {
    struct csv csv;
    struct csv_line line;
    int places[COLUMN_COUNT]; // Each column's place in a line, from 1, or 0 if it is absent.
    int header_count, last_place;
};

// Cells -------------------------------------------------------------------------------------------

static const char *cell_of(const struct reader *reader, enum column column)
{
    return reader->places[column] > 0 ? reader->line.cells[reader->places[column] - 1] : "";
}

static enum status refuse_cell(const struct reader *reader, enum column column, const char *why)
{
    return FAIL(STATUS_BAD_INPUT, "line %lu has \"%s\" for %s, %s", reader->line.number,
                cell_of(reader, column), column_names[column], why);
}

// The index of the name that matches the text's first `length` bytes, or -1.
static int find_name(const char *const *names, const char *text, size_t length)
{
    for (int i = 0; names[i]; i++) {
        if (strlen(names[i]) == length && !strncasecmp(names[i], text, length))
            return i;
    }
    return -1;
}

// Where a number has both marks, as "1,234.50" does, the first kind groups its thousands.
static void drop_thousands_marks(char *text)
{
    if (!strchr(text, '.') || !strchr(text, ','))
        return;
    const char grouping = *strpbrk(text, ".,");
    for (char *mark; (mark = strchr(text, grouping)) && strspn(mark + 1, DIGITS) == 3;)
        memmove(mark, mark + 1, strlen(mark));
}

// A spreadsheet may have given the number a decimal comma. Baton writes two decimals, so three
// digits after a mark may well be a group of thousands.
static enum status read_number(const struct reader *reader, enum column column, double *out)
{
    static const char *const blanks[] = {"", "NA", "NaN", NULL}; // As R and NumPy write them.
    char text[sizeof *reader->line.cells] = "";
    APPEND(text, "%s", cell_of(reader, column));
    *out = NAN;
    if (find_name(blanks, text, strlen(text)) >= 0)
        return STATUS_OK;

    drop_thousands_marks(text);
    char *mark = strpbrk(text, ".,");
    if (mark && (*mark == ',' || reader->csv.separator != ',') &&
        mark - text <= 3 + (*text == '-') && strspn(mark + 1, DIGITS) == 3)
        return refuse_cell(reader, column,
                           "which may have a thousands separator: save the numbers without them, "
                           "and with two decimals");
    if (mark)
        *mark = '.';
    char *end = NULL;
    *out = strtod(text, &end);
    return !*end && fabs(*out) < LARGEST_NUMBER
               ? STATUS_OK
               : refuse_cell(reader, column, "which is not a plain number");
}

static enum status read_whole(const struct reader *reader, enum column column, double least,
                              double most, double *out)
{
    TRY(read_number(reader, column, out));
    if (*out >= least && *out <= most && *out == floor(*out))
        return STATUS_OK;
    return refuse_cell(reader, column,
                       phrase("which is not a whole number from %.0f to %.0f", least, most).text);
}

static enum status read_count(const struct reader *reader, enum column column, uint32_t least,
                              uint32_t most, uint32_t *out)
{
    double number = 0;
    TRY(read_whole(reader, column, least, most, &number));
    *out = (uint32_t)number;
    return STATUS_OK;
}

// A colon may follow the name, as in "green:32". `out` may point to an enum, since one with no
// negative value is an unsigned.
static enum status read_name(const struct reader *reader, enum column column,
                             const char *const *names, unsigned *out)
{
    const char *text = cell_of(reader, column);
    const int index = find_name(names, text, strcspn(text, ":"));
    *out = (unsigned)index;
    return index >= 0 ? STATUS_OK : refuse_cell(reader, column, "which this release does not know");
}

// Rows --------------------------------------------------------------------------------------------

static enum status read_row(const struct reader *reader, const struct rows *rows, struct row *row)
{
    const struct csv_line *line = &reader->line;
    bool has_extra_cells = false;
    for (int i = reader->header_count; i < line->count; i++)
        has_extra_cells |= *line->cells[i] != '\0';
    if (line->count < reader->last_place || has_extra_cells)
        return FAIL(STATUS_BAD_INPUT, "line %lu has %d cell%s, where the header has %d",
                    line->number, line->count, line->count == 1 ? "" : "s", reader->header_count);

    double frame = 0;
    TRY(read_whole(reader, COLUMN_FRAME, 0, LARGEST_NUMBER, &frame));
    *row = (struct row){(uint64_t)frame, line->number, .times[MEASURE_WAIT] = NAN};
    TRY(read_name(reader, COLUMN_PATH, path_names, &row->path));
    TRY(read_count(reader, COLUMN_WIDTH, 1, UINT32_MAX, &row->size.width));
    TRY(read_count(reader, COLUMN_HEIGHT, 1, UINT32_MAX, &row->size.height));
    TRY(read_number(reader, COLUMN_START, &row->start_us));
    for (int i = 0; i <= MEASURE_LATENCY; i++)
        TRY(read_number(reader, COLUMN_INTERVAL + i, &row->times[i]));
    TRY(read_number(reader, COLUMN_PASS, &row->times[MEASURE_PASS]));
    if (rows->is_bench) {
        TRY(read_name(reader, COLUMN_WORKLOAD, workload_names, &row->workload));
        TRY(read_count(reader, COLUMN_IN_FLIGHT, 1, MAX_SLOTS, &row->in_flight));
        TRY(read_count(reader, COLUMN_LAG, 0, MAX_SLOTS, &row->lag));
        TRY(read_count(reader, COLUMN_ROUND, 1, UINT32_MAX, &row->round));
    }
    if (rows->has_sharing) {
        TRY(read_name(reader, COLUMN_ISOLATE, policy_names, &row->policy));
        TRY(read_name(reader, COLUMN_BESIDE, competitor_names, &row->beside));
        const char *colon = strchr(cell_of(reader, COLUMN_ISOLATE), ':');
        row->green_sms = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    }
    return STATUS_OK;
}

// The last number of a line with no line end may have lost digits. A time is whole if it still has
// its two decimals, and a round is whole if it is not below the previous row's.
static bool may_be_cut(const struct reader *reader, const struct rows *rows, const struct row *row)
{
    const int last = reader->line.count;
    if (last == reader->places[COLUMN_ROUND])
        return rows->count > 0 && row->round < rows->all[rows->count - 1].round;
    if (last != reader->places[COLUMN_PASS] && last != reader->places[COLUMN_LATENCY])
        return false;
    const char *mark = strpbrk(reader->line.cells[last - 1], ".,");
    return !mark || strlen(mark + 1) < 2;
}

static enum status add_row(const struct reader *reader, struct rows *rows)
{
    struct row row = {0};
    const enum status status = read_row(reader, rows, &row);
    if (reader->line.is_last && (status != STATUS_OK || may_be_cut(reader, rows, &row))) {
        failure_forget();
        notice("line %lu has no line end and may be cut short, so it is left out",
               reader->line.number);
        return STATUS_OK;
    }
    TRY(status);
    if ((rows->count & (rows->count - 1)) == 0) { // The room doubles at each power of two.
        struct row *all = realloc(rows->all, (2 * rows->count + 1) * sizeof *all);
        if (!all)
            return FAIL_NO_MEMORY();
        rows->all = all;
    }
    rows->all[rows->count++] = row;
    return STATUS_OK;
}

// The file ----------------------------------------------------------------------------------------

static int column_at(const struct csv_line *line, int index)
{
    return find_name(column_names, line->cells[index], strlen(line->cells[index]));
}

static bool is_header(const struct csv_line *line)
{
    int known_count = 0;
    for (int i = 0; i < line->count && known_count < 3; i++)
        known_count += isalpha((unsigned char)*line->cells[i]) && column_at(line, i) >= 0;
    return known_count == 3;
}

static bool has_any(const struct reader *reader, enum column first, enum column last)
{
    while (first <= last && reader->places[first] == 0)
        first++;
    return first <= last;
}

// A title may come before the header, and people may have put their own columns among Baton's.
static enum status read_header(struct reader *reader, struct rows *rows)
{
    const struct csv_line *line = &reader->line;
    while (!is_header(line)) {
        if (line->is_last)
            return FAIL(STATUS_BAD_INPUT, "it has no header such as \"frame,path,width\", so it is "
                                          "not a CSV that --timings wrote");
        TRY(csv_read_line(&reader->csv, &reader->line));
    }
    reader->csv.separator = line->separator;
    reader->header_count = line->count;
    for (int i = 0; i < line->count; i++) {
        const int column = column_at(line, i);
        if (column >= 0 && reader->places[column] > 0)
            return FAIL(STATUS_BAD_INPUT, "it has two columns named %s", column_names[column]);
        if (column >= 0)
            reader->places[column] = reader->last_place = i + 1;
    }

    rows->is_bench = has_any(reader, COLUMN_WORKLOAD, COLUMN_ROUND);
    rows->has_sharing = has_any(reader, COLUMN_ISOLATE, COLUMN_BESIDE);
    for (enum column column = 0; column < COLUMN_PASS; column++) {
        const bool is_needed = column < COLUMN_WORKLOAD ||
                               (column <= COLUMN_ROUND ? rows->is_bench : rows->has_sharing);
        if (is_needed && reader->places[column] == 0)
            return FAIL(STATUS_BAD_INPUT, "it has no column named %s", column_names[column]);
    }
    return STATUS_OK;
}

static int by_frame(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    if (first->frame != second->frame)
        return first->frame < second->frame ? -1 : 1;
    return first->line < second->line ? -1 : 1;
}

static bool times_equal(const struct row *a, const struct row *b)
{
    for (int i = 0; i < MEASURE_COUNT; i++) {
        if (islessgreater(a->times[i], b->times[i]))
            return false;
    }
    return true;
}

// A spreadsheet may have sorted the rows. Up to 0.5.0, a view's forked child could repeat some.
static enum status put_in_order(struct rows *rows)
{
    qsort(rows->all, rows->count, sizeof *rows->all, by_frame);
    size_t kept = 1;
    for (const struct row *row = rows->all + 1; row < rows->all + rows->count; row++) {
        const struct row *previous = &rows->all[kept - 1];
        if (row->frame != previous->frame)
            rows->all[kept++] = *row;
        else if (!times_equal(row, previous))
            return FAIL(STATUS_BAD_INPUT,
                        "lines %lu and %lu are both frame %" PRIu64 ": give each run its own file",
                        previous->line, row->line, row->frame);
    }
    rows->count = kept;
    return STATUS_OK;
}

enum status rows_read(FILE *stream, struct rows *out)
{
    struct reader reader = {.csv.stream = stream};
    *out = (struct rows){0};
    TRY(read_header(&reader, out));
    while (!reader.line.is_last) {
        TRY(csv_read_line(&reader.csv, &reader.line));
        if (reader.line.has_text && !is_header(&reader.line))
            TRY(add_row(&reader, out));
    }
    return out->count > 0 ? put_in_order(out) : FAIL(STATUS_BAD_INPUT, "it has no frames");
}
