// Splits a CSV into cells, however a spreadsheet or an editor has saved it: with quotes, a
// byte-order mark, any kind of line end, and commas, semicolons or tabs.
#pragma once

#include <stdio.h>

#include "base/status.h"

#define CSV_MAX_CELLS 64

struct csv {
    FILE *stream;
    // While the separator is 0, each line is split at whichever kind comes first in that line.
    int separator;
    unsigned long next_line; // From 0.
};

// Spaces round a cell are dropped, and a long cell is cut short. Cells past `count` are empty.
struct csv_line {
    char cells[CSV_MAX_CELLS][64];
    int count;
    int separator;        // 0 if it has only one cell.
    unsigned long number; // From 1.
    bool has_text;        // Some cell is not empty.
    bool is_last;         // The file ends in this line, with no line end.
};

enum status csv_read_line(struct csv *csv, struct csv_line *out);
